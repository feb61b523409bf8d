"""Decides whether a committed copy of a CRD is live, and how it is made."""
