"""A small reader for each layout of generated file.

A generator's layout is fixed, so these search with patterns: parsing megabytes of Markdown, HTML
or Go would cost more than the rest of a check.
"""
