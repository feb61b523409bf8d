"""Judges `spec.versions`: which exist, how each is served, and its schema."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from crddoc.diff.judges.keywords import schema_changes
from crddoc.diff.judges.wording import own_wording, schema_wording
from crddoc.diff.matching import (
    Occurrence,
    are,
    by_name,
    changed_keys,
    in_other_order,
    keyed,
    only_in,
)
from crddoc.diff.result import Change, Kind, Verdict, edited, no_effect, reordered, unrecognised
from crddoc.readers.crd.model import Version, versions
from crddoc.readers.yaml import Keys, as_list, as_mapping, dig
from crddoc.schema.compare import ABSENT

_COLUMNS = "additionalPrinterColumns"
_SHARED = ("subresources", _COLUMNS)  # before apiextensions v1, `spec` held them for all versions
SPEC_KEYS = ("versions", "version", "validation", *_SHARED)


class _Pair(NamedTuple):
    old: Version
    new: Version

    def in_schema(self, changes: Iterable[Change]) -> Iterator[Change]:
        for change in changes:
            yield change._replace(version=self.new.name, keys=self.new.schema_keys + change.keys)


def _versions(body: dict[str, Any]) -> dict[Occurrence, Version]:
    spec = as_mapping(body.get("spec"))
    shared = {key: spec[key] for key in _SHARED if key in spec}
    if "versions" not in spec:
        shared |= {"served": True, "storage": True}
    found = [version._replace(entry=shared | version.entry) for version in versions(body)]
    return keyed(found, lambda version: version.name)


def _pairs(old: dict[Occurrence, Version], new: dict[Occurrence, Version]) -> list[_Pair]:
    return [_Pair(old[name], version) for name, version in new.items() if name in old]


def _at(version: Version, change: Change, key: str = "", item: str = "") -> Change:
    """A change placed in a version's entry, at a key and perhaps a named item of that key."""
    path = f"spec.versions[{version.name}]{key and '.'}{key}{item and f'[{item}]'}"
    keys: Keys = (*version.keys, key, *change.keys) if key else version.keys
    return change._replace(version=version.name, path=path, keys=keys)


def wording_changes(old: dict[str, Any], new: dict[str, Any]) -> Iterator[Change]:
    """The changed descriptions of two whole CRDs."""
    for pair in _pairs(_versions(old), _versions(new)):
        before, after = (as_list(version.entry.get(_COLUMNS)) for version in pair)
        known = by_name(before)
        for name, index in by_name(after).items():
            if name in known:
                columns = as_mapping(before[known[name]]), as_mapping(after[index])
                for change in own_wording(*columns, (index,)):
                    yield _at(pair.new, change, _COLUMNS, name[0])
        yield from pair.in_schema(schema_wording(pair.old.schema or {}, pair.new.schema or {}))


def version_changes(old_crd: dict[str, Any], new_crd: dict[str, Any]) -> Iterator[Change]:
    """The changes to the versions of two stripped CRDs."""
    old, new = _versions(old_crd), _versions(new_crd)
    pairs = _pairs(old, new)
    for name, version in old.items():
        if name not in new:
            yield _at(version, _removed(version, old_crd))._replace(keys=("spec", "versions"))
    for name, version in new.items():
        if name not in old:
            yield _at(version, _added(version, [pair.new for pair in pairs], new_crd))
    if in_other_order(old, new):
        change = reordered("the versions", *([name for name, _ in side] for side in (old, new)))
        yield change._replace(path="spec.versions", keys=("spec", "versions"))
    yield from _storage(old.values(), new.values())
    for pair in pairs:
        yield from _entry_changes(pair)
        if pair.old.schema is not None and pair.new.schema is not None:
            yield from pair.in_schema(schema_changes(pair.old.schema, pair.new.schema))
        elif pair.old.schema is not pair.new.schema:
            how = "added" if pair.old.schema is None else "removed"
            change = Change("unrecognised", "review", f"the whole schema was {how}")
            yield _at(pair.new, change, "schema")


def _removed(version: Version, crd: dict[str, Any]) -> Change:
    name, entry = version.name, version.entry
    if entry.get("storage") is True or name in as_list(dig(crd, "status", "storedVersions")):
        message = f"version {name} was removed, although objects are stored in it"
    elif entry.get("served") is not False:
        message = f"version {name} was removed, so its clients fail"
    else:
        message = f"version {name}, which was not served, was removed; clusters may still store it"
        return Change("version-removed", "review", message, old=name)
    return Change("version-removed", "breaking", message, old=name)


def _added(version: Version, others: list[Version], crd: dict[str, Any]) -> Change:
    """Without a webhook, objects written in the other versions are served in it as they are."""
    message = f"version {version.name} was added"
    converts = dig(crd, "spec", "conversion", "strategy") == "Webhook"
    for other in others if version.entry.get("served") and not converts else ():
        if not (other.entry.get("served") or other.entry.get("storage")):
            continue
        for change in schema_changes(other.schema or {}, version.schema or {}):
            if change.verdict != "compatible":
                message += (
                    f" with no conversion webhook, and may not fit the objects of {other.name}:"
                    f" at {change.path}, {change.message}"
                )
                return Change("version-added", "review", message, new=version.name)
    return Change("version-added", "compatible", message, new=version.name)


def _storage(old: Iterable[Version], new: Iterable[Version]) -> Iterator[Change]:
    before, after = ([v for v in side if v.entry.get("storage") is True] for side in (old, new))
    was, now = (", ".join(sorted(v.name for v in side)) or ABSENT for side in (before, after))
    if was != now:
        effect = "stored objects need migrating"
        change = edited("storage-changed", "review", "the storage version", was, now, effect)
        if after:
            yield _at(after[0], change, "storage")
        else:
            yield change._replace(path="spec.versions", keys=("spec", "versions"))


def _entry_changes(pair: _Pair) -> Iterator[Change]:
    version = pair.new
    for key, old, new in changed_keys(pair.old.entry, version.entry, but=("schema",)):
        if key in ("served", "storage", "deprecated") and are(bool, old, new):
            yield from (_at(version, change, key) for change in _flag(version.name, key, old, new))
        elif key == "deprecationWarning":
            yield _at(version, edited("deprecation-changed", "compatible", key, old, new), key)
        elif key == "selectableFields" and are(list, old, new):
            verdict: Verdict = "breaking" if only_in(old, new) else "compatible"
            yield _at(version, edited("selectable-fields-changed", verdict, key, old, new), key)
        elif key in _SHARED and are(list if key == _COLUMNS else dict, old, new):
            found = list((_columns if key == _COLUMNS else _subresources)(old, new))
            for item, change in found or [("", no_effect(key, old, new))]:
                yield _at(version, change, key, item)
        else:
            yield _at(version, unrecognised(key, old, new), key)
    before, after = (as_mapping(side.entry.get("schema")) for side in pair)
    for key, old, new in changed_keys(before, after, but=("openAPIV3Schema",)):
        yield _at(version, unrecognised(key, old, new), "schema")


def _flag(version: str, key: str, old: Any, new: Any) -> Iterator[Change]:
    if old is not True and new is not True:
        yield no_effect(key, old, new)
    elif key == "deprecated":
        message = f"version {version} is {'now' if new is True else 'no longer'} deprecated"
        yield Change("deprecation-changed", "compatible", message, old, new)
    elif key == "served" and new is True:
        yield Change("version-served", "compatible", f"version {version} is now served", old, new)
    elif key == "served":
        message = f"version {version} is no longer served, so its clients fail"
        yield Change("version-unserved", "breaking", message, old, new)


def _subresources(before: Any, after: Any) -> Iterator[tuple[str, Change]]:
    for name, old, new in changed_keys(as_mapping(before), as_mapping(after)):
        subject = f"the {name} subresource"
        if old is None or new is None or ABSENT not in (old, new):
            change = edited("subresource-changed", "review", subject, old, new)
        elif new is ABSENT:
            message = f"{subject} was removed, so requests to it fail"
            change = Change("subresource-removed", "breaking", message, old, new)
        elif name == "scale":
            change = Change("subresource-added", "compatible", f"{subject} was added", old, new)
        else:
            message = f"{subject} was added, so writes to the object itself leave its {name} alone"
            change = Change("subresource-added", "review", message, old, new)
        yield name, change._replace(keys=(name,))


def _columns(before: Any, after: Any) -> Iterator[tuple[str, Change]]:
    old, new = by_name(before), by_name(after)
    for name in old | new:
        was = before[old[name]] if name in old else ABSENT
        now = after[new[name]] if name in new else ABSENT
        subject = f"the column {name[0]}"
        keys = (new[name],) if name in new else ()
        if ABSENT in (was, now):
            kind: Kind = "column-added" if was is ABSENT else "column-removed"
            verdict: Verdict = "compatible" if was is ABSENT else "review"
            message = f"{subject} was {kind.removeprefix('column-')}"
            yield name[0], Change(kind, verdict, message, was, now, keys=keys)
            continue
        for key, first, second in changed_keys(as_mapping(was), as_mapping(now)):
            change = edited("column-changed", "review", f"{subject}'s {key}", first, second)
            yield name[0], change._replace(keys=(*keys, key))
    if in_other_order(old, new):
        yield "", reordered("the columns", *([name for name, _ in side] for side in (old, new)))
