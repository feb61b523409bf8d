"""Chooses where to annotate a finding: on the side that the change touched, Go or YAML."""

from bisect import bisect_left
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from crddoc.errors import ReadError
from crddoc.files.directory import real_path
from crddoc.files.tree import Tree, escapes
from crddoc.findings import Anchor, Finding, Report
from crddoc.project import Project
from crddoc.readers.go.attachment import doc_extent
from crddoc.readers.go.syntax import parse

if TYPE_CHECKING:
    from crddoc.files.changes import Changes


def with_anchors(project: Project, report: Report) -> Report:
    """The report, with the place to annotate filled in for each finding."""
    anchors = Anchors(project.tree, project.root, project.changes)
    return report._replace(findings=anchors.added_to(report.findings))


def with_older(project: Project, report: Report) -> Report:
    """With held-back findings last, on their own lines, by which code scanning knows them."""
    older = Anchors(project.tree, project.root, None).added_to(report.older)
    return report._replace(findings=report.findings + older, older=())


class Anchors:
    """Finds the lines to annotate. With no `changes`, they are each finding's own."""

    def __init__(self, tree: Tree, root: str, changes: "Changes | None") -> None:
        self._tree = tree
        self._root = root
        self._changes = changes
        self._real_paths: dict[str, str] = {}

    def added_to(self, findings: Iterable[Finding]) -> list[Finding]:
        return [finding._replace(anchor=self.of(finding)) for finding in findings]

    def of(self, finding: Finding) -> Anchor:
        """The touched lines nearest to the finding or to one of its places, or else its own.

        GitHub shows code scanning alerts only if every one of their lines was touched.
        """
        own = finding.shown_at._replace(file=self._real(finding.file))
        if self._changes is None:
            return own
        related = [Anchor(self._real(file), line, line) for file, line, *_ in finding.related]
        changed = [place for place in (own, *related) if self._hunks(place.file)]
        for find in (self._touched, self._touched_nearby):
            if anchor := next(filter(None, map(find, changed)), None):
                return anchor
        # Failing that, a pull request shows annotations beside its diff only in changed files.
        return changed[0] if changed else own

    def _real(self, path: str) -> str:
        """git knows a file only by the path that has no link in it."""
        if path not in self._real_paths:
            real = real_path(path, self._root)
            self._real_paths[path] = path if escapes(real) else real
        return self._real_paths[path]

    def _hunks(self, path: str) -> list[range]:
        try:
            return self._changes.hunks(path) if self._changes else []
        except ReadError:
            return []  # the finding stands wherever it is shown

    def _touched(self, place: Anchor) -> Anchor | None:
        """The first lines of a place that were added or edited."""
        for hunk in self._hunks_from(place):
            if hunk and hunk.start <= place.end_line:
                return _overlap(place, hunk)
        return None

    def _touched_nearby(self, place: Anchor) -> Anchor | None:
        """The same within the whole comment or value, where a deletion counts too."""
        place = self._widened(place)
        for hunk in self._hunks_from(place):
            if hunk and hunk.start <= place.end_line:
                return _overlap(place, hunk)
            if not hunk and hunk.start <= place.end_line + 1:
                line = min(hunk.start, place.end_line)
                return Anchor(place.file, line, line, touched=True)
        return None

    def _hunks_from(self, place: Anchor) -> list[range]:
        """The first two hunks that do not end above a place."""
        hunks = self._hunks(place.file)
        index = bisect_left(hunks, place.line, key=lambda hunk: max(hunk.start, hunk.stop - 1))
        return hunks[index : index + 2]

    def _widened(self, place: Anchor) -> Anchor:
        file, first, last, _ = place
        if file.endswith(".go"):
            with suppress(ReadError):
                first, last = doc_extent(self._tree.memo(parse, file), first, last)
        else:
            last = _end_of_value(self._tree.memo(_lines, file), first, last)
        return Anchor(file, first, last)


def _overlap(place: Anchor, hunk: range) -> Anchor:
    first, last = max(place.line, hunk.start), min(place.end_line, hunk[-1])
    return Anchor(place.file, first, last, touched=True)


def _lines(tree: Tree, path: str) -> list[bytes]:
    """With an empty line at either end, so that line numbers are indices."""
    return [b"", *tree.source(path).split(b"\n"), b""]


def _end_of_value(lines: list[bytes], first: int, last: int) -> int:
    """The last line that is indented under a key. The file may be a template, or Markdown."""
    key = b"".join(lines[first : first + 1])
    depth = len(key) - len(key.lstrip(b" -"))
    for number in range(last + 1, len(lines)):
        line = lines[number]
        if line.strip():
            if len(line) - len(line.lstrip(b" ").removeprefix(b"-")) <= depth:
                break
            last = number
    return last
