"""Go source as plain data: declarations, comments, packages and modules."""
