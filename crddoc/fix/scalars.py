"""Spells a description the way controller-gen, or the file around it, would."""

import json
import re
from functools import lru_cache
from typing import NamedTuple

import yaml

from crddoc.readers.yaml import plain_scalar

KEY = "description"

_WIDTH = 80
# The generator also quotes dates, YAML 1.1's base-60 numbers, and infinity.
_LOOKALIKE = re.compile(
    r"[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[Tt ][0-9]{1,2}:[0-9]{1,2}:[0-9.]+(?:Z|[-+][0-9:]+)?)?"
    r"|[-+]?[0-9][0-9_]*(?::[0-5]?[0-9])+(?:\.[0-9_]*)?|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"
)
_FIRST_LINE = re.compile(r"(?m)^(?=.{84})( *description: )(.*)")


class Habits(NamedTuple):
    """How a document spells text."""

    folds: bool  # yq and some chart generators leave long lines whole
    escapes_html: bool  # Go's JSON encoder writes `<` as `\\u003c`
    is_template: bool


def habits_of(text: str, is_template: bool) -> Habits:
    unfolded = (
        re.search(r"\S \S", line[2][max(0, _WIDTH + 1 - len(line[1])) :])
        for line in _FIRST_LINE.finditer(text)
    )
    return Habits(not any(unfolded), "\\u003c" in text or "\\u003e" in text, is_template)


def for_helm(text: str, habits: Habits) -> str:
    """Text that Helm renders as itself. Back quotes need no escaping in any YAML style."""
    return text.replace("{{", "{{`{{`}}") if habits.is_template else text


def flow_value(text: str, habits: Habits) -> str:
    """A JSON string, which also serves inside YAML's braces."""
    spelled = json.dumps(text, ensure_ascii=False)
    html = "\ufeff<>&" if habits.escapes_html else ""
    special = f"[\x7f-\x9f\u2028\u2029\ufffe\uffff{html}]"
    return for_helm(re.sub(special, lambda match: f"\\u{ord(match[0]):04x}", spelled), habits)


@lru_cache(maxsize=1024)
def block_entry(text: str, column: int, habits: Habits, quoted: bool = False) -> str:
    """`description: TEXT` for a key at some column, without the first indent or last newline."""
    is_lookalike = not isinstance(plain_scalar(text), str) or _LOOKALIKE.fullmatch(text)
    # libyaml ends lines at these two as well, and other readers do not.
    has_separator = "\u2028" in text or "\u2029" in text
    style = '"' if quoted or is_lookalike or has_separator else "|" if "\n" in text else None
    # Where lines fold depends on the column, so the entry is emitted at its real depth.
    depth, shift = divmod(column, 2)
    start, end = yaml.MappingStartEvent(None, None, True, flow_style=False), yaml.MappingEndEvent()
    events = [
        *(yaml.StreamStartEvent(), yaml.DocumentStartEvent(), start),
        *[_scalar("k"), start] * depth,
        *(_scalar(KEY), _scalar(text, style), _scalar("end"), _scalar("end")),
        *[end] * (depth + 1),
        *(yaml.DocumentEndEvent(), yaml.StreamEndEvent()),
    ]
    width = _WIDTH if habits.folds else -1
    emitted: str = yaml.emit(events, Dumper=yaml.CSafeDumper, width=width, allow_unicode=True)
    entry = emitted[emitted.index(KEY) : emitted.rindex("\n" + "  " * depth + "end: end")]
    return for_helm(re.sub(r"\n(?=.)", "\n" + " " * shift, entry), habits)


def _scalar(text: str, style: str | None = None) -> yaml.ScalarEvent:
    return yaml.ScalarEvent(None, None, (True, True), text, style=style)
