"""The rules: a folder for each family, and the list of them all in `registry`."""
