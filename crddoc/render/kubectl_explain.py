"""A schema node in the layout of `kubectl explain`, to the byte."""

import re
from collections.abc import Iterator
from typing import Any

from crddoc.readers.helm.masking import render_literals
from crddoc.readers.yaml import as_list, as_mapping
from crddoc.regexes import lazy_regex
from crddoc.schema.keywords import fields_of
from crddoc.schema.server.published import TYPE_NAME
from crddoc.schema.walk import ELEMENTS, Schema

_WIDTH = 76
_VALUES_IN_A_LIST = 4
_SPACE_AND_WORD = lazy_regex(r"([^\S\xa0]*)([\S\xa0]*)")


def explained(field: str, node: Schema, is_recursive: bool) -> Iterator[str]:
    """The lines below the heading. `field` is empty for a whole kind."""
    if field:
        yield f"FIELD: {field} <{_type(node)}>"
        values = [f"    {_spelled(value)}" for value in as_list(node.get("enum"))]
        yield from ["ENUM:", *values, ""] if values else ["", ""]
    yield "DESCRIPTION:"
    texts = (part.get("description") for part in _parts(node))
    yield from wrapped("".join(f"{text}\n" for text in texts if text) or "<empty>")
    if fields := list(_fields(node, "  ", is_recursive)):
        yield from ("FIELDS:", *fields)
    yield ""


def _parts(node: Schema) -> Iterator[Schema]:
    """A node, with the schemas that it combines and those of the values that it holds."""
    yield node
    for part in (*as_list(node.get("allOf")), *map(node.get, ELEMENTS)):
        if isinstance(part, dict):
            yield from _parts(part)


def _fields(node: Schema, indent: str, is_recursive: bool) -> Iterator[str]:
    for part in _parts(node):
        for name in sorted(fields_of(part)):
            field = as_mapping(fields_of(part)[name])
            is_required = name in as_list(part.get("required"))
            yield f"{indent}{name}\t<{_type(field)}>{' -required-' * is_required}"
            if values := as_list(field.get("enum")):
                shown = ", ".join(map(_spelled, values[:_VALUES_IN_A_LIST]))
                yield f"{indent}enum: {shown}{', ....' * bool(values[_VALUES_IN_A_LIST:])}"
            if is_recursive:
                yield from _fields(field, indent + "  ", is_recursive)
            else:
                yield from (*wrapped(str(field.get("description") or "<no description>")), "")


def _type(node: Schema) -> str:
    for keyword, prefix in (("items", "[]"), ("additionalProperties", "map[string]")):
        if isinstance(element := node.get(keyword), dict):
            return prefix + _type(element)
    members = as_list(node.get("allOf"))
    if len(members) == 1 and not fields_of(node):
        return _type(as_mapping(members[0]))
    name = node.get(TYPE_NAME) or node.get("type")
    return "Object" if name in (None, "", "object") else str(name)


def _spelled(value: Any) -> str:
    if value is None:
        return "<no value>"
    return _as_go_prints(value) or '""'


def _as_go_prints(value: Any) -> str:
    if isinstance(value, dict):
        return f"map[{' '.join(f'{key}:{_as_go_prints(value[key])}' for key in sorted(value))}]"
    if isinstance(value, list):
        return f"[{' '.join(map(_as_go_prints, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float) and 1e6 <= abs(value) < 1e300:
        return re.sub(r"\.?0*e", "e", f"{value:.14e}")
    return "<nil>" if value is None else str(value)


def wrapped(text: str) -> Iterator[str]:
    for line in render_literals(text).split("\n"):
        yield from (f"    {part}" for part in _broken(line))


def _broken(text: str) -> Iterator[str]:
    """Unlike textwrap, kubectl keeps tabs, and spaces at the end of a line that has room."""
    line = ""
    for space, word in _SPACE_AND_WORD.findall(text):
        if len(line + space + word[: _WIDTH - 1]) <= _WIDTH:
            line += space + word
        elif word:
            yield line
            line = word
    yield line
