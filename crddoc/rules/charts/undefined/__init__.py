"""Finds the values that templates use and the chart lacks.

`known` says which values it has. `flow` finds the others that get printed, unless `prefilter`
clears the chart first, and `guards` finds those that get tested.
"""
