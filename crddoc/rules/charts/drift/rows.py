"""Compares the rows that a generator would write with a README's."""

import html
import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from crddoc.errors import ReadError
from crddoc.findings import Place
from crddoc.readers.yaml import load
from crddoc.rules.charts.drift.mismatch import Mismatch
from crddoc.rules.charts.drift.tables import Row, without_markup
from crddoc.rules.charts.generators.output import Parameter
from crddoc.schema.compare import same_value

CELLS = ("description", "default", "type")
_ESCAPE = re.compile(r"\\+(?=[^\w\s]|_)")
_NAME = re.compile(r'(?:[^\s"]++|"[^"]*+")++')


class Pairing(NamedTuple):
    """A parameter, its row, and the cells in which they differ."""

    parameter: Parameter
    row: Row
    differing: list[str]


class Comparison(NamedTuple):
    pairings: list[Pairing]
    missing: list[Parameter]
    left_over: list[Row]

    @property
    def faults(self) -> int:
        differing = sum(len(pairing.differing) for pairing in self.pairings)
        return differing + len(self.missing) + len(self.left_over)

    @property
    def mostly_agrees(self) -> bool:
        """Whether the rows look written from these comments, and not by someone's hand."""
        agreeing = sum("description" not in pairing.differing for pairing in self.pairings)
        if self.pairings and (self.faults <= 1 or self._is_only_reworded):
            return True
        if self.faults == len(self.left_over) and any(p[0].description[0] for p in self.pairings):
            return True  # parameters were only taken away
        return agreeing * 2 >= len(self.pairings) + len(self.left_over)

    @property
    def _is_only_reworded(self) -> bool:
        """Whether comments changed under a table that has their names and, but for one, values."""
        reworded = [one.parameter for one in self.pairings if "description" in one.differing]
        is_described = all(parameter.description[0] for parameter in reworded)
        return is_described and self.faults - len(reworded) <= 1


def compare_rows(parameters: Sequence[Parameter], rows: Sequence[Row], readme: str) -> Comparison:
    by_name: dict[str, list[Row]] = {}
    for row in rows:
        by_name.setdefault(row.name, []).append(row)
    comparison = Comparison([], [], [])
    flat_readme = ""
    for parameter in parameters:
        if not (candidates := by_name.get(parameter.name.replace("\\", ""))):
            if not parameter.optional:
                comparison.missing.append(parameter)
            continue
        # A name can have two rows, when it is annotated twice or a subchart has it too.
        pairings = (Pairing(parameter, row, _differing(parameter, row)) for row in candidates[:8])
        best = min(pairings, key=lambda pairing: len(pairing.differing))
        if best.differing and any("\n" in text for text in _texts(parameter)):
            # Such a row has no sure end, so its texts are looked for in what follows its start.
            flat_readme = flat_readme or flattened(readme)
            at = flat_readme.find(flattened(best.row.text))
            nearby = flat_readme[at : at + len(best.row.text) + sum(map(len, _texts(parameter)))]
            absent = [
                c for c in best.differing if flattened(getattr(parameter, c)[0]) not in nearby
            ]
            best = best._replace(differing=absent)
        comparison.pairings.append(best)
    named = {parameter.name.replace("\\", "") for parameter in parameters}
    within = "\n".join(text for p in parameters for text in _texts(p) if "\n" in text)
    for row in rows:
        if row.name not in named and _NAME.fullmatch(row.name) and row.text not in within:
            comparison.left_over.append(row)
    return comparison


def _texts(parameter: Parameter) -> list[str]:
    return [*parameter.description[:1], *parameter.default[:1]]


def _differing(parameter: Parameter, row: Row) -> list[str]:
    differing = []
    for cell in CELLS:
        accepted: Sequence[str] = getattr(parameter, cell)
        if not accepted or (shown := row.cells.get(cell)) is None:
            continue
        if shown in accepted or shown.strip("`") in accepted:
            continue
        if not any(_reads_the_same(shown, text, cell != "description") for text in accepted):
            differing.append(cell)
    # With a bare `|` in a cell, the row may have been split in the wrong place.
    if differing and any("|" in text for text in _texts(parameter)):
        whole = flattened(row.text)
        wanted = [getattr(parameter, cell)[:1] for cell in row.cells]
        if all(wanted) and whole.endswith(flattened("|".join(text for (text,) in wanted) + "|")):
            return []
    return differing


def flattened(text: str) -> str:
    """Without what padding, a Markdown formatter or a template's escaping may add."""
    text = html.unescape(without_markup(_ESCAPE.sub("", text)))
    return "".join(text.replace("`", "").split())


def _reads_the_same(shown: str, text: str, is_value: bool) -> bool:
    def words(text: str) -> list[str]:
        text = html.unescape(without_markup(_ESCAPE.sub("", text))).replace("|", " | ")
        return text.replace("`", "").split() if is_value else text.replace("*", "_").split()

    if words(shown) == words(text):
        return True
    try:
        # A template may print a string or a collection as indented JSON, or as YAML.
        data = json.loads(text) if is_value and text.startswith(('"', "[", "{")) else None
        printed = html.unescape(without_markup(shown)).strip().strip("`")
        return data is not None and same_value(load(printed, ""), data)
    except (ReadError, ValueError, RecursionError):
        return False


def mismatches(
    comparison: Comparison, file: str, table_line: int, counts: Callable[[Pairing, str], bool]
) -> Iterator[Mismatch]:
    for pairing in comparison.pairings:
        parameter, row, differing = pairing
        for cell in differing:
            if counts(pairing, cell):
                shown, wanted = row.cells[cell], getattr(parameter, cell)[0]
                if cell != "description":
                    shown, wanted = without_markup(shown).strip().strip("`"), wanted.strip("`")
                place = Place(file, row.line, parameter.name)
                yield Mismatch(parameter.name, parameter.line, cell, place, (shown, wanted))
    for parameter in comparison.missing:
        place = Place(file, table_line, parameter.name)
        yield Mismatch(parameter.name, parameter.line, "missing", place)
    for row in comparison.left_over:
        yield Mismatch(row.name, 0, "left over", Place(file, row.line, row.name))
