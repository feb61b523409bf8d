"""Reads what a doc comment or README says about steps."""
