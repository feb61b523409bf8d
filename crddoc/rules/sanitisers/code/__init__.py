"""Derives the steps of a sanitiser by following its input through the code.

It is a small interpreter, started by `trace`. `statements`, `assignments` and `expressions` walk
the syntax once, computing `values`; `library` stands in for other packages. Every write goes
through `access` to the `recorder`, and `chance` tells which names a filter drops.
"""
