"""The GitHub Action. Like the command line, it may print; unlike it, it may fetch."""
