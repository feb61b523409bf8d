"""All the changes between two copies of one CRD."""

from crddoc.diff.copies import LoadedCrd
from crddoc.diff.judges.cel import doubt_about_new
from crddoc.diff.judges.definition import metadata_changes, spec_changes
from crddoc.diff.judges.installing import refusal_changes, size_changes
from crddoc.diff.judges.trail import Trail
from crddoc.diff.judges.wording import wording_changes
from crddoc.diff.result import VERDICTS, Change
from crddoc.readers.crd.model import Body, versions
from crddoc.schema.server.size import SizeLimit
from crddoc.schema.strip import strip_crd


def changes_between(name: str, old: Body | None, new: Body | None) -> list[Change]:
    """The changes between two CRDs that are already loaded, worst first and with no lines."""
    if new is None:
        return [crd_removed(name)]
    if old is None:
        changes = [crd_added(name, new)]
    else:
        before, after = strip_crd(old), strip_crd(new)
        changes = [*spec_changes(before, after), *metadata_changes(before, after)]
        changes += wording_changes(old, new)
    return worst_first(refusal_changes(old, new) + changes)


def crd_added(name: str, body: Body) -> Change:
    change = Change("crd-added", "compatible", "the CRD was added", new=name)
    for version in versions(body):
        change = change.doubted(doubt_about_new(Trail(version.schema or {})))
    return change


def crd_removed(name: str) -> Change:
    return Change("crd-removed", "breaking", "the CRD was removed", old=name)


def edits(old: LoadedCrd, new: LoadedCrd) -> list[Change]:
    """The changes to what a CRD says."""
    differs = old.digest != new.digest
    changes = list(spec_changes(old.stripped, new.stripped)) if differs else []
    if old.actions or new.actions:
        from crddoc.diff.helm_actions import action_changes, doubted

        changes = [*map(doubted, changes), *action_changes(old.actions, new.actions)]
    if differs and all(change.kind == "metadata-changed" for change in changes):
        message = "the spec changed in a way that crddoc cannot name; --patch shows how"
        changes.append(Change("unrecognised", "review", message, path="spec", keys=("spec",)))
    changes += metadata_changes(old.stripped, new.stripped)
    return [*changes, *wording_changes(old.body, new.body)]


def obstacles(old: LoadedCrd | None, new: LoadedCrd, limits: list[SizeLimit]) -> list[Change]:
    """The changes to whether a CRD can be installed."""
    if not new.crd.kind:
        return []  # a patch is never installed by itself
    is_template = new.source.is_template or bool(new.actions)
    refused = refusal_changes(old.body if old else None, new.body, is_template)
    if refused and new.actions:
        from crddoc.diff.helm_actions import doubted_refusals

        refused = doubted_refusals(refused, new.actions)
    return [*refused, *size_changes(old.size if old else None, new.size, limits)]


def worst_first(changes: list[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: -VERDICTS.index(change.verdict))
