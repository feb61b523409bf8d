"""The tables of a Markdown file, in pipes or in HTML, with the position of each cell.

Generators escape little, so a cell may hold a line break or a `<`. A Markdown parser would cut
such a row short, and is slow on a long page; here the row is kept whole.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from crddoc.regexes import lazy_regex

Columns = tuple[str, ...]  # the headings, in lower case

_DELIMITER = lazy_regex(r"[ \t|:]*+-[- \t|:]*+")
_PIPE = lazy_regex(r"(?<!\\)\|")
_HTML_PART = lazy_regex(r"<(table|tr|td|th)\b[^<>]*+>|</(?:table|thead|tbody|tr|td|th)>")
_MARKUP = lazy_regex(r"</?(?:a|b|br|code|div|em|p|pre|span|strong|details|summary)\b[^<>]*+>")


class Span(NamedTuple):
    """A piece of a file's text."""

    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def stripped(self) -> "Span":
        return Span(self.text.strip(), self.end - len(self.text.lstrip()))


class TableRow(NamedTuple):
    line: int
    span: Span
    cells: list[Span]  # with their padding; a bare `|` in a cell makes two of it


class Table(NamedTuple):
    columns: Columns
    line: int
    head: Span  # the headings and the line of dashes; empty in HTML
    rows: list[TableRow]


def without_markup(text: str) -> str:
    return _MARKUP.sub(" ", text) if "<" in text else text


def cells_of(row: Span) -> list[Span]:
    inner = row.text.removeprefix("|")
    start = row.end - len(inner)
    inner = inner.removesuffix("|")
    cells = []
    for text in _PIPE.split(inner) if "\\|" in inner else inner.split("|"):
        cells.append(Span(text, start))
        start += len(text) + 1
    return cells


def joined(cells: list[Span]) -> Span:
    """One cell from the pieces that a bare `|` has split it into."""
    return Span("|".join(cell.text for cell in cells), cells[0].start)


class PipeTables:
    """Finds the wanted tables. Any other may be part of a cell of one of them."""

    def __init__(self, text: str, is_wanted: Callable[[Columns], bool]) -> None:
        self._text = text
        self._is_wanted = is_wanted
        written = text.split("\n")
        self._lines = [*map(str.strip, written), ""]
        self._starts = list(accumulate([len(line) + 1 for line in written], initial=0))

    def __iter__(self) -> Iterator[Table]:
        return self.starting_in(0, len(self._text))

    def starting_in(self, start: int, stop: int) -> Iterator[Table]:
        """Those whose headings stand between two offsets."""
        end = 0
        for index in range(bisect_left(self._starts, start), bisect_left(self._starts, stop)):
            header = self._lines[index]
            if index < end or "|" not in header or not (columns := self._wanted_columns(index)):
                continue
            rows, end = [], index + 2
            while lines := self._next_row(end, header, len(columns)):
                span, end = self._span(lines), lines.stop
                rows.append(TableRow(lines.start + 1, span, cells_of(span)))
            yield Table(columns, index + 1, self._span(range(index, index + 2)), rows)

    def _span(self, lines: range) -> Span:
        start, end = self._starts[lines.start], self._starts[lines.stop]
        return Span(self._text[start:end], start).stripped()

    def _is_header(self, index: int) -> bool:
        below = self._lines[index + 1] if index + 1 < len(self._lines) else ""
        return "|" in below and _DELIMITER.fullmatch(below) is not None

    def _wanted_columns(self, index: int) -> Columns:
        """The headings, if a wanted table starts at a line."""
        if not self._is_header(index):
            return ()
        cells = cells_of(Span(self._lines[index], 0))
        columns = tuple(cell.text.strip(" *`").lower() for cell in cells)
        return columns if self._is_wanted(columns) else ()

    def _next_row(self, start: int, header: str, width: int) -> range | None:
        """The lines of the row at or after a line, or None at the end of the table."""
        lines = self._lines
        while start < len(lines) and not lines[start]:
            start += 1
        if start == len(lines) or self._is_header(start):
            return None
        has_outer_pipes = header.startswith("|") and header.endswith("|")
        if not has_outer_pipes:
            return range(start, start + 1) if "|" in lines[start] else None
        return range(start, self._row_end(start, width)) if lines[start][0] == "|" else None

    def _row_end(self, start: int, width: int) -> int:
        backticks = 0
        for index in range(start, len(self._lines) - 1):
            line, below = self._lines[index : index + 2]
            backticks += line.count("`")
            # A description may hold a table of its own, and a default may hold YAML's `key: |`.
            is_inner_row = index > start and line.startswith("|") and line != "|"
            is_in_code = backticks % 2 == 1 and below != ""
            is_closed = line.endswith("|") and not is_inner_row and not is_in_code
            if is_closed or self._starts_row_or_table(index + 1, width):
                return index + 1
        return len(self._lines) - 1

    def _starts_row_or_table(self, index: int, width: int) -> bool:
        if self._is_header(index):
            return bool(self._wanted_columns(index))
        line = self._lines[index]
        return line.startswith("|") and line.count("|") >= width


def html_tables(text: str) -> Iterator[Table]:
    headings: list[str] = []
    rows: list[tuple[int, list[Span]]] = []
    line, table_line, position, inside = 1, 1, 0, None
    for part in _HTML_PART.finditer(text):
        content = Span(text[position : part.start()], position)
        line += text.count("\n", position, part.end())
        if inside == "th":
            headings.append(without_markup(content.text).strip().lower())
        elif inside == "td" and rows:
            rows[-1][1].append(content)
        position, inside = part.end(), part[1]
        if inside == "table":
            headings, rows, table_line = [], [], line
        elif inside == "tr":
            rows.append((line, []))
        elif part[0] == "</table>":
            filled = [TableRow(line, joined(cells), cells) for line, cells in rows if cells]
            yield Table(tuple(headings), table_line, Span("", position), filled)
            headings, rows = [], []
