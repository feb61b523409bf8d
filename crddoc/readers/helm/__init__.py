"""Helm charts and their templates."""
