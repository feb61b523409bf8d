"""What `crddoc fix` would write, as a patch for `git apply`."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from crddoc.fix.plan import Rewrite
from crddoc.fix.splice import Edit, apply_edits

_CONTEXT = 3


def render_patch(rewrite: Rewrite) -> str:
    old, new = _quoted("a/" + rewrite.file), _quoted("b/" + rewrite.file)
    ended = (
        line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
        for line in _hunks(rewrite)
    )
    return "".join([f"diff --git {old} {new}\n--- {old}\n+++ {new}\n", *ended])


def _quoted(path: str) -> str:
    if re.fullmatch(r"[!#-\[\]-~]+", path):
        return path
    plain = range(ord(" "), ord("~") + 1)
    spelled = (
        chr(b) if b in plain and b not in b'"\\' else f"\\{b:03o}" for b in os.fsencode(path)
    )
    return f'"{"".join(spelled)}"'


def _lines(text: str) -> list[str]:
    return re.findall(r".*\n|.+", text)


class _Change(NamedTuple):
    """Whole lines, from `first` up to `end`, and what replaces them."""

    first: int
    end: int
    new: list[str]


def _changes(rewrite: Rewrite, lines: list[str]) -> Iterator[_Change]:
    """Only the lines of each edit go to difflib, which is slow on a whole CRD."""
    offsets = [0, *accumulate(map(len, lines))]
    windows: list[tuple[int, int, list[Edit]]] = []
    for edit in rewrite.edits:
        first = min(len(lines), bisect_right(offsets, edit.start)) - 1
        end = min(len(lines), bisect_right(offsets, edit.end))
        edits: list[Edit] = []
        if windows and first < windows[-1][1]:
            first, _, edits = windows.pop()
        edits.append(Edit(edit.start - offsets[first], edit.end - offsets[first], edit.text))
        windows.append((first, end, edits))
    for first, end, edits in windows:
        before = lines[first:end]
        after = _lines(apply_edits("".join(before), edits))
        for tag, i1, i2, j1, j2 in SequenceMatcher(None, before, after).get_opcodes():
            if tag != "equal":
                yield _Change(first + i1, first + i2, after[j1:j2])


def _hunks(rewrite: Rewrite) -> Iterator[str]:
    lines = _lines(rewrite.old)
    hunks: list[list[_Change]] = []
    for change in _changes(rewrite, lines):
        if not hunks or change.first - hunks[-1][-1].end > 2 * _CONTEXT:
            hunks.append([])
        hunks[-1].append(change)
    growth = 0
    for hunk in hunks:
        first, end = max(0, hunk[0].first - _CONTEXT), min(len(lines), hunk[-1].end + _CONTEXT)
        gained = sum(len(change.new) - (change.end - change.first) for change in hunk)
        yield f"@@ -{first + 1},{end - first} +{first + 1 + growth},{end - first + gained} @@\n"
        for change in hunk:
            yield from (" " + line for line in lines[first : change.first])
            yield from ("-" + line for line in lines[change.first : change.end])
            yield from ("+" + line for line in change.new)
            first = change.end
        yield from (" " + line for line in lines[first:end])
        growth += gained
