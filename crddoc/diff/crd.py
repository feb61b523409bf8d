"""Compares the changed copies of one CRD."""

from collections.abc import Hashable
from typing import NamedTuple

from crddoc.diff.changes import crd_added, crd_removed, edits, obstacles, worst_first
from crddoc.diff.copies import LoadedCrd, pair_up
from crddoc.diff.documents import SideDocument
from crddoc.diff.result import Change, CrdDiff
from crddoc.readers.crd.model import Crd, versions
from crddoc.readers.yaml import dig
from crddoc.schema.server.size import SizeLimit
from crddoc.schema.server.stored import is_from_cluster

_COPY_ADDED = "a copy was added that differs from the others, and may be applied in their place"
_COPY_REMOVED = "a copy was removed, and those that remain may differ from it"


class NameGroup(NamedTuple):
    """Everything on the two sides that bears one name."""

    name: str
    base: list[tuple[SideDocument, Crd]]
    head: list[tuple[SideDocument, Crd]]
    unchanged: list[SideDocument]  # looked for only when a copy came or went

    @property
    def is_on_both_sides(self) -> bool:
        return bool(self.unchanged or (self.base and self.head))

    def has_unchanged_twin(self, copy: LoadedCrd) -> bool:
        """Whether the same document is still there, or was there already."""
        return any(copy.source.content == source.content for source in self.unchanged)


def compare_copies(
    group: NameGroup,
    base: list[LoadedCrd],
    head: list[LoadedCrd],
    limits: list[SizeLimit],
    patch: bool,
) -> list[CrdDiff]:
    """One result for each set of copies that changed alike."""
    if any(is_from_cluster(copy.body) for copy in base + head):
        for copy in base + head:
            copy.take_stored_form()
    found: dict[Hashable, CrdDiff] = {}
    for old, new in pair_up(base, head):
        shown = new or old
        assert shown
        if not (old and new) and group.has_unchanged_twin(shown):
            continue
        changes = _changes(group, old, new, limits)
        alike = _digest(old), _digest(new), *map(_identity, changes)
        if alike not in found:
            found[alike] = _result(group.name, old, new, _located(changes, shown), patch)
        _add_file(found[alike].base_files, old)
        _add_file(found[alike].head_files, new)
    return list(found.values())


def _changes(
    group: NameGroup, old: LoadedCrd | None, new: LoadedCrd | None, limits: list[SizeLimit]
) -> list[Change]:
    name = group.name
    if new is None:
        copy_removed = Change("copy-removed", "review", _COPY_REMOVED, old=name)
        return [copy_removed if group.is_on_both_sides else crd_removed(name)]
    if old is not None:
        changes = edits(old, new)
    elif group.is_on_both_sides:
        changes = [Change("copy-added", "review", _COPY_ADDED, new=name)]
    else:
        changes = [crd_added(name, new.body)]
    return worst_first(changes + obstacles(old, new, limits))


def _digest(copy: LoadedCrd | None) -> str | None:
    return copy.digest if copy else None


def _identity(change: Change) -> Hashable:
    """Copies differ a little in size, so that is no part of it."""
    values = () if change.kind == "crd-too-large" else change.values
    return change.kind, change.version, change.path, values


def _result(
    name: str, old: LoadedCrd | None, new: LoadedCrd | None, changes: list[Change], patch: bool
) -> CrdDiff:
    old_size, new_size = (copy.size if copy else None for copy in (old, new))
    result = CrdDiff(name, [], [], _digest(old), _digest(new), changes, old_size, new_size)
    result = result._replace(kind=next(copy.crd.kind for copy in (new, old) if copy))
    if not patch:
        return result
    from crddoc.diff.patch import unified_patch

    return result._replace(patch=unified_patch(name, old, new))


def _add_file(files: list[str], copy: LoadedCrd | None) -> None:
    if copy and copy.file not in files:
        files.append(copy.file)


def _located(changes: list[Change], copy: LoadedCrd) -> list[Change]:
    places = [change.keys or ("metadata", "name") for change in changes]
    lines = copy.crd.lines(copy.body, places)
    return [
        change._replace(line=change.line or line, description=_description(change, copy))
        for change, line in zip(changes, lines, strict=True)
    ]


def _description(change: Change, copy: LoadedCrd) -> str:
    """What a new kind or field says of itself."""
    node = None
    if change.kind == "crd-added":
        node = next((one.schema for one in versions(copy.body) if one.entry.get("storage")), None)
    elif change.kind in ("field-added", "required-added") and isinstance(change.new, dict):
        node = dig(copy.body, *change.keys)
    return str(dig(node, "description") or "")
