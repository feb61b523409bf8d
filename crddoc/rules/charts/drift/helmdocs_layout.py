"""What a repository's helm-docs templates and flags do to the table. Neither is ever run."""

import re
from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

from crddoc.files.tree import parent
from crddoc.project import Project
from crddoc.readers.build.files import build_mentions, build_text
from crddoc.readers.helm.actions import ACTION, STRING
from crddoc.readers.helm.charts import Chart, is_chart, optional_text
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.drift.rows import CELLS, Pairing, RowComparison
from crddoc.rules.charts.generators.output import Parameter

_OWN_LOOP = lazy_regex(r"\brange\b[^{}]{0,80}\.(?:Values|SectionItems)\s*+-?\}\}")
_STOCK_TABLE = lazy_regex(r'"chart\.values(?:Table|Section)')
_REDEFINES_TABLE = lazy_regex(r'define\s++"chart\.value')
_TEST_OF_VALUE = lazy_regex(r"\bif\b[^{}]{0,200}(?:\.Type|\blen)\b|\b(?:trunc|abbrev) \d")
_STOCK_CELLS = {
    name.lower(): "| {{ if .X }}{{ .X }}{{ else }}{{ .AutoX }}{{ end }} |".replace("X", name)
    for name in ("Default", "Description")
}
_ONLY_DESCRIBED = "ignore-non-descriptions"  # the flag that leaves the other values out
_SHORTEST_PHRASE = 4  # characters; a shorter text is in most descriptions by chance
_LONG = 40  # a template may show a text of more characters in another way


class Layout(NamedTuple):
    """What a chart's README templates say about its table."""

    text: str  # of every template that may apply
    has_table: bool
    has_own_loop: bool

    @property
    def is_custom(self) -> bool:
        return self.has_own_loop or _REDEFINES_TABLE.search(self.text) is not None


class Layouts:
    """The layout of each chart of a repository."""

    def __init__(self, project: Project) -> None:
        self._tree = project.tree

    def of(self, chart: Chart) -> Layout:
        paths = [path for path in self._tree.files_in(chart.directory) if path.endswith(".gotmpl")]
        text = "\n".join(optional_text(self._tree, path) for path in paths)
        if not _OWN_LOOP.search(text):
            # A shared file either defines parts for the chart's own, or stands in for it.
            shared = [each for each in self._shared_templates if not paths or "define" in each]
            text = "\n".join([text, *shared])
        has_own_loop = _OWN_LOOP.search(text) is not None
        return Layout(text, has_own_loop or _STOCK_TABLE.search(text) is not None, has_own_loop)

    @cached_property
    def _shared_templates(self) -> list[str]:
        tree = self._tree
        paths = [path for path in tree.paths() if path.endswith(".gotmpl")]
        texts = [build_text(tree, path) for path in paths if not is_chart(tree, parent(path))]
        return [text for text in texts if '"chart.' in text or _OWN_LOOP.search(text)]

    def without_own_doing(self, layout: Layout, comparison: RowComparison) -> RowComparison:
        """Leave out the differences that a template or a flag can have made."""
        missing = _unfiltered(layout, comparison)
        if self._drops_undescribed(comparison, missing):
            missing = [parameter for parameter in missing if parameter.is_described]
        pairings = comparison.pairings
        if layout.is_custom:
            pairings = list(map(_CellHabits(layout, pairings).without_rewritten, pairings))
        return comparison._replace(pairings=pairings, missing=missing)

    def _drops_undescribed(self, comparison: RowComparison, missing: list[Parameter]) -> bool:
        lacks_undescribed = not all(parameter.is_described for parameter in missing)
        lists_undescribed = not all(one.parameter.is_described for one in comparison.pairings)
        if lists_undescribed or not lacks_undescribed:
            return False
        return _ONLY_DESCRIBED in comparison.page.text or self._build_asks_for_only_described

    @cached_property
    def _build_asks_for_only_described(self) -> bool:
        return build_mentions(self._tree, _ONLY_DESCRIBED)


def _unfiltered(layout: Layout, comparison: RowComparison) -> list[Parameter]:
    """The missing parameters that no filter can have kept out: one like them has a row."""
    if not layout.has_own_loop:
        return comparison.missing
    row_filter = _RowFilter(layout.text)
    if row_filter.uses_patterns:
        return []
    listed = {row_filter.view_of(pairing.parameter) for pairing in comparison.pairings}
    return [each for each in comparison.missing if row_filter.view_of(each) in listed]


class _RowFilter:
    """What a template's conditions can tell apart, as long as they only test constants."""

    def __init__(self, template: str) -> None:
        actions = ACTION.findall(template)
        tests = [action for action in actions if re.search(r"\bif\b|=", action)]
        words = [word[1:-1] for word in re.findall(STRING, "\n".join(actions))]
        tested = re.findall(r"\.(Description|Type|Key)\b", "\n".join(tests))
        self.uses_patterns = any("regex" in test.lower() and "Match" in test for test in tests)
        self._sees_section = "Section" in template
        self._sees_type = "Type" in tested
        self._in_name = words if "Key" in tested else []
        phrases = [word for word in words if len(word) >= _SHORTEST_PHRASE]
        self._in_text = phrases if "Description" in tested else []

    def view_of(self, parameter: Parameter) -> Hashable:
        name = parameter.name
        return (
            parameter.is_described,
            self._sees_section and parameter.section,
            self._sees_type and parameter.type[0],
            *(_ways_to_hold(name, word) for word in self._in_name),
            *(word in parameter.description[0] for word in self._in_text),
        )


def _ways_to_hold(name: str, word: str) -> tuple[bool, ...]:
    """What `contains`, `hasPrefix`, `hasSuffix` and `eq` say."""
    return word in name, name.startswith(word), name.endswith(word), word == name


class _CellHabits:
    """A template's own loop may rewrite a cell. One counts where cells like it mostly agree."""

    def __init__(self, layout: Layout, pairings: list[Pairing]) -> None:
        loops = len(_OWN_LOOP.findall(layout.text))
        self._as_stock = {
            cell for cell, text in _STOCK_CELLS.items() if 0 < loops <= layout.text.count(text)
        }
        self._tests_values = _TEST_OF_VALUE.search(layout.text) is not None
        self._balance: Counter[Hashable] = Counter()  # cells that agree, less those that differ
        for pairing in pairings:
            for cell in CELLS:
                for group in _groups(pairing.parameter, cell):
                    self._balance[group] += -1 if cell in pairing.differing else 1

    def without_rewritten(self, pairing: Pairing) -> Pairing:
        kept = [cell for cell in pairing.differing if self._is_trusted(pairing.parameter, cell)]
        return pairing._replace(differing=kept)

    def _is_trusted(self, parameter: Parameter, cell: str) -> bool:
        if cell in self._as_stock:
            return True
        broad, narrow = (self._balance[group] for group in _groups(parameter, cell))
        # A cell that is the only one of its kind is no pattern, unless the template looks for one.
        least = 0 if self._tests_values and cell == "default" else -1
        return broad >= 0 and narrow >= least


def _groups(parameter: Parameter, cell: str) -> tuple[Hashable, Hashable]:
    """A broad and a narrow class of the cells that a template would treat alike."""
    text = "".join(parameter.accepted(cell)[:1])
    broad = cell, bool(text), "\n" in text or "\\n" in text
    return broad, (*broad, parameter.type[0], len(text) > _LONG)
