"""The comments that are read, from Go and from charts."""
