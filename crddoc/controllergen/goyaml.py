"""Writes data as go-yaml does for controller-gen.

go-yaml's emitter is a port of libyaml's, so libyaml lays out the text. What is left to decide here
is the order of keys, which strings need quotes, and the spelling of numbers.
"""

import io
import re
from collections.abc import Mapping
from functools import cmp_to_key, lru_cache
from typing import Any

import yaml

from crddoc.readers.yaml import plain_scalar
from crddoc.regexes import lazy_regex

WIDTH = 80
_PLAIN_EXPONENTS = range(-4, 6)  # Go writes other floats as 1e+06

_TIME = r"(?:[01]?[0-9]|2[0-3]):[0-5]?[0-9]:[0-5]?[0-9](?:[.,][0-9]+)?"
_DATE = lazy_regex(
    rf"([0-9]{{4}}-[0-9][0-9]?-[0-9][0-9]?)(?:[Tt]{_TIME}(?:Z|[-+][0-9:]{{5}})| +{_TIME})?"
)
_BASE_60 = lazy_regex(r"[-+]?[0-9][0-9_]*(?::[0-5]?[0-9])+(?:\.[0-9_]*)?")
_NOT_FINITE = lazy_regex(r"[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)")
# Keys made of these are in go-yaml's order when they are in Python's.
_SORTS_PLAINLY = lazy_regex(r"[A-Za-z./-]*")
_DIGITS = lazy_regex(r"[0-9]*")

_START_MAPPING = yaml.MappingStartEvent(None, None, True, flow_style=False)
_END_MAPPING = yaml.MappingEndEvent()
_START_LIST = yaml.SequenceStartEvent(None, None, True, flow_style=False)
_END_LIST = yaml.SequenceEndEvent()


def file_text(body: Mapping[str, Any], header: str = "") -> str:
    """A whole file. The generator puts nothing between the header and the dashes."""
    return f"{header}---\n{dump(body)}"


def dump(data: Any, column: int = 0, width: int | None = WIDTH, indent: int = 2) -> str:
    """A mapping or a list in block style, starting at a column. With no width, nothing folds."""
    # Where lines fold depends on their column, so the data is emitted that deep among dummies.
    levels, shift = divmod(column, indent)
    if isinstance(data, list):
        levels += 1  # dashes stand at the column of their key
    nested = data
    for _ in range(levels):
        nested = {"dummy": nested}
    text = _emit(nested, -1 if width is None else width - shift, indent)
    if levels and not data:
        return " " * column + _emit(data, WIDTH, indent)
    text = text.split("\n", levels)[-1]
    return re.sub(r"(?m)^(?=.)", " " * shift, text) if shift else text


def _emit(data: Any, width: int, indent: int) -> str:
    events: list[yaml.Event] = [yaml.StreamStartEvent(), yaml.DocumentStartEvent()]
    _add_events(data, events, {})
    events += [yaml.DocumentEndEvent(), yaml.StreamEndEvent()]
    stream = io.StringIO()
    emit = yaml.CSafeDumper(stream, width=width, indent=indent, allow_unicode=True).emit
    for event in events:
        emit(event)
    text = stream.getvalue()
    # libyaml closes a document whose last text ends in blank lines, and go-yaml does not.
    return text.removesuffix("...\n") if text.endswith("\n...\n") else text


def _add_events(value: Any, events: list[yaml.Event], added: dict[int, slice]) -> None:
    """`added` has the events of each mapping so far: a Go type's node is in many places."""
    if type(value) is str:
        events.append(_string_event(value))
    elif id(value) in added:
        events += events[added[id(value)]]
    elif isinstance(value, dict):
        start = len(events)
        events.append(_START_MAPPING)
        for key in _sorted_keys(tuple(value)):
            events.append(_string_event(key))
            _add_events(value[key], events, added)
        events.append(_END_MAPPING)
        added[id(value)] = slice(start, len(events))
    elif isinstance(value, list):
        events.append(_START_LIST)
        for item in value:
            _add_events(item, events, added)
        events.append(_END_LIST)
    else:
        events.append(yaml.ScalarEvent(None, None, (True, True), _spelling(value)))


@lru_cache(maxsize=8192)
def _string_event(text: str) -> yaml.ScalarEvent:
    return yaml.ScalarEvent(None, None, (True, True), text, style=scalar_style(text))


def scalar_style(text: str) -> str | None:
    """The style that go-yaml asks for. The emitter takes a safer one where the text needs it."""
    if "\n" in text:
        return "|"
    return None if _reads_as_string(text) else '"'


def _reads_as_string(text: str) -> bool:
    if not text or not isinstance(plain_scalar(text), str):
        return False
    if text[0].isalpha():
        return True
    return not (_BASE_60.fullmatch(text) or _NOT_FINITE.fullmatch(text) or _is_date(text))


def _is_date(text: str) -> bool:
    if not (match := _DATE.fullmatch(text)):
        return False
    import calendar

    year, month, day = map(int, match[1].split("-"))
    return 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]


def _spelling(value: bool | int | float | None) -> str:
    if value is None:
        return "null"
    if not isinstance(value, float):
        return str(value).lower()
    from decimal import Decimal

    shortest = Decimal(repr(value)).normalize()
    exponent = shortest.adjusted()
    if exponent in _PLAIN_EXPONENTS:
        return f"{shortest:f}"
    return f"{shortest.scaleb(-exponent):f}e{exponent:+03}"


@lru_cache(maxsize=4096)
def _sorted_keys(keys: tuple[str, ...]) -> list[str]:
    if _SORTS_PLAINLY.fullmatch("".join(keys)):
        return sorted(keys)
    return sorted(sorted(keys), key=key_order)


def _compare_keys(first: str, second: str) -> int:
    """Letters come after all else, and numbers go by their value: `x9`, `x10`, `xA`."""
    for index, (one, other) in enumerate(zip(first, second, strict=False)):
        if one == other:
            continue
        if one.isalpha() or other.isalpha():
            is_before = (one.isalpha(), one) < (other.isalpha(), other)
        else:
            is_before = _number_at(first, index) < _number_at(second, index)
        return -1 if is_before else 1
    return len(first) - len(second)


def _number_at(key: str, index: int) -> tuple[int, int, str]:
    """The value and length of the digits around a position, and the character there."""
    start = len(key[:index].rstrip("0123456789"))
    digits = _DIGITS.findall(key, start)[0]
    return int(digits[:18] or 0), len(digits), key[index]


key_order = cmp_to_key(_compare_keys)
