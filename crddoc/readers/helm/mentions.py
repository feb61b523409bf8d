"""What the text of an action refers to. Searching for it is far quicker than parsing."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from crddoc.regexes import lazy_regex

ValuePath = tuple[str, ...]  # `.Values.image.tag` is ("image", "tag")

_VALUE = r"\.Values\b((?:\.\w++)*+)"
_REFERENCE = lazy_regex(
    rf'{_VALUE}|\b(?:include|template)\s++"([^"]*+)"|\.Files\.(?:Get|Lines)\w*+\s++"([^"]*+)"'
)
_VALUE_AND_DEFAULT = lazy_regex(
    rf"(\b(?:default|required) [^\s()|]++ \$?)?{_VALUE}(\s*+\|\s*+(?:default|required)\b)?"
)


class Reference(NamedTuple):
    kind: Literal["value", "helper", "file"]
    name: str  # `.Values.a.b`, the name of a `define`, or a path within the chart


def references(text: str) -> Iterator[Reference]:
    for match in _REFERENCE.finditer(text):
        keys, helper, file = match.groups()
        if keys is not None:
            yield Reference("value", match[0])
        elif helper is not None:
            yield Reference("helper", helper)
        else:
            yield Reference("file", file)


def value_path(operand: str) -> ValuePath | None:
    """The path of an operand such as `$.Values.a.b`, or None if it is no value."""
    _, found, keys = operand.partition(".Values")
    return _path(keys) if found else None


@lru_cache(maxsize=8192)
def undefaulted_values(expression: str) -> list[ValuePath]:
    """The values that do not go straight to `default` or `required`."""
    mentions = _VALUE_AND_DEFAULT.findall(expression)
    return [_path(keys) for before, keys, after in mentions if not (before or after)]


def _path(keys: str) -> ValuePath:
    return tuple(keys.split(".")[1:])
