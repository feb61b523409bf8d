"""Finds the descriptions that differ at places that both sides have."""

import operator
from collections.abc import Iterator
from typing import Any

from crddoc.diff.result import Change, Kind
from crddoc.readers.yaml import Keys
from crddoc.schema.compare import ABSENT, FIELD, differences, same_value
from crddoc.schema.strip import strip_schema
from crddoc.schema.walk import Schema


def schema_wording(old: Schema, new: Schema) -> Iterator[Change]:
    """Changes with keys that count from the schema's root."""
    for difference in differences(old, new, operator.eq):
        keys, keyword, before, after, _, _ = difference
        if keyword == FIELD:
            continue
        sides = [{} if value is ABSENT else {keyword: value} for value in (before, after)]
        # What stripping evens out is wording, be it here or under a keyword such as `anyOf`.
        if same_value(*map(strip_schema, sides)):
            for change in _within(sides[0], sides[1], keys):
                yield change._replace(path=difference.path)


def _within(old: Any, new: Any, keys: Keys) -> Iterator[Change]:
    if isinstance(old, list) and isinstance(new, list):
        for index, (before, after) in enumerate(zip(old, new, strict=False)):
            yield from _within(before, after, (*keys, index))
    elif isinstance(old, dict) and isinstance(new, dict):
        yield from own_wording(old, new, keys)
        for key in sorted(old.keys() & new.keys()):
            yield from _within(old[key], new[key], (*keys, key))


def own_wording(old: dict[str, Any], new: dict[str, Any], keys: Keys) -> Iterator[Change]:
    """The change, if any, to the description of one node or printer column."""
    before, after = _text(old), _text(new)
    if before != after:
        kind: Kind = "description-edited"
        if not (before.strip() and after.strip()):
            kind = "description-lost" if before.strip() else "description-added"
        message = f"the description was {kind.removeprefix('description-')}"
        texts = before or ABSENT, after or ABSENT
        yield Change(kind, "descriptions-only", message, *texts, keys=(*keys, "description"))


def _text(node: dict[str, Any]) -> str:
    value = node.get("description")
    return "" if value is None or isinstance(value, (dict, list)) else str(value)
