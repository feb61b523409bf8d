"""Compares what a generator would write with the README and schemas. `check` is the way in."""
