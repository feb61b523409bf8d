"""The unified diff of two stripped forms."""

import json
import re
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from typing import Any

from crddoc.diff.copies import Copy
from crddoc.readers.yaml import plain_scalar

_WINDOW = 100  # lines
_PLAIN = re.compile(r"[A-Za-z][\w./-]*+", re.ASCII)


def unified_patch(name: str, old: Copy | None, new: Copy | None) -> str:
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
    return "".join(line.partition("\0")[0] + "\n" for line in (*header, *_hunks(before, after)))


class _Matcher(SequenceMatcher[str]):
    """Splits a long range near its middle. difflib scans all of it again for every change."""

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        if ahi is not None and ahi - alo > 2 * _WINDOW:
            middle = (alo + ahi) // 2
            match = super().find_longest_match(middle, middle + _WINDOW, blo, bhi)
            if match.size:
                return match
        return super().find_longest_match(alo, ahi, blo, bhi)


def _hunks(before: list[str], after: list[str]) -> Iterator[str]:
    for group in _Matcher(None, before, after).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        yield f"@@ -{_range(old_start, old_end)} +{_range(new_start, new_end)} @@"
        for tag, i1, i2, j1, j2 in group:
            yield from ((" " if tag == "equal" else "-") + line for line in before[i1:i2])
            yield from ("+" + line for line in after[j1:j2] if tag != "equal")


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def _lines(
    value: Any, first: str, rest: str, place: int, places: dict[tuple[int, str], int]
) -> Iterator[str]:
    """YAML with sorted keys. Each line ends in a number for its place in the document.

    That keeps difflib from aligning one `type: string` with thousands of others.
    """
    if not (value and isinstance(value, (dict, list))):
        yield f"{first}{_scalar(value)}\0{place}"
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
                yield f"{first}{_scalar(key)}:\0{below}"
                yield from _lines(item, rest + "  ", rest + "  ", below, places)
            else:
                yield f"{first}{_scalar(key)}: {_scalar(item)}\0{below}"
            first = rest


def _scalar(value: Any) -> str:
    if isinstance(value, str) and _PLAIN.fullmatch(value) and plain_scalar(value) == value:
        return value
    return json.dumps(value)
