"""What `crddoc fix` would write, as a patch for `git apply`."""

import difflib
import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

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


def _hunks(rewrite: Rewrite) -> Iterator[str]:
    """Only the lines around each edit go to difflib, which is slow on a whole CRD."""
    lines = _lines(rewrite.old)
    offsets = [0, *accumulate(map(len, lines))]
    windows: list[tuple[int, int, list[Edit]]] = []
    for edit in rewrite.edits:
        first = max(0, bisect_right(offsets, edit.start) - 1 - _CONTEXT)
        end = min(len(lines), bisect_right(offsets, edit.end) + _CONTEXT)
        if windows and first <= windows[-1][1]:
            first, _, edits = windows.pop()
        else:
            edits = []
        edits.append(Edit(edit.start - offsets[first], edit.end - offsets[first], edit.text))
        windows.append((first, end, edits))
    growth = 0
    for first, end, edits in windows:
        before = lines[first:end]
        after = _lines(apply_edits("".join(before), edits))
        yield f"@@ -{first + 1},{len(before)} +{first + 1 + growth},{len(after)} @@\n"
        yield from list(difflib.unified_diff(before, after, n=len(before) + len(after)))[3:]
        growth += len(after) - len(before)
