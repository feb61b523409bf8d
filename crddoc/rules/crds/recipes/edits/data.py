"""Changes plain data at a path of keys. The data given is shared, so it is copied on the way."""

from collections.abc import Iterable
from typing import Any

from crddoc.readers.yaml import Keys
from crddoc.rules.crds.recipes.model import UnreadableEditError


def with_value(data: Any, keys: Keys, value: Any) -> Any:
    """The data with a value at some keys. Mappings on the way there are made."""
    if not keys:
        return value
    key, rest = keys[0], keys[1:]
    if isinstance(key, str) and isinstance(data, dict | None):
        mapping = data or {}
        return {**mapping, key: with_value(mapping.get(key), rest, value)}
    items = [] if data is None else data
    if isinstance(key, int) and isinstance(items, list) and 0 <= key <= len(items):
        old = items[key] if key < len(items) else None
        return [*items[:key], with_value(old, rest, value), *items[key + 1 :]]
    raise UnreadableEditError("it sets a value where the CRD has another shape")


def without(data: Any, paths: Iterable[Keys]) -> Any:
    """The data without the values at some paths. Those that it lacks are passed over."""
    below: dict[str | int, list[Keys]] = {}
    for keys in filter(None, paths):
        below.setdefault(keys[0], []).append(keys[1:])
    if not below or not isinstance(data, dict | list):
        return data
    entries = data.items() if isinstance(data, dict) else enumerate(data)
    kept = {
        key: without(value, below[key]) if key in below else value
        for key, value in entries
        if () not in below.get(key, ())
    }
    return kept if isinstance(data, dict) else list(kept.values())


def merged(data: Any, patch: Any) -> Any:
    """A merge patch: mappings merge, null deletes, and anything else replaces."""
    if not isinstance(patch, dict):
        return patch
    mapping = data if isinstance(data, dict) else {}
    changed = {key: merged(mapping.get(key), value) for key, value in patch.items()}
    return {
        key: value for key, value in (mapping | changed).items() if patch.get(key, True) is not None
    }
