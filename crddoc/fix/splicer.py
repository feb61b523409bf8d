"""Finds the least change of a document's text that makes it hold other data."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from crddoc.fix.notation import Addition, Entry, Notation
from crddoc.fix.order import KeyOrder
from crddoc.fix.splice import Splice
from crddoc.readers.helm.masking import PLACEHOLDER, render_literals
from crddoc.schema.compare import ABSENT, same_value
from crddoc.schema.strip import canonical


class _Pairing(NamedTuple):
    """How a collection changes, by the indices of its entries. Those not kept are removed."""

    kept: dict[int, Any]  # the value that each is to have
    added: list[tuple[int, Addition]]  # with the entry that each goes before


class Splicer:
    def __init__(self, order: KeyOrder) -> None:
        self._order = order

    def change(self, notation: Notation, entry: Entry, old: Any, new: Any) -> Iterator[Splice]:
        """What gives an entry a new value. Only the parts that differ are looked at."""
        if holds(old, new):
            return
        are_mappings = isinstance(old, dict) and isinstance(new, dict)
        are_lists = isinstance(old, list) and isinstance(new, list)
        inner, entries = notation.inside(entry) if are_mappings or are_lists else (notation, [])
        if entries and are_mappings:
            pairing = self._pair_keys(entry, entries, old, new)
        else:
            pairing = _pair_items(old, new) if entries else _Pairing({}, [])
        if not pairing.kept:
            yield notation.replace(entry, new)
            return
        first_kept = min(pairing.kept)
        for index, child in enumerate(entries):
            if index not in pairing.kept:
                yield inner.remove(entries, index, first_kept)
            elif pairing.kept[index] is not ABSENT:
                yield from self.change(inner, child, old[child.key], pairing.kept[index])
        for index, addition in pairing.added:
            yield inner.insert(entry, entries, index, first_kept, addition)

    def _pair_keys(
        self, holder: Entry, entries: list[Entry], old: dict[str, Any], new: dict[str, Any]
    ) -> _Pairing:
        # Of a key that is written twice, the last counts. The other, and `<<`, stay as they are.
        written = {entry.key: index for index, entry in enumerate(entries)}
        kept = {
            index: ABSENT
            for index, entry in enumerate(entries)
            if entry.key in new or entry.key not in old
        }
        kept |= {written[key]: value for key, value in new.items() if key in written}
        lacking = [
            key
            for key, value in new.items()
            if key not in written and not same_value(old.get(key, ABSENT), value)
        ]
        if not lacking:
            return _Pairing(kept, [])
        ranks = {key: rank for rank, key in enumerate(self._order.arrange(holder.key, new))}

        def place_of(key: str) -> int:
            later = (i for i in kept if ranks.get(str(entries[i].key), -1) > ranks[key])
            return next(later, len(entries))

        lacking.sort(key=ranks.__getitem__)
        return _Pairing(kept, [(place_of(key), Addition(key, new[key])) for key in lacking])


def holds(written: Any, wanted: Any) -> bool:
    """Whether what a document has is the wanted value, once Helm has rendered it."""
    if same_value(written, wanted):
        return True
    if isinstance(written, dict) and isinstance(wanted, dict):
        same_keys = written.keys() == wanted.keys()
        return same_keys and all(holds(value, wanted[key]) for key, value in written.items())
    if isinstance(written, list) and isinstance(wanted, list):
        return len(written) == len(wanted) and all(map(holds, written, wanted))
    if isinstance(written, str):
        return PLACEHOLDER in written or render_literals(written) == wanted
    return False


def _pair_items(old: list[Any], new: list[Any]) -> _Pairing:
    """Items are matched by name or value. What is left between matches is paired in order."""
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(None, list(map(_label, old)), list(map(_label, new)), autojunk=False)
    pairing = _Pairing({}, [])
    for _, first, end, new_first, new_end in matcher.get_opcodes():
        items = new[new_first:new_end]
        pairing.kept.update(zip(range(first, end), items, strict=False))
        pairing.added.extend((end, Addition(end, item)) for item in items[end - first :])
    return pairing


def _label(item: Any) -> str:
    is_named = isinstance(item, dict) and "name" in item
    return canonical(item["name"] if is_named else item)
