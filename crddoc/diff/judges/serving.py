"""Judges how one version is served: its flags, subresources and printer columns."""

from collections.abc import Iterator
from typing import Any

from crddoc.diff.judges.trail import Trail
from crddoc.diff.matching import are, by_name, changed_keys, in_other_order, only_in
from crddoc.diff.result import Change, Verdict, edited, no_effect, reordered, unrecognised
from crddoc.readers.crd.model import Version
from crddoc.readers.yaml import Keys, as_list, as_mapping, dig
from crddoc.schema.compare import ABSENT
from crddoc.schema.constraints import is_number
from crddoc.schema.keywords import field_schema
from crddoc.schema.server.definition import COLUMNS
from crddoc.schema.walk import Schema

_MOST_REPLICAS = 2**31 - 1


def in_entry(version: Version, change: Change, key: str = "", item: str = "") -> Change:
    """A change placed in a version's entry, at a key and perhaps a named item of that key."""
    path = f"spec.versions[{version.name}]{key and '.'}{key}{item and f'[{item}]'}"
    keys: Keys = (*version.keys, key, *change.keys) if key else version.keys
    return change._replace(version=version.name, path=path, keys=keys)


def entry_changes(was: Version, now: Version) -> Iterator[Change]:
    """The changes to a version's entry, apart from its schema."""
    for key, old, new in changed_keys(was.entry, now.entry, but=("schema",)):
        shape, judge = _JUDGES.get(key, ((), None))
        if judge and are(shape, old, new):
            yield from judge(was, now, key)
        else:
            yield in_entry(now, unrecognised(key, old, new), key)
    before, after = (as_mapping(side.entry.get("schema")) for side in (was, now))
    for key, old, new in changed_keys(before, after, but=("openAPIV3Schema",)):
        yield in_entry(now, unrecognised(key, old, new), "schema")


def _values(was: Version, now: Version, key: str) -> tuple[Any, Any]:
    return was.entry.get(key, ABSENT), now.entry.get(key, ABSENT)


# For a flag that is turned on or off: the change, and what then holds of the version.
_FLAGS = {
    ("deprecated", True): Change("deprecation-changed", "compatible", "is now deprecated"),
    ("deprecated", False): Change("deprecation-changed", "compatible", "is no longer deprecated"),
    ("served", True): Change("version-served", "compatible", "is now served"),
    ("served", False): Change(
        "version-unserved", "breaking", "is no longer served, so its clients fail"
    ),
}


def _flag(was: Version, now: Version, key: str) -> Iterator[Change]:
    """A change of `storage` is judged for all versions together."""
    old, new = _values(was, now, key)
    if old is not True and new is not True:
        yield in_entry(now, no_effect(key, old, new), key)
    elif change := _FLAGS.get((key, new is True)):
        message = f"version {now.name} {change.message}"
        yield in_entry(now, change._replace(message=message, old=old, new=new), key)


def _warning(was: Version, now: Version, key: str) -> Iterator[Change]:
    change = edited("deprecation-changed", "compatible", key, *_values(was, now, key))
    yield in_entry(now, change, key)


def _selectable_fields(was: Version, now: Version, key: str) -> Iterator[Change]:
    old, new = _values(was, now, key)
    verdict: Verdict = "breaking" if only_in(old, new) else "compatible"
    yield in_entry(now, edited("selectable-fields-changed", verdict, key, old, new), key)


def _subresources(was: Version, now: Version, key: str) -> Iterator[Change]:
    changes = list(subresource_changes(was, now))
    return iter(changes or [in_entry(now, no_effect(key, *_values(was, now, key)), key)])


def subresource_changes(was: Version, now: Version) -> Iterator[Change]:
    for name, old, new in changed_keys(*map(as_mapping, _values(was, now, "subresources"))):
        change = _subresource(name, old, new, was.schema or {})
        yield in_entry(now, change._replace(old=old, new=new, keys=(name,)), "subresources", name)


def _subresource(name: str, old: Any, new: Any, schema: Schema) -> Change:
    subject = f"the {name} subresource"
    if old is None or new is None or ABSENT not in (old, new):
        return edited("subresource-changed", "review", subject, old, new)
    if new is ABSENT:
        message = f"{subject} was removed, so requests to it fail"
        return Change("subresource-removed", "breaking", message)
    if name != "scale":
        message = f"{subject} was added, so writes to the object itself leave its {name} alone"
        return Change("subresource-added", "review", message)
    if demand := _scale_demand(as_mapping(new), schema):
        message = f"{subject} was added, so every write is rejected unless {demand}"
        return Change("subresource-added", "breaking", message)
    return Change("subresource-added", "compatible", f"{subject} was added")


def _scale_demand(scale: dict[str, Any], schema: Schema) -> str:
    """What `scale` asks of every object that the schema did not ask already, or nothing."""
    for key, path in scale.items():
        node = _node_at(str(path), schema)
        if node is None or not path:
            continue
        if key == "labelSelectorPath" and node.get("type") != "string":
            return f"{path} is a string"
        if key != "labelSelectorPath" and not _holds_replicas(node):
            return f"{path} is an integer from 0 to {_MOST_REPLICAS:,}"
    return ""


def _node_at(path: str, schema: Schema) -> Schema | None:
    """The schema of what objects hold at a path: empty if that can be anything, None if nothing."""
    trail = Trail(schema)
    for name in path.split(".")[1:]:
        child = field_schema(trail.node, name)
        if child is None:
            is_closed = (
                trail.node.get("type") == "object" and "additionalProperties" not in trail.node
            )
            return None if is_closed and not trail.preserves_unknown else {}
        trail = trail.step(("properties", name), child)
    return trail.node


def _holds_replicas(node: Schema) -> bool:
    least, most = node.get("minimum"), node.get("maximum")
    is_bounded = is_number(least) and is_number(most) and least >= 0 and most <= _MOST_REPLICAS  # type: ignore[operator]
    return node.get("type") == "integer" and is_bounded and not node.get("nullable")


def _columns(was: Version, now: Version, key: str) -> Iterator[Change]:
    before, after = map(as_list, _values(was, now, key))
    old, new = by_name(before), by_name(after)
    found = [in_entry(now, change, key, name) for name, change in _each_column(before, after)]
    if in_other_order(old, new):
        names = ([name for name, _ in side] for side in (old, new))
        found.append(in_entry(now, reordered("the columns", *names), key))
    if after and not before and not any(map(_shows_age, after)):
        found[0] = found[0].doubted("as the first column, it replaces the default one, AGE")
    return iter(found or [in_entry(now, no_effect(key, *_values(was, now, key)), key)])


def _each_column(before: list[Any], after: list[Any]) -> Iterator[tuple[str, Change]]:
    """The changes to single columns, each with the name of its column."""
    old, new = by_name(before), by_name(after)
    for occurrence in old | new:
        name, _ = occurrence
        first = before[old[occurrence]] if occurrence in old else ABSENT
        second = after[new[occurrence]] if occurrence in new else ABSENT
        position = (new[occurrence],) if occurrence in new else ()
        for change in _column(name, first, second):
            yield name, change._replace(keys=position + change.keys)


def _column(name: str, old: Any, new: Any) -> Iterator[Change]:
    subject = f"the column {name}"
    if old is ABSENT:
        yield Change("column-added", "compatible", f"{subject} was added", old, new)
    elif new is ABSENT:
        yield Change("column-removed", "review", f"{subject} was removed", old, new)
    else:
        for key, first, second in changed_keys(as_mapping(old), as_mapping(new)):
            change = edited("column-changed", "review", f"{subject}'s {key}", first, second)
            yield change._replace(keys=(key,))


def _shows_age(column: Any) -> bool:
    is_default_view = not dig(column, "priority")
    return is_default_view and dig(column, "jsonPath") == ".metadata.creationTimestamp"


# For each key of an entry, the type that its values must have and the function that judges them.
_JUDGES = {
    **dict.fromkeys(("served", "storage", "deprecated"), (bool, _flag)),
    "deprecationWarning": (str, _warning),
    "selectableFields": (list, _selectable_fields),
    "subresources": (dict, _subresources),
    COLUMNS: (list, _columns),
}
