"""Finds the descriptions that differ at places that both sides have."""

import operator
from collections.abc import Iterator
from typing import Any

from crddoc.diff.judges.serving import in_entry
from crddoc.diff.judges.versions import in_schema, versions_by_name
from crddoc.diff.matching import by_name
from crddoc.diff.result import Change, Kind
from crddoc.readers.crd.model import Version
from crddoc.readers.yaml import Keys, as_list, as_mapping
from crddoc.schema.compare import ABSENT, FIELD, differences, same_value
from crddoc.schema.server.definition import COLUMNS
from crddoc.schema.strip import strip_schema
from crddoc.schema.walk import Schema


def wording_changes(old: dict[str, Any], new: dict[str, Any]) -> Iterator[Change]:
    """The changed descriptions of two whole CRDs."""
    earlier = versions_by_name(old)
    for name, now in versions_by_name(new).items():
        if was := earlier.get(name):
            yield from _column_wording(was, now)
            changes = _schema_wording(was.schema or {}, now.schema or {})
            yield from (in_schema(now, change) for change in changes)


def _column_wording(was: Version, now: Version) -> Iterator[Change]:
    before, after = (as_list(version.entry.get(COLUMNS)) for version in (was, now))
    known = by_name(before)
    for name, index in by_name(after).items():
        if name in known:
            columns = as_mapping(before[known[name]]), as_mapping(after[index])
            for change in _own_wording(*columns, (index,)):
                yield in_entry(now, change, COLUMNS, name[0])


def _schema_wording(old: Schema, new: Schema) -> Iterator[Change]:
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
        yield from _own_wording(old, new, keys)
        for key in sorted(old.keys() & new.keys()):
            yield from _within(old[key], new[key], (*keys, key))


def _own_wording(old: dict[str, Any], new: dict[str, Any], keys: Keys) -> Iterator[Change]:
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
