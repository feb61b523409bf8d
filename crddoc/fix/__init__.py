"""Rewrites stale descriptions and mirrored lists, leaving every other byte alone."""
