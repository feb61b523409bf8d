"""Finds claims and stamps in a sentence, by tables of patterns. It knows no repository."""
