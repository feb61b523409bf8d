"""Text into plain data. Each format is read in one place."""
