"""Works out the text that a generator would put in place of a stale table or schema."""
