"""Finds the least change of a document's text that makes it hold other data."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from crddoc.fix.notation import Addition, Entry, Notation
from crddoc.fix.order import KeyOrder
from crddoc.fix.splice import Splice
from crddoc.readers.helm.masking import PLACEHOLDER, render_literals
from crddoc.schema.compare import ABSENT, same_value
from crddoc.schema.strip import canonical


class _Pairing(NamedTuple):
    """How a collection changes, by the indices of its entries. Those not kept are removed."""

    kept: dict[int, tuple[Any, Any]]  # the value that each has, and the one that it is to have
    added: list[tuple[int, Addition]]  # with the entry that each goes before


class Splicer:
    """Walks the old and the new data together, and asks a notation for each change."""

    def __init__(self, order: KeyOrder) -> None:
        self._order = order

    def change(self, notation: Notation, entry: Entry, old: Any, new: Any) -> Iterator[Splice]:
        """What gives an entry a new value. Only the parts that differ are looked at."""
        if holds(old, new):
            return
        inner, entries = notation.inside(entry) if _are_alike(old, new) else (notation, [])
        kept, added = self._pair(entry, entries, old, new)
        if not kept:
            yield notation.replace(entry, new)
            return
        first_kept = min(kept)
        for index, child in enumerate(entries):
            if index in kept:
                yield from self.change(inner, child, *kept[index])
            else:
                yield inner.remove(entries, index, first_kept)
        for index, addition in added:
            yield inner.insert(entry, entries, index, first_kept, addition)

    def _pair(self, holder: Entry, entries: list[Entry], old: Any, new: Any) -> _Pairing:
        if not entries:
            return _Pairing({}, [])
        if isinstance(new, list):
            return _pair_items(old, new)
        keys = [str(entry.key) for entry in entries]
        kept = _kept_keys(keys, old, new)
        # A key that `<<` brings in needs writing only if its value changes.
        lacking = {key for key in new.keys() - keys if not holds(old.get(key, ABSENT), new[key])}
        order = self._order.arrange(holder.key, new) if lacking else []
        return _Pairing(kept, list(_placed(lacking, keys, order, new)))


def _are_alike(old: Any, new: Any) -> bool:
    return any(isinstance(old, kind) and isinstance(new, kind) for kind in (dict, list))


def _kept_keys(
    keys: list[str], old: dict[str, Any], new: dict[str, Any]
) -> dict[int, tuple[Any, Any]]:
    """Of a key that is written twice, the last counts. The other, and `<<`, stay as they are."""
    removed = old.keys() - new.keys()
    counting = {key: index for index, key in enumerate(keys) if key in new}
    untouched = {index: (None, None) for index, key in enumerate(keys) if key not in removed}
    return untouched | {index: (old.get(key, ABSENT), new[key]) for key, index in counting.items()}


def _placed(
    lacking: set[str], keys: list[str], order: list[str], new: dict[str, Any]
) -> Iterator[tuple[int, Addition]]:
    """Each new key goes before the first of those there that comes later in the order."""
    ranks = {key: rank for rank, key in enumerate(order)}
    for key in sorted(lacking, key=ranks.__getitem__):
        later = (index for index, other in enumerate(keys) if ranks.get(other, -1) > ranks[key])
        yield next(later, len(keys)), Addition(key, new[key])


def holds(written: Any, wanted: Any) -> bool:
    """Whether what a document has is the wanted value, once Helm has rendered it."""
    if same_value(written, wanted):
        return True
    if isinstance(written, str):
        return PLACEHOLDER in written or render_literals(written) == wanted
    if not _are_alike(written, wanted) or len(written) != len(wanted):
        return False
    if isinstance(written, list):
        return all(map(holds, written, wanted))
    return all(holds(value, wanted.get(key, ABSENT)) for key, value in written.items())


def _pair_items(old: list[Any], new: list[Any]) -> _Pairing:
    """Items are matched by name or value. What is left between matches is paired in order."""
    matcher = SequenceMatcher(None, list(map(_label, old)), list(map(_label, new)), autojunk=False)
    pairing = _Pairing({}, [])
    for _, first, end, new_first, new_end in matcher.get_opcodes():
        items = new[new_first:new_end]
        pairing.kept.update(enumerate(zip(old[first:end], items, strict=False), first))
        pairing.added.extend((end, Addition(end, item)) for item in items[end - first :])
    return pairing


def _label(item: Any) -> str:
    is_named = isinstance(item, dict) and "name" in item
    return canonical(item["name"] if is_named else item)
