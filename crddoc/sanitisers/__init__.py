"""Holds the doc comment and README of a sanitiser to the steps in its code."""
