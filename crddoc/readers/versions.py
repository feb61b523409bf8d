"""Release numbers, as stamps and pins write them."""

import re

Numbers = tuple[int, ...]

PRECISIONS = {"major": 1, "minor": 2, "patch": 3}

_VERSION = re.compile(
    r"[vV]?([0-9]{1,4}(?:\.[0-9]{1,6}){0,3})(?:\.[xXyz]){0,2}(?:[-+_].*|(?<=\.[0-9])rc[0-9]+)?"
)
_COMMIT_STAMP = re.compile(r"[-.][0-9]{14}-[0-9a-f]{12}")


def release_numbers(version: str) -> Numbers:
    """(1, 19) for `v1.19.x`. Nothing for `latest`, a digest or a Go pseudo-version."""
    match = _VERSION.fullmatch(version)
    if not match or _COMMIT_STAMP.search(version):
        return ()
    return tuple(map(int, match[1].split(".")))[:3]
