"""The ways in which a comment can contradict its own field, with a file for each."""
