"""Reads the steps of a sanitiser from its Go, by pattern.

`statements` and `expressions` go through the code once, in the order in which it is written, and
work out what each name stands for (`values`). Assignments and the calls in `patterns` go to the
`recorder`, which turns them into steps.
"""
