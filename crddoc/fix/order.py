"""The order in which a document writes its keys."""

from collections import Counter, deque
from functools import cached_property, cmp_to_key
from itertools import combinations
from typing import Any

from crddoc.controllergen.goyaml import key_order
from crddoc.fix.notation import Key

_FIELDS = "properties"  # its keys are names that an author chose, not keywords
_SAMPLE = 400  # mappings
_MOST_KEYWORDS = 20  # a mapping with more holds data, and has too many pairs to count


class KeyOrder:
    """The generator's order, except where a document shows that it has another."""

    def __init__(self, data: Any, is_json: bool = False) -> None:
        self._data = data
        # JSON encoders sort by code point, and go-yaml puts x9 before x10.
        self._rank: Any = str if is_json else key_order

    def arrange(self, holder: Key, mapping: dict[str, Any]) -> list[str]:
        """The keys of the mapping under `holder`, as the document would write them."""
        if holder != _FIELDS:
            return sorted(sorted(mapping, key=self._rank), key=cmp_to_key(self._precedence))
        return sorted(mapping, key=self._rank) if self._sorts_fields else list(mapping)

    def children(self, holder: Key, value: dict[str, Any] | list[Any]) -> list[tuple[Key, Any]]:
        if isinstance(value, list):
            return list(enumerate(value))
        return [(key, value[key]) for key in self.arrange(holder, value)]

    def _precedence(self, first: str, second: str) -> int:
        return self._votes[second, first] - self._votes[first, second]

    @cached_property
    def _votes(self) -> Counter[tuple[str, str]]:
        """How often one keyword stands before another."""
        keywords = (mapping for holder, mapping in self._mappings if holder != _FIELDS)
        small = (keys for keys in keywords if len(keys) < _MOST_KEYWORDS)
        return Counter(pair for keys in small for pair in combinations(keys, 2))

    @cached_property
    def _sorts_fields(self) -> bool:
        """Whether at least two in three blocks of fields are sorted by name."""
        names = [list(mapping) for holder, mapping in self._mappings if holder == _FIELDS]
        unsorted = [
            keys for keys in names if keys not in (sorted(keys), sorted(keys, key=key_order))
        ]
        return len(unsorted) * 3 <= len(names)

    @cached_property
    def _mappings(self) -> list[tuple[Key, dict[str, Any]]]:
        """The mappings nearest the top, each with the key that holds it."""
        found: list[tuple[Key, dict[str, Any]]] = []
        pending: deque[tuple[Key, Any]] = deque([("", self._data)])
        while pending and len(found) < _SAMPLE:
            holder, value = pending.popleft()
            if isinstance(value, dict):
                found.append((holder, value))
                pending.extend(value.items())
            elif isinstance(value, list):
                pending.extend(enumerate(value))
        return found
