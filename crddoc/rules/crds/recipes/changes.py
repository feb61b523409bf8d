"""What an edit changed in the expected CRD, and whether the committed file shows the same."""

import re
from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from crddoc import limits
from crddoc.controllergen.nodes import NO_DOUBTS, Node, make_node
from crddoc.readers.build.text import UNKNOWN_PART, is_known, is_wholly_unknown
from crddoc.readers.crd.model import versions
from crddoc.readers.helm.masking import PLACEHOLDER
from crddoc.readers.yaml import Keys, dig
from crddoc.rules.crds.recipes.edits.data import with_value
from crddoc.rules.crds.recipes.model import UnreadableEditError
from crddoc.schema.compare import ABSENT, same_value
from crddoc.schema.walk import ELEMENTS

# The committed file lacks the place's surroundings too, as when a field is new in the Go.
_NO_EVIDENCE: Final = object()


class EditedPlace(NamedTuple):
    keys: Keys
    old: Any
    new: Any
    committed: Any


def carry_over(old: Any, new: Any, committed: Any) -> tuple[Any, list[EditedPlace]]:
    """The new data, made of the old nodes, and the places where the two differ."""
    carrier = _Carrier()
    carried = carrier.carry((), old, new, committed)
    return _with_nodes_for_new_versions(carried, old), carrier.places


def _with_nodes_for_new_versions(crd: Any, old: Any) -> Any:
    """A version that an edit adds has no Go, so its schema counts as that of the kind."""
    roots = [one.schema for one in versions(old) if isinstance(one.schema, Node)]
    for version in versions(crd):
        if version.schema is not None and not isinstance(version.schema, Node):
            like = make_node({}, roots[-1].origins if roots else ())
            crd = with_value(crd, version.schema_keys, _as_node(version.schema, like))
    return crd


def is_borne_out(places: Sequence[EditedPlace], final: Any) -> bool:
    """Whether the file shows an edit. `final` is the CRD after all the edits.

    Places where the Go has changed since say nothing. An edit that most places show is real, and
    the rest are then reported as drift, so no file passes unless it shows the edit everywhere.
    """
    verdicts = [_shows(place, final) for place in places]
    return False not in verdicts or verdicts.count(True) > verdicts.count(False)


def _shows(place: EditedPlace, final: Any) -> bool | None:
    keys, old, new, committed = place
    if committed is _NO_EVIDENCE:
        return None
    after_all_edits = _child(dig(final, *keys[:-1]), keys[-1])
    if same_value(committed, new) or same_value(committed, after_all_edits):
        return True
    if ABSENT in (old, new):  # the edit adds or removes it, so being there or not is what counts
        return (committed is ABSENT) == (new is ABSENT)
    return False if same_value(committed, old) else None


class _Carrier:
    """Walks the data before and after an edit, with the committed file beside them."""

    def __init__(self) -> None:
        self.places: list[EditedPlace] = []
        self._filled_values = 0

    def carry(self, keys: Keys, old: Any, new: Any, committed: Any) -> Any:
        if same_value(old, new):
            return old
        if isinstance(old, dict) and isinstance(new, dict):
            return self._mapping(keys, old, new, committed)
        if _by_name(old) and _by_name(new):
            return self._named_items(keys, old, new, committed)
        new = self._filled(new, committed)
        self.places.append(EditedPlace(keys, old, new, committed))
        return new

    def _mapping(self, keys: Keys, old: dict[str, Any], new: dict[str, Any], committed: Any) -> Any:
        carried = {
            key: self.carry(
                (*keys, key), _child(old, key), _child(new, key), _child(committed, key)
            )
            for key in old | new
        }
        kept = {key: value for key, value in carried.items() if value is not ABSENT}
        return _as_node(kept, old) if isinstance(old, Node) else kept

    def _named_items(self, keys: Keys, old: list[Any], new: list[Any], committed: Any) -> Any:
        """Versions and columns are told apart by name, wherever they stand."""
        before, after = _by_name(old), _by_name(new)
        theirs = _by_name(committed) or _NO_EVIDENCE
        carried = [
            self.carry(
                (*keys, index), _child(before, name), _child(after, name), _child(theirs, name)
            )
            for index, name in enumerate({**after, **before})
        ]
        return [item for item in carried if item is not ABSENT]

    def _filled(self, value: Any, committed: Any) -> Any:
        """A value whose unknown parts are taken from the committed file, where they fit it."""
        self._filled_values += 1
        if self._filled_values > limits.SCHEMA_NODES:
            raise UnreadableEditError("its result is too large")
        if isinstance(value, dict):
            return {key: self._filled(item, _child(committed, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [self._filled(item, _child(committed, n)) for n, item in enumerate(value)]
        is_there = committed is not ABSENT and committed is not _NO_EVIDENCE
        return committed if is_there and _may_be(value, committed) else value


def _may_be(value: Any, committed: Any) -> bool:
    if not isinstance(value, str) or (is_known(value) and PLACEHOLDER not in value):
        return False
    if is_wholly_unknown(value) or not value.strip(PLACEHOLDER):
        return True
    first, *middle, last = re.split(f"{PLACEHOLDER}+", UNKNOWN_PART.sub(PLACEHOLDER, value))
    text = str(committed)
    return text.startswith(first) and text.endswith(last) and all(part in text for part in middle)


def _child(holder: Any, key: str | int) -> Any:
    if isinstance(holder, dict):
        return holder.get(key, ABSENT)
    if isinstance(holder, list) and isinstance(key, int):
        return holder[key] if key < len(holder) else ABSENT
    return _NO_EVIDENCE


def _by_name(value: Any) -> dict[str, Any]:
    """A list's items by their names, or nothing if not each has one of its own."""
    items = value if isinstance(value, list) else []
    named = {item["name"]: item for item in items if isinstance(dig(item, "name"), str)}
    return named if len(named) == len(items) else {}


def _as_node(keywords: dict[str, Any], like: Node) -> Node:
    """A node of the Go that `like` comes from. Nodes that an edit added count as their parent's."""

    def child(schema: dict[str, Any]) -> Node:
        if isinstance(schema, Node):
            return schema
        reason = like.doubts.unknown
        doubts = NO_DOUBTS._replace(unknown_type=reason) if reason else NO_DOUBTS
        return _as_node(schema, make_node({}, like.origins, doubts))

    nodes = {key: child(keywords[key]) for key in ELEMENTS if isinstance(keywords.get(key), dict)}
    properties = {name: child(each) for name, each in keywords.get("properties", {}).items()}
    below = {**nodes, "properties": properties} if "properties" in keywords else nodes
    return make_node(keywords | below, like.origins, like.doubts, like.inlined)
