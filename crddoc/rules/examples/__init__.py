"""Holds samples and documented objects to their own CRDs."""
