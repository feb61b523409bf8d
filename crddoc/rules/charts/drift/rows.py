"""Compares the rows that a generator would write with a README's."""

import html
import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from crddoc.errors import ReadError
from crddoc.findings import Place
from crddoc.readers.markdown.tables import without_markup
from crddoc.readers.yaml import load
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.drift.pages import Page, ParameterRow
from crddoc.rules.charts.generators.output import Parameter
from crddoc.rules.stale import LEFT_OVER, MISSING, Original, StalePart
from crddoc.schema.compare import same_value

CELLS = ("description", "default", "type")
_ESCAPE = lazy_regex(r"\\+(?=[^\w\s]|_)")
_NAME = lazy_regex(r'(?:[^\s"]++|"[^"]*+")++')
_MOST_NAMESAKES = 8  # rows of one name that are tried


class Pairing(NamedTuple):
    """A parameter, its row, and the cells in which they differ."""

    parameter: Parameter
    row: ParameterRow
    differing: list[str]


class RowComparison(NamedTuple):
    page: Page  # with only the tables that were compared
    pairings: list[Pairing]
    missing: list[Parameter]
    left_over: list[ParameterRow]
    parameters: Sequence[Parameter]  # in the order of values.yaml
    may_be_sorted: bool = False  # the generator can put its rows in the order of the alphabet

    @property
    def faults(self) -> int:
        differing = sum(len(pairing.differing) for pairing in self.pairings)
        return differing + len(self.missing) + len(self.left_over)

    @property
    def mostly_agrees(self) -> bool:
        """Whether the rows look written from these comments, and not by someone's hand."""
        if self._is_only_reworded or self._is_only_shortened:
            return True
        agreeing = sum("description" not in pairing.differing for pairing in self.pairings)
        return agreeing * 2 >= len(self.pairings) + len(self.left_over)

    @property
    def _is_only_reworded(self) -> bool:
        """Whether, but for one fault, comments changed over the table's names and values."""
        reworded = [one.parameter for one in self.pairings if "description" in one.differing]
        excused = len(reworded) if all(parameter.is_described for parameter in reworded) else 0
        return bool(self.pairings) and self.faults - excused <= 1

    @property
    def _is_only_shortened(self) -> bool:
        """Whether parameters were only taken away."""
        has_comments = any(pairing.parameter.is_described for pairing in self.pairings)
        return has_comments and self.faults == len(self.left_over)


def compare_rows(parameters: Sequence[Parameter], page: Page) -> RowComparison:
    rows = [row for table in page.tables for row in table.rows]
    by_name: dict[str, list[ParameterRow]] = {}
    for row in rows:
        by_name.setdefault(row.name, []).append(row)
    pairings, missing = [], []
    for parameter in parameters:
        if namesakes := by_name.get(_row_name(parameter)):
            pairings.append(_best_pairing(parameter, namesakes, page))
        elif not parameter.optional:
            missing.append(parameter)
    return RowComparison(page, pairings, missing, _left_over(parameters, rows), parameters)


def _row_name(parameter: Parameter) -> str:
    return parameter.name.replace("\\", "")


def _best_pairing(parameter: Parameter, rows: list[ParameterRow], page: Page) -> Pairing:
    """A name can have two rows, when it is annotated twice or a subchart has it too."""
    pairings = [
        Pairing(parameter, row, _differing(parameter, row)) for row in rows[:_MOST_NAMESAKES]
    ]
    best = min(pairings, key=lambda pairing: len(pairing.differing))
    if best.differing and any("\n" in text for text in _texts(parameter)):
        return best._replace(differing=_absent_nearby(best, page))
    return best


def _absent_nearby(pairing: Pairing, page: Page) -> list[str]:
    """A row of several lines has no sure end, so its texts are looked for after its start."""
    parameter, row, differing = pairing
    whole = _flattened_page(page.text)
    start = whole.find(flattened(row.span.text))
    nearby = whole[start : start + len(row.span.text) + sum(map(len, _texts(parameter)))]
    return [cell for cell in differing if flattened(parameter.accepted(cell)[0]) not in nearby]


@lru_cache(maxsize=1)
def _flattened_page(text: str) -> str:
    return flattened(text)


def _left_over(parameters: Sequence[Parameter], rows: list[ParameterRow]) -> list[ParameterRow]:
    named = set(map(_row_name, parameters))
    # A description or a default may hold a table of its own.
    inner = "\n".join(text for each in parameters for text in _texts(each) if "\n" in text)
    unnamed = (row for row in rows if row.name not in named)
    return [row for row in unnamed if _NAME.fullmatch(row.name) and row.span.text not in inner]


def _texts(parameter: Parameter) -> list[str]:
    return [*parameter.description[:1], *parameter.default[:1]]


def _differing(parameter: Parameter, row: ParameterRow) -> list[str]:
    differing = [cell for cell in CELLS if cell in row.cells and not _agrees(parameter, row, cell)]
    return [] if differing and _is_only_split_wrongly(parameter, row) else differing


def _agrees(parameter: Parameter, row: ParameterRow, cell: str) -> bool:
    accepted, shown = parameter.accepted(cell), row.cells[cell].text.strip()
    if not accepted or shown in accepted or shown.strip("`") in accepted:
        return True
    is_same = _is_same_prose if cell == "description" else _is_same_value
    return any(is_same(shown, text) for text in accepted)


def _is_only_split_wrongly(parameter: Parameter, row: ParameterRow) -> bool:
    """With a bare `|` in a cell, the row may have been split in the wrong place."""
    wanted = [parameter.accepted(cell)[:1] for cell in row.cells if cell != "name"]
    if not all(wanted) or not any("|" in text for text in _texts(parameter)):
        return False
    return flattened(row.span.text).endswith(flattened("|".join(text for (text,) in wanted) + "|"))


def _unescaped(text: str) -> str:
    """Without what a Markdown formatter or a template's escaping may add."""
    return html.unescape(without_markup(_ESCAPE.sub("", text)))


def flattened(text: str) -> str:
    return "".join(_unescaped(text).replace("`", "").split())


def _words(text: str) -> list[str]:
    return _unescaped(text).replace("|", " | ").split()


def _is_same_prose(shown: str, text: str) -> bool:
    return _words(shown.replace("*", "_")) == _words(text.replace("*", "_"))


def _is_same_value(shown: str, text: str) -> bool:
    if _words(shown.replace("`", "")) == _words(text.replace("`", "")):
        return True
    if not text.startswith(('"', "[", "{")):
        return False
    try:
        # A template may print a string or a collection as indented JSON, or as YAML.
        return same_value(load(html.unescape(_bare(shown)), ""), json.loads(text))
    except (ReadError, ValueError, RecursionError):
        return False


def _bare(cell: str) -> str:
    return without_markup(cell).strip().strip("`")


def stale_rows(comparison: RowComparison, values_file: str) -> Iterator[StalePart]:
    file = comparison.page.file
    for parameter, row, differing in comparison.pairings:
        original = Original(values_file, parameter.line, parameter.name)
        for cell in differing:
            shown, wanted = row.cells[cell].text.strip(), parameter.accepted(cell)[0]
            texts = (shown, wanted) if cell == "description" else (_bare(shown), wanted.strip("`"))
            yield StalePart(original, cell, Place(file, row.line, parameter.name), texts)
    for parameter in comparison.missing:
        place = Place(file, comparison.page.tables[0].table.line, parameter.name)
        yield StalePart(Original(values_file, parameter.line, parameter.name), MISSING, place)
    for row in comparison.left_over:
        place = Place(file, row.line, row.name)
        yield StalePart(Original(values_file, 0, row.name), LEFT_OVER, place)
