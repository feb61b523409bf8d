"""Finds the wrong defaults in a table that someone wrote by hand.

The rest of such a table is its author's own words, and may be a selection.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from crddoc.edits import ReplaceText
from crddoc.findings import Place
from crddoc.readers.helm.values import Values, core_value
from crddoc.readers.markdown.tables import Span
from crddoc.readers.yaml import Keys, plain_scalar
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.drift.pages import Page, ParameterRow, ParameterTable
from crddoc.rules.charts.generators.output import keys_of, plain_text
from crddoc.rules.stale import Original, StalePart

# A cell that is one literal and nothing else. Outside backticks, only a number or a boolean is.
_LITERAL = lazy_regex(r"""\s*+(?:`(["']?)(?P<code>[\w./:@%+=,-]++)\1`|(?P<bare>[\w.-]++))\s*+""")
# What stands for a value that the reader or a release supplies.
_PLACEHOLDER = lazy_regex(r"[A-Z]++(?:_[A-Z]++)++|VERSION|TAG|nil|null|[Nn]one|-|.*\.\.\.|\..*")
_FEW_WRONG = 2  # so many defaults may be out of date, however few are right


class _Claim(NamedTuple):
    """A default that a row states, and the one in values.yaml."""

    row: ParameterRow
    keys: Keys
    stated: Span
    actual: Any

    @property
    def holds(self) -> bool:
        texts = plain_text(self.actual), plain_text(plain_scalar(plain_text(self.actual)))
        stated = self.stated.text, plain_text(plain_scalar(self.stated.text))
        return any(one.lower() == other.lower() for one in texts for other in stated)


def wrong_defaults(page: Page, values: Values) -> Iterator[StalePart]:
    for table in page.tables:
        claims = list(filter(None, (_claim(row, values) for row in table.rows)))
        if _states_defaults(table, claims, values):
            yield from (_part(claim, page, values) for claim in claims if not claim.holds)


def _states_defaults(table: ParameterTable, claims: list[_Claim], values: Values) -> bool:
    """Whether a table is of this chart's defaults, and not another's or some advice on values."""
    known = sum(values.has(keys_of(row.name)) for row in table.rows)
    holding = sum(claim.holds for claim in claims)
    wrong = len(claims) - holding
    is_headed_so = any("default" in column for column in table.table.columns)
    is_mostly_right = holding > wrong or (is_headed_so and wrong <= max(holding, _FEW_WRONG))
    return known * 2 >= len(table.rows) and is_mostly_right


def _claim(row: ParameterRow, values: Values) -> _Claim | None:
    keys, cell = keys_of(row.name), row.cells.get("default")
    literal = _LITERAL.fullmatch(cell.text) if cell else None
    if not (cell and literal and values.has(keys)):
        return None
    actual = core_value(values.positions.trail(keys)[-1][1])
    group = "code" if literal["code"] else "bare"
    stated = Span(literal[group], cell.start + literal.start(group))
    is_word = isinstance(plain_scalar(stated.text), str)
    if not _is_plain(actual) or _PLACEHOLDER.fullmatch(stated.text):
        return None
    if is_word and (group == "bare" or not isinstance(actual, str)):
        return None  # prose, such as "Required"
    return _Claim(row, keys, stated, actual)


def _is_plain(value: Any) -> bool:
    """An empty value leaves the default to a template, which the table may rightly state."""
    if isinstance(value, str):
        return _LITERAL.fullmatch(f"`{value}`") is not None and not _PLACEHOLDER.fullmatch(value)
    return isinstance(value, bool | int | float)


def _part(claim: _Claim, page: Page, values: Values) -> StalePart:
    row, keys, stated, _ = claim
    wanted = values.positions.trail(keys)[-1][1].value  # as values.yaml spells it
    place = Place(page.file, row.line, row.name)
    edit = ReplaceText(page.file, page.text, stated.start, stated.end, wanted, "the defaults")
    original = Original(values.file, values.positions.line(keys), row.name)
    return StalePart(original, "default", place, (stated.text, wanted), (edit,))
