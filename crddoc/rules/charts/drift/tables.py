"""The parameter tables of a README, in Markdown or HTML.

The generators escape nothing, so a cell may hold a `|`, a line break or a `<`. A Markdown parser
would cut such a row short; here it is kept whole, and split with its columns in mind.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ROLES = {
    **dict.fromkeys(["key", "name", "parameter", "parameters", "property", "option"], "name"),
    **dict.fromkeys(["default", "value", "default value", "defaults"], "default"),
    "description": "description",
    "type": "type",
}
_DELIMITER = re.compile(r"[ \t|:]*+-[- \t|:]*+")
_PIPE = re.compile(r"(?<!\\)\|")
_HTML_PART = re.compile(r"<(table|tr|td|th)\b[^<>]*+>|</(?:table|thead|tbody|tr|td|th)>")
_MARKUP = re.compile(r"</?(?:a|b|br|code|div|em|p|pre|span|strong|details|summary)\b[^<>]*+>")
_LINK = re.compile(r"\[(.+)\]\([^()]*+\)")


class Row(NamedTuple):
    name: str
    line: int
    cells: dict[str, str]  # by role: "description", "default" or "type"
    text: str


class Table(NamedTuple):
    columns: tuple[str, ...]  # the headings, in lower case
    line: int
    rows: list[Row]

    @property
    def is_tightly_padded(self) -> bool:
        """Whether each column is as wide as its widest cell, as a program pads it."""
        pieces = [_pieces(row.text) for row in self.rows]
        return all(
            any(not piece.endswith("  ") or len(piece) == len(heading) + 2 for piece in column)
            for heading, *column in zip(self.columns, *pieces, strict=False)
        )


def read_tables(text: str) -> list[Table]:
    """The tables that have a column of names, and one of descriptions or defaults."""
    return [*_markdown_tables(text), *(_html_tables(text) if "<table" in text else ())]


def _is_of_parameters(columns: tuple[str, ...]) -> bool:
    roles = [_ROLES.get(column) for column in columns]
    return "name" in roles and ("description" in roles or "default" in roles)


def without_markup(text: str) -> str:
    return _MARKUP.sub(" ", text) if "<" in text else text


def _markdown_tables(text: str) -> Iterator[Table]:
    lines = [line.strip() for line in text.split("\n")]
    end = 0
    for index in [index for index, line in enumerate(lines) if "|" in line]:
        if index >= end and (columns := _parameter_columns(lines, index)):
            rows, end = [], index + 2
            while (span := _next_row(lines, end, lines[index], len(columns))) is not None:
                row, end = "\n".join(lines[span]), span.stop
                rows.append(_row(columns, span.start + 1, _pieces(row), row))
            yield Table(columns, index + 1, rows)


def _is_header(lines: list[str], index: int) -> bool:
    below = lines[index + 1] if index + 1 < len(lines) else ""
    return "|" in below and _DELIMITER.fullmatch(below) is not None


def _parameter_columns(lines: list[str], index: int) -> tuple[str, ...]:
    """The headings, if a table of parameters starts at a line."""
    if not _is_header(lines, index):
        return ()
    columns = tuple(cell.strip(" *`").lower() for cell in _pieces(lines[index]))
    return columns if _is_of_parameters(columns) else ()


def _next_row(lines: list[str], start: int, header: str, width: int) -> slice | None:
    """The lines of the row at or after a line, or None at the end of the table."""
    while start < len(lines) and not lines[start]:
        start += 1
    if start >= len(lines) or _is_header(lines, start):
        return None
    if not (header.startswith("|") and header.endswith("|")):
        return slice(start, start + 1) if "|" in lines[start] else None
    if not lines[start].startswith("|"):
        return None
    backticks = 0
    for index in range(start, len(lines) - 1):
        line, below = lines[index], lines[index + 1]
        backticks += line.count("`")
        if _parameter_columns(lines, index + 1):
            return slice(start, index + 1)
        if below.startswith("|") and below.count("|") >= width and not _is_header(lines, index + 1):
            return slice(start, index + 1)
        # A description may hold a table of its own, and a default may hold YAML's `key: |`.
        is_inner = index > start and line.startswith("|") and line != "|"
        if line.endswith("|") and not is_inner and not (backticks % 2 and below):
            return slice(start, index + 1)
    return slice(start, len(lines))


def _pieces(row: str) -> list[str]:
    row = row.removeprefix("|").removesuffix("|")
    return _PIPE.split(row) if "\\|" in row else row.split("|")


def _row(columns: tuple[str, ...], line: int, pieces: list[str], text: str) -> Row:
    roles = [_ROLES.get(column, "") for column in columns]
    if len(pieces) > len(roles) and "description" in roles:
        pieces = _rejoined(pieces, roles)
    cells = {role: piece.strip() for role, piece in zip(roles, pieces, strict=False) if role}
    name = without_markup(cells.pop("name", "")).strip()
    if name.startswith("[") and (link := _LINK.fullmatch(name)):
        name = link[1]
    name = name.strip("`* ")
    for filler in ("\\", "&#8203;", "&ZeroWidthSpace;", "\u200b", "<wbr>", "<wbr/>"):
        name = name.replace(filler, "")
    return Row(name, line, cells, text)


def _rejoined(pieces: list[str], roles: list[str]) -> list[str]:
    """Give the default the pieces up to its other backtick, and the description the rest."""
    widths = [1] * len(roles)
    surplus, described = len(pieces) - len(roles), roles.index("description")
    if "default" in roles:
        column = roles.index("default")
        span = [piece.strip() for piece in pieces[column : column + surplus + 1]]
        if column > described:
            span = [piece[::-1] for piece in reversed(span)]
        if span[0].startswith("`"):
            span[0] = span[0][1:]
            widths[column] += next((n for n, piece in enumerate(span) if piece.endswith("`")), 0)
    widths[described] += len(pieces) - sum(widths)
    remaining = iter(pieces)
    return ["|".join(next(remaining) for _ in range(width)) for width in widths]


def _html_tables(text: str) -> Iterator[Table]:
    headings: list[str] = []
    rows: list[tuple[int, list[str]]] = []
    line, start, position, inside = 1, 1, 0, None
    for part in _HTML_PART.finditer(text):
        content = text[position : part.start()]
        line += text.count("\n", position, part.end())
        if inside == "th":
            headings.append(without_markup(content).strip().lower())
        elif inside == "td" and rows:
            rows[-1][1].append(content)
        position, inside = part.end(), part[1]
        if inside == "table":
            headings, rows, start = [], [], line
        elif inside == "tr":
            rows.append((line, []))
        elif part[0] == "</table>":
            columns = tuple(headings)
            read = [_row(columns, n, cells, "|".join(cells)) for n, cells in rows if cells]
            if _is_of_parameters(columns):
                yield Table(columns, start, read)
            headings, rows = [], []
