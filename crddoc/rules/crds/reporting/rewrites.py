"""Tells drift from the work of a program that rewrites CRDs, and that crddoc cannot run.

Where the Go has changed since an earlier commit and the copy has not, that is drift. Any other
mismatch may be the program's work. It is left unchecked if the configuration says that the copy
is rewritten, or if the copy is written by hand. Otherwise it stays an error, with its suspect.
"""

from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple

from crddoc.errors import CrddocError
from crddoc.readers.crd.model import Crd, versions
from crddoc.readers.yaml import dig
from crddoc.rules.crds.comparing.definition import VERSIONS, value_at
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.earlier import Earlier
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.crds.model import LiveCopy, Mismatch
from crddoc.rules.crds.recipes.model import UnreadStep
from crddoc.rules.crds.reporting.advice import Stale
from crddoc.rules.crds.reporting.sources import Sources
from crddoc.schema.compare import ABSENT, FIELD

_HABIT = 2  # removals among the fields of one object, after which another is no surprise


class Verdicts(NamedTuple):
    errors: list[Stale]
    warnings: list[Stale]  # the Go has changed at a place that need not follow it
    unchecked: list[Stale]


class Rewrites:
    def __init__(
        self, inventory: Inventory, comparison: Comparison, sources: Sources, earlier: Earlier
    ) -> None:
        self._inventory = inventory
        self._comparison = comparison
        self._sources = sources
        self._earlier = earlier

    @cached_property
    def verdicts(self) -> Verdicts:
        """For every mismatch of every live copy."""
        verdicts = Verdicts([], [], [])
        differing = [copy for copy in self._comparison.copies if copy.result.mismatches]
        in_doubt = [one for one in differing if self._is_free(one) or one.unread_steps]
        pasts = self._pasts_of([copy.crd for copy in in_doubt])
        for copy in differing:
            for mismatch in copy.result.mismatches:
                self._judge(Stale(copy, mismatch), pasts.get(copy.crd), verdicts)
        return verdicts

    def _pasts_of(self, crds: list[Crd]) -> dict[Crd, "_Past"]:
        earlier = self._earlier.or_last_change_of({crd.file for crd in crds})
        try:
            olds = earlier.live_copies(crds)
        except CrddocError:
            if earlier is self._earlier:
                raise
            return {}  # a commit that nobody asked about may not fail the check
        return {crd: _Past(old, crd) for crd, old in olds.items()}

    def _judge(self, stale: Stale, past: "_Past | None", verdicts: Verdicts) -> None:
        mismatch = stale.mismatch
        has_moved = past is not None and past.shows_go_has_moved(mismatch)
        is_forgotten = past is not None and has_moved and not past.may_be_undone(mismatch)
        if is_forgotten and not _is_authors_choice(stale):
            verdicts.errors.append(stale)
        elif self._is_excused(stale):
            (verdicts.warnings if has_moved else verdicts.unchecked).append(_for_no_fix(stale))
        elif (steps := self._steps_behind(stale)) and not _is_ordinary(stale):
            verdicts.errors.append(_for_no_fix(stale, steps[0]))
        else:
            verdicts.errors.append(stale)

    def _is_free(self, copy: LiveCopy) -> bool:
        """Whether a copy may differ from what the generator would write."""
        is_rewritten = bool(self._inventory.setting_for(copy.crd).rewritten)
        return is_rewritten or copy.result.making.is_by_hand

    def _is_excused(self, stale: Stale) -> bool:
        """A copy of a rewritten file must still follow that file."""
        if not self._is_free(stale.copy):
            return False
        only_lags = self._sources.is_in_copy_only(stale) and not self._steps_behind(stale)
        has_rewritten_source = self._is_free(self._sources.of(stale.copy))
        return stale.copy.result.making.is_by_hand or not (only_lags and has_rewritten_source)

    def _steps_behind(self, stale: Stale) -> list[UnreadStep]:
        """What the generator's own file went through has not made a difference that it lacks."""
        steps = stale.copy.unread_steps
        if not (steps and self._sources.is_in_copy_only(stale)):
            return steps
        shared = self._sources.of(stale.copy).unread_steps
        return [step for step in steps if step not in shared]


def _for_no_fix(stale: Stale, suspect: UnreadStep | None = None) -> Stale:
    """`fix` must not write what a program of the build may take out again."""
    return stale._replace(mismatch=stale.mismatch._replace(repairs=(), suspect=suspect))


def _is_ordinary(stale: Stale) -> bool:
    """Whether it is one reworded comment or new field, in a copy that otherwise nearly agrees."""
    mismatch, others = stale.mismatch, stale.copy.result.mismatches
    is_reworded = mismatch.keyword == "description" and mismatch.actual is not ABSENT
    is_new_field = mismatch.keyword == FIELD and mismatch.actual is ABSENT
    if not ((is_reworded or is_new_field) and stale.copy.result.is_nearly_in_sync):
        return False
    return list(map(_neighbourhood, others)).count(_neighbourhood(mismatch)) == 1


def _is_authors_choice(stale: Stale) -> bool:
    """A hand-written CRD must have the Go's fields. Its texts and validations are its own."""
    return stale.copy.result.making.is_by_hand and stale.mismatch.keyword != FIELD


class _Past:
    """One copy at an earlier commit, beside the same copy now."""

    def __init__(self, old: LiveCopy, crd: Crd) -> None:
        self._old_body, self._body = old.crd.load(), crd.load()
        self._lacked_sources = bool(old.result.absent_sources)
        self._mismatches = {one.spot: one for one in old.result.mismatches}
        removals = (one for one in old.result.mismatches if one.actual is ABSENT)
        self._removals = Counter(map(_neighbourhood, removals))

    def shows_go_has_moved(self, mismatch: Mismatch) -> bool:
        """Whether the Go gives something else at a place, and the copy has what it had."""
        if self._lacked_sources and mismatch.site.module:
            return False
        old = self._mismatches.get(mismatch.spot)
        if old and (old.expected == mismatch.expected or old.actual is ABSENT):
            return False
        return _committed(self._old_body, mismatch) == _committed(self._body, mismatch)

    def may_be_undone(self, mismatch: Mismatch) -> bool:
        """Whether the program replaced what the Go gave here, or removed the like beside it."""
        if old := self._mismatches.get(mismatch.spot):
            return not _builds_on(old.actual, old.expected)
        return mismatch.actual is ABSENT and self._removals[_neighbourhood(mismatch)] >= _HABIT


def _neighbourhood(mismatch: Mismatch) -> tuple[str, str, str]:
    return mismatch.version, mismatch.path.rpartition(".")[0], mismatch.keyword


def _builds_on(actual: Any, expected: Any) -> bool:
    """Whether a program has only added to a text or a list."""
    if isinstance(actual, list) and isinstance(expected, list):
        return all(item in actual for item in expected)
    return isinstance(actual, str) and isinstance(expected, str) and expected in actual


def _committed(body: dict[str, Any], mismatch: Mismatch) -> tuple[bool, Any]:
    """Whether a CRD has the node or version that a mismatch lies in, and its value there."""
    keys = mismatch.keys
    if mismatch.version:  # its index may differ between commits
        entries = (one.entry for one in versions(body) if one.name == mismatch.version)
        body, keys = next(entries, {}), keys[len(VERSIONS) + 1 :]
    if not keys:
        return bool(body), None
    return dig(body, *keys[:-1]) is not None, value_at(body, keys)
