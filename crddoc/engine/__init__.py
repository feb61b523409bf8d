"""Runs the rules, then applies levels, ignores and `--since`."""
