"""Helm charts.

`discover` finds them and `values` reads their small files. `generators` works out what would be
written from the comments, and `drift` compares that with what is committed. `undefined` follows
values through the templates.
"""
