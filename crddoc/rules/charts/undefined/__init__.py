"""Finds the values that templates print and the chart lacks. `check` is the way in."""
