"""The operators and functions of jq and yq that only work on values."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any

from crddoc import limits
from crddoc.readers.build.text import UNKNOWN
from crddoc.rules.crds.recipes.edits.data import without
from crddoc.rules.crds.recipes.edits.patterns import TextPattern, replacement_parts
from crddoc.rules.crds.recipes.model import UnreadableEditError
from crddoc.schema.compare import same_value

# What jq's `type`, yq's `tag` and yq's `kind` call each type.
_TYPE_NAMES = (
    (bool, "boolean", "!!bool", "scalar"),
    (int, "number", "!!int", "scalar"),
    (float, "number", "!!float", "scalar"),
    (str, "string", "!!str", "scalar"),
    (list, "array", "!!seq", "seq"),
    (dict, "object", "!!map", "map"),
    (object, "null", "!!null", "scalar"),
)


def type_name(value: Any, function: str) -> str:
    names = next(names for python_type, *names in _TYPE_NAMES if isinstance(value, python_type))
    return str(names[("type", "tag", "kind").index(function)])


def is_true(value: Any) -> bool:
    return value is not None and value is not False


def to_entries(mapping: Any) -> list[dict[str, Any]]:
    return [{"key": key, "value": value} for key, value in dict(mapping).items()]


def from_entries(entries: Any) -> dict[str, Any]:
    return {str(entry["key"]): entry["value"] for entry in entries}


def _add(left: Any, right: Any) -> Any:
    if left is None or right is None:
        return right if left is None else left
    if isinstance(left, dict):
        return UNKNOWN if right == UNKNOWN else left | right
    if isinstance(left, list) and not isinstance(right, list):
        right = [right]
    total = left + right
    if isinstance(total, str | list) and len(total) > limits.EDIT_STEPS:
        raise UnreadableEditError("its result is too large")
    return total


def _subtract(left: Any, right: Any) -> Any:
    if left is None or isinstance(left, list):
        return left and [item for item in left if item not in right]
    return left - right


def _merge(left: Any, right: Any, settle: Callable[[Any, Any], Any]) -> Any:
    if not (isinstance(left, dict) and isinstance(right, dict)):
        return settle(left, right)
    return left | {
        key: _merge(left[key], new, settle) if key in left else new for key, new in right.items()
    }


def _multiply(settle: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """`*` merges mappings. `settle` chooses where both sides have a value."""

    def multiply(left: Any, right: Any) -> Any:
        if not isinstance(right, dict):
            raise UnreadableEditError("what it merges is not known")
        return _merge(left, right, settle)

    return multiply


def _equals(left: Any, right: Any) -> bool:
    if isinstance(left, str) and isinstance(right, str) and "*" in right:
        return fnmatchcase(left, right)  # as in yq
    return same_value(left, right)


def _contains(whole: Any, part: Any) -> bool:
    match whole, part:
        case str(), str():
            return part in whole
        case list(), list():
            return all(any(_contains(item, wanted) for item in whole) for wanted in part)
        case dict(), dict():
            return all(key in whole and _contains(whole[key], part[key]) for key in part)
    return same_value(whole, part)


def _substitute(text: Any, pattern: str, replacement: str) -> Any:
    """yq's `sub` and jq's `gsub`."""
    if not isinstance(text, str):
        return text
    parts = replacement_parts(replacement.replace("\\", "\\\\"), r"\$[0-9]|\$\{[0-9]\}")
    return TextPattern(pattern).replace(text, parts, everywhere=True)


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "==": _equals,
    "!=": lambda left, right: not _equals(left, right),
    "<": lambda left, right: left < right,
    ">": lambda left, right: left > right,
    "<=": lambda left, right: left <= right,
    ">=": lambda left, right: left >= right,
    "+": _add,
    "-": _subtract,
    "*": _multiply(lambda old, new: new),
    "*n": _multiply(lambda old, new: old),
    "*+": _multiply(lambda old, new: _add(old, new) if isinstance(old, list) else new),
    "//": lambda left, right: left if is_true(left) else right,
}
# By name and number of arguments. Each takes its input first.
FUNCTIONS: dict[tuple[str, int], Callable[..., Any]] = {
    ("not", 0): lambda value: not is_true(value),
    ("length", 0): lambda value: len(value) if isinstance(value, str | list | dict) else 0,
    ("keys", 0): lambda value: list(value) if isinstance(value, dict) else [],
    ("to_entries", 0): to_entries,
    ("from_entries", 0): from_entries,
    ("sort", 0): sorted,
    ("reverse", 0): lambda value: value[::-1],
    ("unique", 0): lambda value: [item for n, item in enumerate(value) if item not in value[:n]],
    ("any", 0): lambda value: any(map(is_true, value)),
    ("all", 0): lambda value: all(map(is_true, value)),
    ("has", 1): lambda value, key: isinstance(value, dict) and key in value,
    ("contains", 1): _contains,
    ("test", 1): lambda value, pattern: (
        isinstance(value, str) and TextPattern(pattern).is_in(value)
    ),
    ("startswith", 1): lambda value, start: isinstance(value, str) and value.startswith(start),
    ("endswith", 1): lambda value, end: isinstance(value, str) and value.endswith(end),
    ("join", 1): lambda value, joint: joint.join(map(str, value)),
    ("delpaths", 1): lambda value, paths: without(value, map(tuple, paths)),
    ("sub", 2): _substitute,
    ("gsub", 2): _substitute,
}
