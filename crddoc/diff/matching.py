"""Matches up the items of two lists, and the keys of two mappings."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from crddoc.readers.yaml import as_list, dig
from crddoc.schema.compare import ABSENT, same_value
from crddoc.schema.strip import canonical

T = TypeVar("T")
K = TypeVar("K")

Occurrence = tuple[str, int]  # a name, and how often it came before


def are(kind: type | tuple[type, ...], *values: Any) -> bool:
    """Whether each value is absent or exactly of a type, so that `true` is not a number."""
    kinds = kind if isinstance(kind, tuple) else (kind,)
    return all(value is ABSENT or type(value) in kinds for value in values)


def only_in(first: Any, second: Any) -> list[Any]:
    """The items of one list that another lacks."""
    known = set(map(canonical, as_list(second)))
    return [item for item in as_list(first) if canonical(item) not in known]


def changed_keys(
    old: dict[str, Any], new: dict[str, Any], but: Iterable[str] = ()
) -> Iterator[tuple[str, Any, Any]]:
    """Each key whose value differs, with the old and the new value."""
    for key in sorted((old | new).keys() - set(but)):
        before, after = old.get(key, ABSENT), new.get(key, ABSENT)
        if not same_value(before, after):
            yield key, before, after


def keyed(items: Iterable[T], identity: Callable[[T], K]) -> dict[tuple[K, int], T]:
    """Items by their identity and how often it came before, so that a repeat hides nothing."""
    seen: Counter[K] = Counter()
    found = {}
    for item in items:
        key = identity(item)
        found[key, seen[key]] = item
        seen[key] += 1
    return found


def take_pairs(old: list[T], new: list[T], identity: Callable[[T], object]) -> list[tuple[T, T]]:
    """Remove from both lists, and return, the items whose identities agree."""
    before, after = keyed(old, identity), keyed(new, identity)
    old[:] = [item for name, item in before.items() if name not in after]
    new[:] = [item for name, item in after.items() if name not in before]
    return [(before[name], item) for name, item in after.items() if name in before]


def by_name(items: Any) -> dict[Occurrence, int]:
    """The index of each item of a list of named mappings."""
    return keyed(range(len(as_list(items))), lambda index: str(dig(items, index, "name")))


def in_other_order(old: dict[Occurrence, Any], new: dict[Occurrence, Any]) -> bool:
    return [name for name in old if name in new] != [name for name in new if name in old]
