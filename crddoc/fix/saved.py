"""A file as it is saved, with its byte order mark and line ends, and what is to become of it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from crddoc.diff.result import CrdDiff
from crddoc.edits import Excerpt
from crddoc.errors import ReadError
from crddoc.files.tree import Tree, decode
from crddoc.fix.splice import Splice, in_order, spliced
from crddoc.readers.yaml import split_documents
from crddoc.unified_diff import LineChange, line_changes, split_lines

CHANGED_MEANWHILE = "it changed while crddoc was running"
IN_THE_WAY = "it holds something else, and a new kind needs its name"
OLD_LINE_ENDS = "a line ends in CR alone; save the file with LF or CRLF"

_BYTE_ORDER_MARK = "\ufeff"


def refusal(file: str, reason: str, line: int = 0) -> ReadError:
    return ReadError(file, line, f"left as it is: {reason}")


class Rewrite(NamedTuple):
    """What is to become of one file."""

    file: str
    old: str | None  # exactly as on disk; None for a new file
    splices: list[Splice]
    counted: tuple[str, ...] = ()  # a noun for each value that changes, such as "field"
    named: tuple[str, ...] = ()  # a phrase for each text that does, such as "the values table"
    deletes: bool = False
    diffs: tuple[CrdDiff, ...] = ()  # what it means for the users of the CRDs

    @property
    def new(self) -> str:
        return spliced(self.old or "", self.splices)

    def then(self, later: "Rewrite") -> "Rewrite":
        """This rewrite, and one of its result, as one."""
        whole = Splice(0, len(self.old or ""), later.new)
        counted, named = self.counted + later.counted, self.named + later.named
        diffs = self.diffs + later.diffs
        return Rewrite(self.file, self.old, [whole], counted, named, later.deletes, diffs)

    def line_changes(self) -> Iterator[LineChange]:
        """Only the lines of each splice go to difflib, which is slow on a whole CRD."""
        lines = split_lines(self.old or "")
        offsets = [0, *accumulate(map(len, lines))]
        windows: list[tuple[int, int, list[Splice]]] = []
        for splice in self.splices:
            first = max(0, min(len(lines), bisect_right(offsets, splice.start)) - 1)
            end = min(len(lines), bisect_right(offsets, splice.end))
            inside: list[Splice] = []
            if windows and first < windows[-1][1]:
                first, _, inside = windows.pop()
            inside.append(splice.moved(-offsets[first]))
            windows.append((first, end, inside))
        for first, end, inside in windows:
            before = lines[first:end]
            yield from line_changes(before, split_lines(spliced("".join(before), inside)), first)


class SavedFile:
    """One reading of a file. Positions are those of `text`, which is what rules read."""

    def __init__(self, tree: Tree, file: str) -> None:
        self.file = file
        self._saved = decode(tree.read(file), file)
        self.text = self._saved.removeprefix(_BYTE_ORDER_MARK).replace("\r\n", "\n")

    def documents(self) -> Iterator[tuple[Excerpt, int]]:
        """Each YAML document, and where it starts."""
        offset = 0
        for source, first_line in split_documents(self.text.encode()):
            yield Excerpt(self.file, source, first_line), offset
            offset += len(source.decode())

    @cached_property
    def _by_line(self) -> dict[int, tuple[bytes, int]]:
        return {found.first_line: (found.source, offset) for found, offset in self.documents()}

    def offset_of(self, excerpt: Excerpt) -> int:
        """Where a document starts. Raises ReadError if it is no longer what a rule read."""
        source, offset = self._by_line.get(excerpt.first_line, (None, 0))
        if source != excerpt.source:
            raise refusal(self.file, CHANGED_MEANWHILE)
        return offset

    def rewrite(self, splices: list[Splice]) -> Rewrite:
        """Carry splices of `text` over to the byte order mark and the line ends."""
        splices = in_order(splices)
        if any(first.end > second.start for first, second in pairwise(splices)):
            raise refusal(self.file, "two repairs concern the same text")
        mark = int(self._saved.startswith(_BYTE_ORDER_MARK))
        line_ends = enumerate(re.finditer("\r\n", self._saved))
        returns = [found.start() - mark - earlier for earlier, found in line_ends]
        carried = []
        for splice in splices:
            start, end = (mark + index + bisect_left(returns, index) for index in splice[:2])
            carried.append(Splice(start, end, splice.text.replace("\n", self._line_end(start))))
        return Rewrite(self.file, self._saved, carried)

    def deletion(self) -> Rewrite:
        return Rewrite(self.file, self._saved, [Splice(0, len(self._saved), "")], deletes=True)

    def sibling(self, file: str, text: str) -> Rewrite:
        """A new file with this one's byte order mark and line ends."""
        mark = _BYTE_ORDER_MARK if self._saved.startswith(_BYTE_ORDER_MARK) else ""
        return new_file(file, mark + text.replace("\n", self._line_end(0)))

    def _line_end(self, position: int) -> str:
        """That of the line at a position; for an unended last line, that of the one before."""
        found = self._saved.find("\n", position)
        if found < 0:
            found = self._saved.rfind("\n")
        return "\r\n" if self._saved.endswith("\r", 0, max(found, 0)) else "\n"


def new_file(file: str, text: str) -> Rewrite:
    return Rewrite(file, None, [Splice(0, 0, text)])


def one_after_another(earlier: Iterable[Rewrite], later: Iterable[Rewrite]) -> list[Rewrite]:
    """One rewrite for each file."""
    by_file = {rewrite.file: rewrite for rewrite in earlier}
    for rewrite in later:
        first = by_file.get(rewrite.file)
        by_file[rewrite.file] = first.then(rewrite) if first else rewrite
    return [one for one in by_file.values() if not (one.deletes and one.old is None)]
