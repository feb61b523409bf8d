"""What `crddoc fix` would write, as a patch for `git apply`."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from crddoc.fix.plan import Rewrite
from crddoc.fix.splice import Edit, apply_edits
from crddoc.unified_diff import LineChange, line_changes, split_lines, write_hunks


def render_patch(rewrite: Rewrite) -> str:
    old, new = _quoted("a/" + rewrite.file), _quoted("b/" + rewrite.file)
    lines = split_lines(rewrite.old)
    hunks = write_hunks(lines, _changes(rewrite, lines))
    return f"diff --git {old} {new}\n--- {old}\n+++ {new}\n{hunks}"


def _quoted(path: str) -> str:
    if re.fullmatch(r"[!#-\[\]-~]+", path):
        return path
    plain = range(ord(" "), ord("~") + 1)
    spelled = (
        chr(b) if b in plain and b not in b'"\\' else f"\\{b:03o}" for b in os.fsencode(path)
    )
    return f'"{"".join(spelled)}"'


def _changes(rewrite: Rewrite, lines: list[str]) -> Iterator[LineChange]:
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
        after = split_lines(apply_edits("".join(before), edits))
        yield from line_changes(before, after, first)
