"""Applies edits to a document's data."""

from collections.abc import Sequence
from typing import Any

from crddoc.edits import DataEdit, InsertItem, SetValue
from crddoc.schema.compare import ABSENT

# Nouns, by the key that holds what an edit changes, and by its own key.
_MEMBERS: dict[str | int, str] = {"properties": "field", "versions": "version"}
_KEYWORDS: dict[str | int, str] = {"description": "description", "properties": "field"}


def edited(data: Any, edits: Sequence[DataEdit], depth: int = 0) -> Any:
    """A changed copy, which shares all that is untouched. `depth` keys lead to `data`."""
    below: dict[Any, list[DataEdit]] = {}
    for edit in edits:
        if len(edit.keys) == depth:
            return edit.value if isinstance(edit, SetValue) else ABSENT
        below.setdefault(edit.keys[depth], []).append(edit)
    if isinstance(data, list):
        return _edited_list(data, below, depth + 1)
    mapping = dict(data) if isinstance(data, dict) else {}
    for key, nested in below.items():
        mapping[key] = edited(mapping.get(key), nested, depth + 1)
    return {key: value for key, value in mapping.items() if value is not ABSENT}


def _edited_list(items: list[Any], below: dict[Any, list[DataEdit]], depth: int) -> list[Any]:
    result = []
    for index, item in enumerate([*items, ABSENT]):
        nested = []
        for edit in below.get(index, ()):
            if isinstance(edit, InsertItem) and len(edit.keys) == depth:
                result.append(edit.value)
            else:
                nested.append(edit)
        result.append(edited(item, nested, depth) if nested else item)
    return [item for item in result if item is not ABSENT]


def noun_of(edit: DataEdit) -> str:
    """What a reader would call the thing that an edit changes."""
    holder, key = ("", "", *edit.keys)[-2:]
    if edit.keys == ("items", key):  # of a List
        return "CRD"
    if holder in _MEMBERS:
        return _MEMBERS[holder]
    return _KEYWORDS.get(key, "value")
