"""Which words name other people's software."""
