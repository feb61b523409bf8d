"""Chooses where to annotate a finding: on the side that the change touched, Go or YAML."""

import os
from bisect import bisect_left
from typing import TYPE_CHECKING

from crddoc.errors import ReadError
from crddoc.files.tree import Tree, escapes
from crddoc.findings import Anchor, Finding, Report
from crddoc.project import Project

if TYPE_CHECKING:
    from crddoc.files.changes import Changes


def with_anchors(project: Project, report: Report) -> Report:
    anchors = Anchors(project.tree, project.root, project.changes)
    return report._replace(findings=[f._replace(anchor=anchors.of(f)) for f in report.findings])


def with_older(project: Project, report: Report) -> Report:
    """With what was held back put last, on its own lines: code scanning knows it by them."""
    anchors = Anchors(project.tree, project.root, None)
    older = [finding._replace(anchor=anchors.of(finding)) for finding in report.older]
    return report._replace(findings=report.findings + older, older=())


class Anchors:
    def __init__(self, tree: Tree, root: str, changes: "Changes | None") -> None:
        self._tree = tree
        self._root = root
        self._changes = changes
        self._real_paths: dict[str, str] = {}

    def of(self, finding: Finding) -> Anchor:
        """The touched lines nearest to the finding or to one of its places, or else its own.

        GitHub shows code scanning alerts only if every one of their lines was touched.
        """
        own = finding.shown_at._replace(file=self._real(finding.file))
        if self._changes is None:
            return own
        places = [own, *(Anchor(self._real(at.file), at.line, at.line) for at in finding.related)]
        changed = [place for place in places if self._hunks(place.file)]
        touched = (self._touched(place, widen) for widen in (False, True) for place in changed)
        # Failing that, a pull request shows annotations beside its diff only in changed files.
        return next(filter(None, touched), changed[0] if changed else own)

    def _real(self, path: str) -> str:
        """git knows a file only by the path that has no link in it."""
        if path not in self._real_paths:
            real = os.path.relpath(os.path.realpath(os.path.join(self._root, path)), self._root)
            real = real.replace(os.sep, "/")
            self._real_paths[path] = path if escapes(real) else real
        return self._real_paths[path]

    def _hunks(self, path: str) -> list[range]:
        try:
            return self._changes.hunks(path) if self._changes else []
        except ReadError:
            return []  # the finding stands wherever it is shown

    def _touched(self, place: Anchor, widen: bool) -> Anchor | None:
        hunks = self._hunks(place.file)
        first, last = place.line, place.end_line
        if widen:
            extent = _go_extent if place.file.endswith(".go") else _indented_extent
            first, last = extent(self._tree.memo(_lines, place.file), first, last)
        index = bisect_left(hunks, first, key=lambda hunk: hunk.stop - bool(hunk))
        for hunk in hunks[index : index + 2]:
            if hunk and hunk.start <= last:
                return Anchor(place.file, max(first, hunk.start), min(last, hunk[-1]), True)
            if widen and not hunk and hunk.start <= last + 1:  # lines were deleted here
                line = min(hunk.start, last)
                return Anchor(place.file, line, line, True)
        return None


def _lines(tree: Tree, path: str) -> list[bytes]:
    """With an empty line at either end, so that line numbers are indices."""
    return [b"", *tree.source(path).split(b"\n"), b""]


def _go_extent(lines: list[bytes], first: int, last: int) -> tuple[int, int]:
    """A declaration's first line and the comments above it, from any of those lines."""

    def is_comment(number: int) -> bool:
        return 0 < number < len(lines) and lines[number].lstrip().startswith(b"//")

    while is_comment(first - 1):
        first -= 1
    while is_comment(last):
        last += 1
    return first, last


def _indented_extent(lines: list[bytes], first: int, last: int) -> tuple[int, int]:
    """A key and the value that is indented under it."""
    key = b"".join(lines[first : first + 1])
    depth = len(key) - len(key.lstrip(b" -"))
    for number in range(last + 1, len(lines)):
        line = lines[number]
        if line.strip():
            if len(line) - len(line.lstrip(b" ").removeprefix(b"-")) <= depth:
                break
            last = number
    return first, last
