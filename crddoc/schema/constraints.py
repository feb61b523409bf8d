"""What each keyword of a schema asks of one value, as the API server applies it."""

import math
from collections.abc import Callable
from typing import Any

from crddoc.phrasing import listed, quote
from crddoc.readers.yaml import as_list
from crddoc.schema.compare import same_value
from crddoc.schema.formats import format_rejects
from crddoc.schema.keywords import INT_OR_STRING, is_on
from crddoc.schema.patterns import pattern_rejects
from crddoc.schema.walk import Schema

INT64 = range(-(2**63), 2**63)
_CHOICES_SHOWN = 12


def is_number(value: Any) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


# For each type, how a sentence names it and how a value is tested.
TYPES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "array": ("a list", lambda value: isinstance(value, list)),
    "boolean": ("true or false", lambda value: isinstance(value, bool)),
    "integer": ("an integer", lambda value: is_number(value) and value % 1 == 0),
    "number": ("a number", is_number),
    "object": ("a mapping", lambda value: isinstance(value, dict)),
    "string": ("a string", lambda value: isinstance(value, str)),
}
_TYPE_NAMES = {list: "array", bool: "boolean", int: "integer", dict: "object", str: "string"}


def type_complaint(value: Any, node: Schema) -> str:
    """Why a value is not of a node's type, or nothing."""
    if _TYPE_NAMES.get(type(value), "") == node.get("type") and INT_OR_STRING not in node:
        return ""  # as for nearly every value
    names = ("integer", "string") if is_on(node, INT_OR_STRING) else (str(node.get("type")),)
    allowed = [TYPES[name] for name in names if name in TYPES]
    if not allowed or any(test(value) for _, test in allowed):
        return ""
    if value is None and is_on(node, "nullable"):
        return ""
    return f"is {quote(value)}, but must be {' or '.join(noun for noun, _ in allowed)}"


def keyword_complaint(value: Any, node: Schema, keyword: str) -> str:
    """Why a value does not meet one keyword of a node, or nothing."""
    if keyword == "enum":
        return _enum(value, as_list(node[keyword]))
    if keyword not in _CONSTRAINTS:
        return ""
    applies_to, argument_type, complain = _CONSTRAINTS[keyword]
    if TYPES[applies_to][1](value) and TYPES[argument_type][1](node[keyword]):
        return complain(value, node[keyword], node)
    return ""


def as_int64(bound: float) -> int:
    """The server casts a bound before it holds an integer to it, and that overflows on amd64."""
    whole = int(float(max(min(bound, 2**64), -(2**64))))
    return whole if whole in INT64 else INT64.start


def _bound_for(value: float, bound: float) -> float:
    return as_int64(bound) if isinstance(value, int) else bound


def _enum(value: Any, choices: list[Any]) -> str:
    if type(value) is str and value in choices:
        return ""  # as for nearly every value
    is_allowed = value is not None and any(_is_choice(value, choice) for choice in choices)
    if is_allowed or not choices:
        return ""
    shown = [quote(choice) for choice in choices[:_CHOICES_SHOWN]]
    if hidden := len(choices) - len(shown):
        shown.append(f"{hidden} more")
    return f"is {quote(value)}, but must be {'one of ' if shown[1:] else ''}{listed(shown)}"


def _is_choice(value: Any, choice: Any) -> bool:
    """The server casts a value to the type of each choice, which cuts off a fraction."""
    is_cast = type(choice) is int and is_number(value)
    return same_value(int(value) if is_cast else value, choice)


def _minimum(value: float, bound: float, node: Schema) -> str:
    least = _bound_for(value, bound)
    if is_on(node, "exclusiveMinimum"):
        return "" if value > least else f"is {value}, but must be more than {bound}"
    return "" if value >= least else f"is {value}, but must be at least {bound}"


def _maximum(value: float, bound: float, node: Schema) -> str:
    most = _bound_for(value, bound)
    if most == INT64.start and bound > 0:
        return f"is {value}, and the server rejects every integer: maximum {bound} overflows"
    if is_on(node, "exclusiveMaximum"):
        return "" if value < most else f"is {value}, but must be less than {bound}"
    return "" if value <= most else f"is {value}, but must be at most {bound}"


def _multiple(value: float, factor: float, node: Schema) -> str:
    step = _bound_for(value, factor)
    if step <= 0:
        return f"is {value}, and the server rejects it under multipleOf {factor}"
    remainder = value % step
    tolerance = 0 if isinstance(value, int) else abs(value) * 1e-9
    is_multiple = min(remainder, step - remainder) <= tolerance
    return "" if is_multiple else f"is {value}, but must be a multiple of {factor}"


def _pattern(text: str, pattern: str, node: Schema) -> str:
    if pattern_rejects(pattern, text):
        return f"is {quote(text)}, but must match {quote(pattern)}"
    return ""


def _format(text: str, name: str, node: Schema) -> str:
    if format_rejects(name, text):
        return f"is {quote(text)}, but must have the format {name}"
    return ""


def _fewest(unit: str) -> Callable[[Any, int, Schema], str]:
    return lambda value, limit, _: (
        f"has too few {unit}: {len(value)}, with a minimum of {limit}" if len(value) < limit else ""
    )


def _most(unit: str) -> Callable[[Any, int, Schema], str]:
    return lambda value, limit, _: (
        f"has too many {unit}: {len(value)}, with a limit of {limit}" if len(value) > limit else ""
    )


# For each keyword: the type of the values it applies to, the type of its argument, and its test.
_CONSTRAINTS: dict[str, tuple[str, str, Callable[[Any, Any, Schema], str]]] = {
    "minimum": ("number", "number", _minimum),
    "maximum": ("number", "number", _maximum),
    "multipleOf": ("number", "number", _multiple),
    "pattern": ("string", "string", _pattern),
    "format": ("string", "string", _format),
    "minLength": ("string", "integer", _fewest("characters")),
    "maxLength": ("string", "integer", _most("characters")),
    "minItems": ("array", "integer", _fewest("items")),
    "maxItems": ("array", "integer", _most("items")),
    "minProperties": ("object", "integer", _fewest("fields")),
    "maxProperties": ("object", "integer", _most("fields")),
}
