"""Check that Go doc comments, CRDs, READMEs and chart values agree."""

__version__ = "0.1.0"
