"""Compares the changed copies of one CRD."""

from typing import NamedTuple

from crddoc.diff.copies import Copy, pair_up
from crddoc.diff.definition import metadata_changes, spec_changes
from crddoc.diff.inventory import Source
from crddoc.diff.result import VERDICTS, Change, CrdDiff
from crddoc.diff.versions import wording_changes
from crddoc.readers.crd.model import Crd
from crddoc.schema.compare import ABSENT
from crddoc.schema.strip import canonical


class Named(NamedTuple):
    """Everything on the two sides that bears one name."""

    name: str
    base: list[tuple[Source, Crd]]
    head: list[tuple[Source, Crd]]
    unchanged: list[Source]  # looked for only when a copy came or went


def compare_copies(named: Named, base: list[Copy], head: list[Copy], patch: bool) -> list[CrdDiff]:
    found: dict[str, CrdDiff] = {}
    for old, new in pair_up(base, head):
        if old and new:
            changes = _changes(old, new)
        else:
            lone = old or new
            assert lone
            if any(lone.source.content == source.content for source in named.unchanged):
                continue  # the same document is still there, or was there already
            changes = [_lone(named, is_new=old is None)]
        digests = old.digest if old else None, new.digest if new else None
        alike = canonical([digests, [_identity(change) for change in changes]])
        if alike not in found:
            found[alike] = CrdDiff(named.name, [], [], *digests, _with_lines(changes, new or old))
            if patch:
                from crddoc.diff.patch import unified_patch

                found[alike] = found[alike]._replace(patch=unified_patch(named.name, old, new))
        for files, copy in ((found[alike].base_files, old), (found[alike].head_files, new)):
            if copy and copy.file not in files:
                files.append(copy.file)
    return list(found.values())


def _identity(change: Change) -> list[object]:
    values = (None if value is ABSENT else value for value in (change.old, change.new))
    return [change.kind, change.version, change.path, *values]


def _lone(named: Named, is_new: bool) -> Change:
    name, has_others = named.name, named.unchanged or (named.base and named.head)
    if is_new and has_others:
        message = "a copy was added that differs from the others, and may be applied in their place"
        return Change("copy-added", "review", message, new=name)
    if is_new:
        return Change("crd-added", "compatible", "the CRD was added", new=name)
    if has_others:
        message = "a copy was removed, and those that remain may differ from it"
        return Change("copy-removed", "review", message, old=name)
    return Change("crd-removed", "breaking", "the CRD was removed", old=name)


def _changes(old: Copy, new: Copy) -> list[Change]:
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
    return sorted(changes, key=lambda change: -VERDICTS.index(change.verdict))


def _with_lines(changes: list[Change], copy: Copy | None) -> list[Change]:
    assert copy
    places = [change.keys or ("metadata", "name") for change in changes]
    lines = copy.crd.lines(copy.body, places)
    return [c._replace(line=c.line or line) for c, line in zip(changes, lines, strict=True)]
