"""Tells the documents that are kept as they were written, by their paths."""

import re
from functools import cache

from crddoc.files.layout import is_in_tests, release_in_path
from crddoc.files.tree import parent

_LANGUAGE = r"(?:zh|ja|ko|fr|de|es|pt|ru|uk|vi|cn)(?:[-_][a-z]{2,4})?"
_FROZEN = {
    "a translation": rf"(?:^|/)(?:i18n|translations?|{_LANGUAGE})/|[._-]{_LANGUAGE}\.\w++$",
    "an archive": r"(?:^|/)(?:archived?s?|versioned[_-]docs|changelogs?|third[_-]party)/",
    "a design proposal": r"(?:^|/)(?:proposals?|designs?|[kg]eps|rfcs?|adrs?|enhancements)/",
}


@cache
def why_frozen(path: str, scope: str) -> str:
    """Why a document is kept as it is, or "" for one that should follow its source."""
    inside = path.removeprefix(scope).lstrip("/")
    is_snapshot = path.endswith(".snap")  # a test fails unless it is kept up to date
    if is_in_tests(parent(inside)) and not is_snapshot:
        return "a test's file"
    if release_in_path(inside) is not None:
        return "its path names a release"
    kinds = (kind for kind, pattern in _FROZEN.items() if re.search(pattern, inside.lower()))
    return next(kinds, "")
