"""The unified diff of two stripped forms."""

import json
import re
from collections.abc import Iterator
from typing import Any

from crddoc.diff.copies import LoadedCrd
from crddoc.readers.yaml import plain_scalar
from crddoc.regexes import lazy_regex
from crddoc.unified_diff import line_changes, write_hunks

_PLACE = lazy_regex(r"\0\d+")
_PLAIN = lazy_regex(r"[A-Za-z][\w./-]*+", re.ASCII)


def unified_patch(name: str, old: LoadedCrd | None, new: LoadedCrd | None) -> str:
    """Empty exactly when the digests are equal."""
    if old and new and old.digest == new.digest:
        return ""
    places: dict[tuple[int, str], int] = {}
    before, after = (
        list(_lines(copy.form, "", "", 0, places)) if copy else [] for copy in (old, new)
    )
    header = [
        f"{sign} {side}/{_scalar(name)}\t{_scalar(copy.file)}" if copy else f"{sign} /dev/null"
        for sign, side, copy in (("---", "a", old), ("+++", "b", new))
    ]
    hunks = write_hunks(before, line_changes(before, after))
    return "\n".join([*header, _PLACE.sub("", hunks)])


def _lines(
    value: Any, first: str, rest: str, place: int, places: dict[tuple[int, str], int]
) -> Iterator[str]:
    """YAML with sorted keys. Each line ends in a number for its place in the document.

    That keeps difflib from aligning one `type: string` with thousands of others.
    """
    if not (value and isinstance(value, (dict, list))):
        yield f"{first}{_scalar(value)}\0{place}\n"
    elif isinstance(value, list):
        for item in value:
            label = item.get("name") or item.get("rule") if isinstance(item, dict) else ""
            below = places.setdefault((place, str(label)), len(places) + 1)
            yield from _lines(item, first + "- ", rest + "  ", below, places)
            first = rest
    else:
        for key, item in sorted(value.items()):
            below = places.setdefault((place, key), len(places) + 1)
            if item and isinstance(item, (dict, list)):
                yield f"{first}{_scalar(key)}:\0{below}\n"
                yield from _lines(item, rest + "  ", rest + "  ", below, places)
            else:
                yield f"{first}{_scalar(key)}: {_scalar(item)}\0{below}\n"
            first = rest


def _scalar(value: Any) -> str:
    if isinstance(value, str) and _PLAIN.fullmatch(value) and plain_scalar(value) == value:
        return value
    return json.dumps(value)
