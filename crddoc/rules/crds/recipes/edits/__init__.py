"""Applies a later edit to CRD data, in the language that the build wrote it in."""
