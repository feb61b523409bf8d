"""Derives the steps of a sanitiser by following its input through the code."""
