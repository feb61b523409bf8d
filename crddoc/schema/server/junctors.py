"""Why the API server refuses what stands under `allOf`, `anyOf`, `oneOf` or `not`.

These may only constrain values. The structure has to be stated outside them.
"""

from collections.abc import Iterator
from typing import Any

from crddoc.readers.yaml import Keys, as_list, as_mapping, dig, key_path
from crddoc.schema.keywords import (
    EMBEDDED,
    INT_OR_STRING,
    JUNCTORS,
    LIST_KEYS,
    LIST_TYPE,
    MAP_TYPE,
    PRESERVE_UNKNOWN,
    RULES,
)
from crddoc.schema.server.refusal import Refusal
from crddoc.schema.server.spelling import keyword_refusal
from crddoc.schema.server.stored import is_omitted, without_omitted
from crddoc.schema.walk import Schema, subschemas

_STRUCTURAL = (
    *("type", "description", "title", "default", "nullable", "additionalProperties"),
    *(PRESERVE_UNKNOWN, EMBEDDED, INT_OR_STRING, LIST_TYPE, LIST_KEYS, MAP_TYPE, RULES),
)
_INT_OR_STRING = [{"type": "integer"}, {"type": "string"}]  # the exception, in this order only


def junctor_refusals(node: Schema, is_root: bool) -> Iterator[Refusal]:
    for keys, member in _members(node):
        # Only at the root does the server make sure that the fields are stated outside too.
        yield from _nested(member, keys, node, node if is_root else None)


def _members(node: Schema) -> Iterator[tuple[Keys, Schema]]:
    for keyword in JUNCTORS:
        if isinstance(value := node.get(keyword), dict):
            yield (keyword,), value
        for index, member in enumerate(as_list(value)):
            yield (keyword, index), as_mapping(member)


def _nested(member: Schema, keys: Keys, top: Schema, outer: Schema | None) -> Iterator[Refusal]:
    """`keys` lead from `top` to the member. `outer` states the structure that it constrains."""
    if _spells_int_or_string(top, keys):
        return
    for keyword, value in member.items():
        if refusal := _keyword_refusal(keyword, value, keys):
            yield refusal.below(*keys)
    for step, below in _members(member):
        yield from _nested(below, keys + step, top, outer)
    for step, below in subschemas(member):
        stated = dig(outer, *step)
        if step[-1] == "metadata":
            yield Refusal(keys + step, f"metadata cannot be constrained under {keys[0]}")
        elif outer is not None and stated is None:
            yield Refusal(keys + step, f"{key_path(keys + step)[1:]} is not stated outside too")
        yield from _nested(below, keys + step, top, stated)


def _spells_int_or_string(top: Schema, keys: Keys) -> bool:
    is_allowed_here = keys[:-1] in (("anyOf",), ("allOf", 0, "anyOf"))
    return is_allowed_here and without_omitted(dig(top, *keys[:-1])) == _INT_OR_STRING


def _keyword_refusal(keyword: str, value: Any, keys: Keys) -> Refusal | None:
    if is_omitted(keyword, value) or (keyword, value) == ("additionalProperties", False):
        return None
    if keyword not in _STRUCTURAL:
        return keyword_refusal(keyword, value)
    exception = ", except for integer and then string" if keyword == "type" else ""
    return Refusal((keyword,), f"{keyword} is not allowed under {keys[0]}{exception}")
