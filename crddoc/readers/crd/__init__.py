"""Finds and reads committed CRDs."""
