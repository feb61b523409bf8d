"""Binds committed CRDs to their Go types, and works out where they disagree."""
