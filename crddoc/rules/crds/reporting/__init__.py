"""Turns the results of the comparison into findings and counts."""
