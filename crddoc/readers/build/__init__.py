"""Reads a repository's build: Makefiles, scripts, task files and workflows. Nothing is run."""
