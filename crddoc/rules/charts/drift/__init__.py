"""Compares what a generator would write with the committed tables, schemas and Go."""
