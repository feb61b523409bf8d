"""Judges `spec.versions`: which exist, which is stored, and what changed in each."""

from collections.abc import Iterable, Iterator

from crddoc.diff.judges.cel import doubt_about_new
from crddoc.diff.judges.conversion import Neighbours
from crddoc.diff.judges.schemas import schema_changes
from crddoc.diff.judges.serving import entry_changes, in_entry
from crddoc.diff.judges.trail import Trail
from crddoc.diff.matching import Occurrence, in_other_order, keyed
from crddoc.diff.result import Change, edited, reordered
from crddoc.readers.crd.model import Body, Version, versions
from crddoc.readers.yaml import as_list, as_mapping, dig
from crddoc.schema.compare import ABSENT
from crddoc.schema.server.definition import COLUMNS

_SHARED = ("subresources", COLUMNS)  # before apiextensions v1, `spec` held them for all versions
SPEC_KEYS = ("versions", "version", "validation", *_SHARED)


def versions_by_name(crd: Body) -> dict[Occurrence, Version]:
    spec = as_mapping(crd.get("spec"))
    shared = {key: spec[key] for key in _SHARED if key in spec}
    if "versions" not in spec:
        shared |= {"served": True, "storage": True}
    found = [version._replace(entry=shared | version.entry) for version in versions(crd)]
    return keyed(found, lambda version: version.name)


def in_schema(version: Version, change: Change) -> Change:
    return change._replace(version=version.name, keys=version.schema_keys + change.keys)


def version_changes(old_crd: Body, new_crd: Body) -> Iterator[Change]:
    """The changes to the versions of two stripped CRDs."""
    old, new = versions_by_name(old_crd), versions_by_name(new_crd)
    for name, version in old.items():
        if name not in new:
            yield _removed(version, old_crd)
    for name, version in new.items():
        if name not in old:
            yield _added(version, old.values(), new_crd)
    if in_other_order(old, new):
        change = reordered("the versions", *([name for name, _ in side] for side in (old, new)))
        yield change._replace(path="spec.versions", keys=("spec", "versions"))
    yield from _storage(old.values(), new.values())
    for name, version in new.items():
        if name in old:
            yield from _kept(old[name], version, old_crd, new_crd)


def _is_stored(version: Version, crd: Body) -> bool:
    was_stored = version.name in as_list(dig(crd, "status", "storedVersions"))
    return was_stored or version.entry.get("storage") is True


def _is_in_use(version: Version, crd: Body) -> bool:
    return version.entry.get("served") is not False or _is_stored(version, crd)


def _neighbours(version: Version, crd: Body) -> Neighbours:
    converts = dig(crd, "spec", "conversion", "strategy") == "Webhook"
    if converts or not _is_in_use(version, crd):
        return Neighbours(version, [])
    others = (other for other in versions_by_name(crd).values() if other.name != version.name)
    return Neighbours(version, [other for other in others if _is_in_use(other, crd)])


def _removed(version: Version, crd: Body) -> Change:
    change = Change("version-removed", "breaking", "", old=version.name)
    if _is_stored(version, crd):
        effect = "although objects are stored in it"
    elif _is_in_use(version, crd):
        effect = "so its clients fail"
    else:
        effect = "and although it was not served, clusters may still store it"
        change = change._replace(verdict="review")
    change = change._replace(message=f"version {version.name} was removed, {effect}")
    return in_entry(version, change)._replace(keys=("spec", "versions"))


def _added(version: Version, earlier: Iterable[Version], crd: Body) -> Change:
    change = Change("version-added", "compatible", f"version {version.name} was added")
    change = change.doubted(_neighbours(version, crd).doubt_about_serving())
    if all(version.schema != other.schema for other in earlier):
        change = change.doubted(doubt_about_new(Trail(version.schema or {})))
    return in_entry(version, change._replace(new=version.name))


def _storage(old: Iterable[Version], new: Iterable[Version]) -> Iterator[Change]:
    before, after = ([v for v in side if v.entry.get("storage") is True] for side in (old, new))
    was, now = (", ".join(sorted(v.name for v in side)) or ABSENT for side in (before, after))
    if was == now:
        return
    effect = "stored objects need migrating"
    change = edited("storage-changed", "review", "the storage version", was, now, effect)
    if after:
        yield in_entry(after[0], change, "storage")
    else:
        yield change._replace(path="spec.versions", keys=("spec", "versions"))


def _kept(was: Version, now: Version, old_crd: Body, new_crd: Body) -> Iterable[Change]:
    neighbours = _neighbours(now, new_crd)
    changes = [
        change.doubted(neighbours.doubt_about_serving())
        if change.kind == "version-served"
        else change
        for change in entry_changes(was, now)
    ]
    changes += _schema_changes(was, now, neighbours)
    if _is_in_use(was, old_crd) or _is_in_use(now, new_crd) or not changes:
        return changes
    doubt = doubt_about_new(Trail(now.schema or {}))  # the server still compiles its rules
    return [_harmless(change, doubt) for change in changes]


def _schema_changes(was: Version, now: Version, neighbours: Neighbours) -> Iterator[Change]:
    if was.schema is None or now.schema is None:
        if was.schema is not now.schema:
            message = f"the whole schema was {'added' if was.schema is None else 'removed'}"
            yield in_entry(now, Change("unrecognised", "review", message), "schema")
        return
    for change in schema_changes(was.schema, now.schema):
        if change.kind == "field-added":
            change = change.doubted(neighbours.doubt_about_field(change.keys))
        elif change.kind == "unknown-fields-changed":
            change = change.doubted(neighbours.doubt_about_field(change.keys[:-1]))
        yield in_schema(now, change)


def _harmless(change: Change, doubt: str) -> Change:
    """A change to a version that no request and no stored object can reach."""
    if change.verdict == "compatible" or change.kind == "unrecognised":
        return change
    message = f"{change.message}; but the version is neither served nor stored"
    harmless = change._replace(verdict="compatible", message=message)
    return harmless.doubted(doubt) if change.path.startswith(".") else harmless
