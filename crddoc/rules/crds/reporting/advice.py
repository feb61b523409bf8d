"""What a drift finding tells its reader to do."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from crddoc.project import Project
from crddoc.rules.crds.model import LiveCopy, Making, Mismatch
from crddoc.rules.crds.recipes.model import GeneratorRun
from crddoc.rules.crds.reporting.edit_advice import edit_advice
from crddoc.schema.compare import ABSENT, FIELD


class Stale(NamedTuple):
    """One mismatch, and the copy that has it."""

    copy: LiveCopy
    mismatch: Mismatch


def fix_for_whole_kinds(project: Project, *options: str) -> str:
    """The command, quoted. It needs the base too, which may be all that shows a kind to be due."""
    since = ["--since", project.changes.base[:12]] if project.changes else []
    return f"`{' '.join(['crddoc fix', *options, *since])}`"


def how_to_regenerate(run: GeneratorRun | None) -> str:
    if run and run.origin.entry:
        return f"Regenerate the CRDs with `{run.origin.entry}`"
    return "Regenerate the CRDs with controller-gen (usually `make manifests`)"


def advice_if_undone(making: Making) -> str:
    """For a change of the Go that the CRD need not follow."""
    if making.is_by_hand:
        return "The CRD is written by hand. Make the same change there, if it is meant to follow."
    regenerate = how_to_regenerate(making.run)
    return f"{regenerate}. That may change nothing, for a step of the build rewrites this place."


def advice_for(project: Project, stale: Sequence[Stale], current: LiveCopy | None) -> str:
    """What to do about one cause. `current` is the generator's file, if only copies of it lag."""
    copy, mismatch = stale[0]
    remedy = _remedy([one.copy.result.making for one in stale], current)
    can_be_fixed = all(one.mismatch.repairs for one in stale)
    sentences = [f"{remedy}, or run `crddoc fix`." if can_be_fixed else f"{remedy}."]
    if dropped := _what_goes(mismatch):
        sentences.append(f"That drops {dropped}; if it was added by hand, put it in the Go first.")
    if copy.options.release.is_newer_than_model:
        release = copy.options.release
        sentences.append(f"controller-gen {release} is newer than any that crddoc models.")
    if mismatch.suspect or not current:
        sentences.append(edit_advice(project, stale))
    return " ".join(filter(None, sentences))


def _remedy(makings: list[Making], current: LiveCopy | None) -> str:
    """`makings` are those of the stale copies, the nearest to the generator first."""
    first = makings[0]
    if first.is_by_hand:
        return "Make the same change in the CRD"
    if current and first.recipe.entries:
        return f"Make this copy again with {_in_turn(_entries_for(makings, []))}"
    if current and first.run is None:
        return f"Copy the CRD again from {current.crd.file}"
    if first.run and (entry := first.run.origin.entry):
        return f"Regenerate the CRDs with {_in_turn(_entries_for(makings, [entry]))}"
    return how_to_regenerate(first.run)


def _entries_for(makings: list[Making], given: list[str]) -> list[str]:
    """The given jobs, and one more for each copy that none of them makes."""
    entries = list(given)
    for making in makings:
        if set(entries).isdisjoint(making.recipe.entries):
            entries += making.recipe.entries[:1]
    return entries


def _in_turn(entries: list[str]) -> str:
    return ", then ".join(f"`{entry}`" for entry in entries)


def _what_goes(mismatch: Mismatch) -> str:
    """What the CRD has and the Go does not generate, in a few words."""
    expected, actual = mismatch.expected, mismatch.actual
    if isinstance(expected, list) and isinstance(actual, list):
        return _entries_that_go(mismatch.keyword, expected, actual)
    if expected is not ABSENT:
        return ""
    if mismatch.keyword != FIELD:
        return "the description" if mismatch.keyword == "description" else f"`{mismatch.keyword}`"
    return f"the field `{mismatch.keys[-1]}`" if mismatch.path else f"version {mismatch.version}"


def _entries_that_go(keyword: str, expected: list[Any], actual: list[Any]) -> str:
    gone = [item for item in actual if item not in expected]
    if keyword == "enum" and gone:
        return f"the enum value{'s' if gone[1:] else ''} {', '.join(map(str, gone))}"
    return f"{len(gone)} of the entries in `{keyword}`" if len(actual) > len(expected) else ""
