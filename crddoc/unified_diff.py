"""Writes the hunks of a unified diff, for `diff --patch` and `fix --diff`.

Lines keep their line ends throughout.
"""

import re
from collections.abc import Iterable, Iterator
from difflib import Match, SequenceMatcher
from typing import NamedTuple

_CONTEXT = 3  # lines around a change
_WINDOW = 100  # lines
_NO_NEWLINE = "\n\\ No newline at end of file\n"


class LineChange(NamedTuple):
    """The lines from `first` up to `end`, and what replaces them."""

    first: int
    end: int
    new: list[str]


def split_lines(text: str) -> list[str]:
    """Lines as git counts them: only a line feed ends one."""
    return re.findall(r".*\n|.+", text)


def line_changes(before: list[str], after: list[str], offset: int = 0) -> list[LineChange]:
    """What turns some lines into others. `offset` is where they start in their file."""
    opcodes = _Matcher(None, before, after).get_opcodes()
    return [
        LineChange(offset + first, offset + end, after[new_first:new_end])
        for tag, first, end, new_first, new_end in opcodes
        if tag != "equal"
    ]


def write_hunks(before: list[str], changes: Iterable[LineChange]) -> str:
    lines = _hunk_lines(before, changes)
    return "".join(line if line.endswith("\n") else line + _NO_NEWLINE for line in lines)


def _hunk_lines(before: list[str], changes: Iterable[LineChange]) -> Iterator[str]:
    growth = 0
    for hunk in _neighbours(changes):
        first = max(0, hunk[0].first - _CONTEXT)
        end = min(len(before), hunk[-1].end + _CONTEXT)
        gained = sum(len(change.new) - (change.end - change.first) for change in hunk)
        yield f"@@ -{_range(first, end)} +{_range(first + growth, end + growth + gained)} @@\n"
        for change in hunk:
            yield from (" " + line for line in before[first : change.first])
            yield from ("-" + line for line in before[change.first : change.end])
            yield from ("+" + line for line in change.new)
            first = change.end
        yield from (" " + line for line in before[first:end])
        growth += gained


def _neighbours(changes: Iterable[LineChange]) -> list[list[LineChange]]:
    """Changes, grouped where their context would touch."""
    groups: list[list[LineChange]] = []
    for change in changes:
        if not groups or change.first - groups[-1][-1].end > 2 * _CONTEXT:
            groups.append([])
        groups[-1].append(change)
    return groups


def _range(first: int, end: int) -> str:
    """An empty range names the line before it."""
    return f"{first + 1},{end - first}" if end > first else f"{first},0"


class _Matcher(SequenceMatcher[str]):
    """Splits a long range near its middle. difflib scans all of it again for every change."""

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        if ahi is not None and bhi is not None and ahi - alo > 2 * _WINDOW:
            middle = (alo + ahi) // 2
            # Only near the same place, for a CRD repeats long runs of lines.
            early, late = sorted((blo + middle - alo, bhi + middle - ahi))
            near = max(blo, early - _WINDOW), min(bhi, late + 2 * _WINDOW)
            match = super().find_longest_match(middle, middle + _WINDOW, *near)
            if match.size:
                return match
        return super().find_longest_match(alo, ahi, blo, bhi)
