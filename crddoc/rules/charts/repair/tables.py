"""Rewrites the stale tables of a page, in the style that their other rows show."""

from collections.abc import Callable
from typing import NamedTuple

from crddoc.edits import ReplaceText
from crddoc.readers.markdown.tables import Span
from crddoc.rules.charts.drift.pages import ParameterRow, ParameterTable
from crddoc.rules.charts.drift.rows import Pairing, RowComparison
from crddoc.rules.charts.generators.output import Parameter
from crddoc.rules.charts.repair.cells import CellStyle
from crddoc.rules.stale import LEFT_OVER, MISSING

_WHAT = "the values table"
# How programs measure a cell to pad it: in bytes, as Go does, or in characters.
_MEASURES: tuple[Callable[[str], int], ...] = (lambda text: len(text.encode()), len)

Fault = tuple[str, str]  # a parameter's name, and the cell that differs, MISSING or LEFT_OVER


class _Row(NamedTuple):
    name: str
    cells: list[str]  # with their padding
    written: str = ""  # the whole row, as long as nothing in it has changed


def table_repairs(comparison: RowComparison) -> dict[Fault, ReplaceText]:
    """The faults that can be repaired. One edit mends all of a table, for its widths may change."""
    page = comparison.page
    style = CellStyle(comparison)
    repairs: dict[Fault, ReplaceText] = {}
    for table in page.tables:
        if table.is_html:
            repairs |= _html_repairs(table, comparison, style)
        elif table.is_plain(page.text):
            draft = _Draft(table, comparison, style)
            span = table.span
            edit = ReplaceText(page.file, page.text, span.start, span.stop, draft.text(), _WHAT)
            repairs |= dict.fromkeys(draft.repaired, edit)
    return repairs


def _cell_repair(comparison: RowComparison, cell: Span, text: str) -> ReplaceText:
    page, content = comparison.page, cell.stripped()
    return ReplaceText(page.file, page.text, content.start, content.end, text, _WHAT)


def _html_repairs(
    table: ParameterTable, comparison: RowComparison, style: CellStyle
) -> dict[Fault, ReplaceText]:
    """Only cells: how a row is laid out is the template's say."""
    repairs = {}
    for parameter, row, differing in _pairings_in(table, comparison):
        for role in differing:
            if text := style.spelled(parameter, role):
                repairs[parameter.name, role] = _cell_repair(comparison, row.cells[role], text)
    return repairs


def _pairings_in(table: ParameterTable, comparison: RowComparison) -> list[Pairing]:
    return [each for each in comparison.pairings if each.row.span.start in table.span]


class _Draft:
    """One pipe table, with every repair made that can be."""

    def __init__(self, table: ParameterTable, comparison: RowComparison, style: CellStyle) -> None:
        self._table = table
        self._comparison = comparison
        self._style = style
        self._pairings = _pairings_in(table, comparison)
        self.repaired: list[Fault] = []
        self._original = {row.span.start: _as_written(row) for row in table.rows}
        rows = dict(self._original)
        for pairing in self._pairings:
            rows[pairing.row.span.start] = self._corrected(pairing)
        self._drop_left_over(rows)
        self._rows = list(rows.values())
        self._add_missing()

    def _corrected(self, pairing: Pairing) -> _Row:
        parameter, row, differing = pairing
        draft = _as_written(row)
        is_split_surely = len(row.pieces) == len(self._table.roles)
        for role in differing if is_split_surely else ():
            if (text := self._style.spelled(parameter, role)) is not None:
                draft.cells[self._table.roles.index(role)] = f" {text} "
                draft = draft._replace(written="")
                self.repaired.append((parameter.name, role))
        return draft

    def _drop_left_over(self, rows: dict[int, _Row]) -> None:
        if not self._pairings:
            return  # the table would go, with its heading
        for row in self._comparison.left_over:
            if rows.pop(row.span.start, None):
                self.repaired.append((row.name, LEFT_OVER))

    def _add_missing(self) -> None:
        """All or none, for one finding stands for a parameter and its fields."""
        missing = list(filter(self._belongs_here, self._comparison.missing))
        spelled = [
            [self._style.spelled(one, role) for role in self._table.roles] for one in missing
        ]
        if any(None in cells for cells in spelled):
            return
        for parameter, cells in zip(missing, spelled, strict=True):
            row = _Row(parameter.name, [f" {text} " for text in cells])
            self._rows.insert(self._position_of(parameter), row)
            self.repaired.append((parameter.name, MISSING))

    def _belongs_here(self, parameter: Parameter) -> bool:
        """Whether this table, and no other, has the rest of the parameter's section."""
        pairings = self._comparison.pairings
        rows = [each.row for each in pairings if each.parameter.section == parameter.section]
        return bool(rows) and all(row.span.start in self._table.span for row in rows)

    def _position_of(self, parameter: Parameter) -> int:
        """In the order of the alphabet where the table has it, or else of values.yaml."""
        names = [row.name for row in self._rows]
        if self._comparison.may_be_sorted and names == sorted(names):
            return sum(name < parameter.name for name in names)
        in_order = [each.name for each in self._comparison.parameters]
        earlier = set(in_order[: in_order.index(parameter.name)])
        return max((index + 1 for index, name in enumerate(names) if name in earlier), default=0)

    def text(self) -> str:
        head = self._table.table.head.text
        headings = head.partition("\n")[0][1:-1].split("|")
        grid = [headings, *(row.cells for row in self._original.values())]
        measure = next((each for each in _MEASURES if _is_padded(grid, each)), None)
        if measure is None:
            return "\n".join([head, *(row.written or _line(row.cells) for row in self._rows)])
        delimiters = head.partition("\n")[2][1:-1].split("|")
        return _padded([headings, *(row.cells for row in self._rows)], delimiters, measure)


def _as_written(row: ParameterRow) -> _Row:
    return _Row(row.name, [piece.text for piece in row.pieces], row.span.text)


def _line(cells: list[str]) -> str:
    return f"|{'|'.join(cells)}|"


def _is_padded(grid: list[list[str]], measure: Callable[[str], int]) -> bool:
    """Whether the cells of each column are equally wide."""
    return len({tuple(map(measure, cells)) for cells in grid}) == 1


def _padded(grid: list[list[str]], delimiters: list[str], measure: Callable[[str], int]) -> str:
    texts = [[cell.strip() for cell in cells] for cells in grid]
    widths = [max(map(measure, column)) for column in zip(*texts, strict=True)]

    def padded(text: str, width: int) -> str:
        return f" {text}{' ' * (width - measure(text))} "

    heading, *rows = (_line(list(map(padded, cells, widths))) for cells in texts)
    return "\n".join([heading, _line(list(map(_stretched, delimiters, widths))), *rows])


def _stretched(delimiter: str, width: int) -> str:
    """The dashes below a heading, with the spaces and colons that they had at their ends."""
    start, end = delimiter[: delimiter.find("-")], delimiter[delimiter.rfind("-") + 1 :]
    return start + "-" * (width + 2 - len(start + end)) + end
