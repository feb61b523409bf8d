"""Learns from the sound rows of a page how it spells each kind of cell."""

import html
from collections.abc import Callable
from functools import cache

from crddoc.rules.charts.drift.rows import RowComparison
from crddoc.rules.charts.generators.output import Parameter

_Escape = Callable[[str], str]

# The generators escape nothing, so that comes first. Templates and formatters do the others.
_ESCAPES: tuple[_Escape, ...] = (
    str,
    lambda text: text.replace("|", "\\|"),
    lambda text: text.replace("\n", "<br>"),
    lambda text: text.replace("\n", "<br>").replace("|", "\\|"),
    lambda text: html.escape(text, quote=False),
)
_LEAST_REPRODUCED = 0.9  # of the sound cells; a formatter may have touched a few


class CellStyle:
    def __init__(self, comparison: RowComparison) -> None:
        self._pairings = comparison.pairings
        self._escape_of = cache(self._learn_escape)
        self._is_code = cache(self._learn_code)

    def spelled(self, parameter: Parameter, role: str) -> str | None:
        """A cell's text, or None if it is not known how the page would have it."""
        escape = self._escape_of(role) if role else None
        return self._spelled(parameter, role, escape) if escape else None

    def _spelled(self, parameter: Parameter, role: str, escape: _Escape) -> str | None:
        texts = [parameter.name] if role == "name" else parameter.accepted(role)
        if not texts:
            return None
        is_code = texts[0] and self._is_code(role) and not _is_prose(parameter, role)
        return escape(f"`{texts[0]}`" if is_code else texts[0])

    def _learn_code(self, role: str) -> bool:
        """Whether most cells of a column stand in backticks."""
        cells = [
            row.cells[role].text.strip()
            for parameter, row, _ in self._pairings
            if role in row.cells and not _is_prose(parameter, role)
        ]
        return sum(cell.startswith("`") for cell in cells) * 2 >= sum(map(bool, cells))

    def _learn_escape(self, role: str) -> _Escape | None:
        sound = [
            (parameter, row.cells[role].text.strip())
            for parameter, row, differing in self._pairings
            if role in row.cells and role not in differing
        ]

        def reproduced(escape: _Escape) -> int:
            spelled = ((self._spelled(each, role, escape), shown) for each, shown in sound)
            return sum(text is None or text.strip() == shown for text, shown in spelled)

        # Where no sound cell decides it, a stale one may still show that pipes are escaped.
        cells = (each.row.cells[role] for each in self._pairings if role in each.row.cells)
        has_escaped_pipe = any("\\|" in cell.text for cell in cells)
        likeliest_first = sorted(_ESCAPES, key=lambda one: (one("|") != "|") != has_escaped_pipe)
        best = max(likeliest_first, key=reproduced)
        return best if reproduced(best) >= len(sound) * _LEAST_REPRODUCED else None


def _is_prose(parameter: Parameter, role: str) -> bool:
    return role == "description" or (role == "default" and parameter.default_is_prose)
