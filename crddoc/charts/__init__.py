"""Reads Helm charts: their values, the documents generated from them, and their templates."""
