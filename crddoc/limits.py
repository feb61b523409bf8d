"""Bounds on input, each far above real use. docs/limits.md states them."""

FILE_BYTES = 64 * 1024 * 1024
NESTING = 256
TOO_DEEP = f"nested past the limit of {NESTING} levels"
PARSE_SECONDS = 2  # of CPU time for a Go file, and more for a large one
ALIAS_NODES = 1_000_000
SCHEMA_NODES = 1_000_000
BUILD_STEPS = 300_000
SCRIPT_STATEMENTS = 10_000  # that one target or script is walked for
SCRIPT_CHARACTERS = 200_000
EDIT_STEPS = 5_000_000
