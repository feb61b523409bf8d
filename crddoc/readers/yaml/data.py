"""Looks into loaded data, which may have any shape."""

from collections.abc import Iterable
from typing import Any

Keys = tuple[str | int, ...]


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def children(value: Any) -> Iterable[Any]:
    return value.values() if isinstance(value, dict) else as_list(value)


def dig(value: Any, *keys: str | int) -> Any:
    """The value under some keys and indices, or None if the data has another shape."""
    for key in keys:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
        else:
            return None
    return value


def existing_keys(value: Any, keys: Keys) -> Keys:
    """As many of the keys as lead somewhere."""
    for count, key in enumerate(keys):
        if key not in as_mapping(value) and key not in range(len(as_list(value))):
            return keys[:count]
        value = value[key]
    return keys


def key_path(keys: Keys) -> str:
    """Keys and indices as `.spec.versions[0]`."""
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)
