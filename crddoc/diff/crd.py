"""Compares the changed copies of one CRD."""

from typing import Any, NamedTuple

from crddoc.diff.copies import LoadedCrd, pair_up
from crddoc.diff.documents import SideDocument
from crddoc.diff.judges.definition import metadata_changes, spec_changes
from crddoc.diff.judges.versions import wording_changes
from crddoc.diff.result import VERDICTS, Change, CrdDiff
from crddoc.readers.crd.model import Crd
from crddoc.schema.compare import ABSENT
from crddoc.schema.strip import canonical, strip_crd

_Body = dict[str, Any]


class NameGroup(NamedTuple):
    """Everything on the two sides that bears one name."""

    name: str
    base: list[tuple[SideDocument, Crd]]
    head: list[tuple[SideDocument, Crd]]
    unchanged: list[SideDocument]  # looked for only when a copy came or went


def compare_copies(
    group: NameGroup, base: list[LoadedCrd], head: list[LoadedCrd], patch: bool
) -> list[CrdDiff]:
    """One result for each set of copies that changed alike."""
    found: dict[str, CrdDiff] = {}
    for old, new in pair_up(base, head):
        if not (old and new) and _has_unchanged_twin(group, old or new):
            continue
        changes = _changes(old, new) if old and new else [_lone(group, is_new=old is None)]
        alike = canonical([_digest(old), _digest(new), list(map(_identity, changes))])
        if alike not in found:
            found[alike] = _result(group.name, old, new, changes, patch)
        _add_file(found[alike].base_files, old)
        _add_file(found[alike].head_files, new)
    return list(found.values())


def _has_unchanged_twin(group: NameGroup, lone: LoadedCrd | None) -> bool:
    """Whether the same document is still there, or was there already."""
    assert lone
    return any(lone.source.content == source.content for source in group.unchanged)


def _digest(copy: LoadedCrd | None) -> str | None:
    return copy.digest if copy else None


def _result(
    name: str, old: LoadedCrd | None, new: LoadedCrd | None, changes: list[Change], patch: bool
) -> CrdDiff:
    result = CrdDiff(name, [], [], _digest(old), _digest(new), _with_lines(changes, new or old))
    if not patch:
        return result
    from crddoc.diff.patch import unified_patch

    return result._replace(patch=unified_patch(name, old, new))


def _add_file(files: list[str], copy: LoadedCrd | None) -> None:
    if copy and copy.file not in files:
        files.append(copy.file)


def _identity(change: Change) -> list[object]:
    values = (None if value is ABSENT else value for value in (change.old, change.new))
    return [change.kind, change.version, change.path, *values]


def _lone(group: NameGroup, is_new: bool) -> Change:
    name, has_others = group.name, group.unchanged or (group.base and group.head)
    if is_new and has_others:
        message = "a copy was added that differs from the others, and may be applied in their place"
        return Change("copy-added", "review", message, new=name)
    if has_others:
        message = "a copy was removed, and those that remain may differ from it"
        return Change("copy-removed", "review", message, old=name)
    return _whole_crd(name, is_new)


def _whole_crd(name: str, is_new: bool) -> Change:
    if is_new:
        return Change("crd-added", "compatible", "the CRD was added", new=name)
    return Change("crd-removed", "breaking", "the CRD was removed", old=name)


def changes_between(name: str, old: _Body | None, new: _Body | None) -> list[Change]:
    """The changes between two CRDs that are already loaded, worst first and with no lines."""
    if old is None or new is None:
        return [_whole_crd(name, is_new=old is None)]
    before, after = strip_crd(old), strip_crd(new)
    changes = [*spec_changes(before, after), *metadata_changes(before, after)]
    return _worst_first([*changes, *wording_changes(old, new)])


def _changes(old: LoadedCrd, new: LoadedCrd) -> list[Change]:
    differs = old.digest != new.digest
    changes = list(spec_changes(old.stripped, new.stripped)) if differs else []
    if old.actions or new.actions:
        from crddoc.diff.helm_actions import action_changes, doubted

        changes = [*map(doubted, changes), *action_changes(old.actions, new.actions)]
    if differs and all(change.kind == "metadata-changed" for change in changes):
        message = "the spec changed in a way that crddoc cannot name; --patch shows how"
        changes.append(Change("unrecognised", "review", message, path="spec", keys=("spec",)))
    changes += metadata_changes(old.stripped, new.stripped)
    changes += wording_changes(old.body, new.body)
    return _worst_first(changes)


def _worst_first(changes: list[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: -VERDICTS.index(change.verdict))


def _with_lines(changes: list[Change], copy: LoadedCrd | None) -> list[Change]:
    assert copy
    places = [change.keys or ("metadata", "name") for change in changes]
    lines = copy.crd.lines(copy.body, places)
    return [c._replace(line=c.line or line) for c, line in zip(changes, lines, strict=True)]
