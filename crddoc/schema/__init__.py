"""Walks and compares OpenAPI schemas."""
