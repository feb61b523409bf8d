"""Markdown: `blocks` reads what people write, and `tables` what generators write."""
