"""One read interface over directories and git revisions."""
