"""What each drift rule yields: the coverage, and a finding for each of its causes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import get_args

from crddoc.analyses import Selection
from crddoc.findings import Finding, Outcome
from crddoc.phrasing import listed
from crddoc.project import Project
from crddoc.rules.crds.comparing.definition import ANNOTATION_KEYS
from crddoc.rules.crds.earlier import Earlier
from crddoc.rules.crds.locations import stated_release
from crddoc.rules.crds.model import FEW_CAUSES, DriftRule, LiveCopy, Site
from crddoc.rules.crds.reporting.advice import (
    Stale,
    advice_for,
    advice_if_undone,
    how_to_regenerate,
)
from crddoc.rules.crds.reporting.causes import Cause, by_cause
from crddoc.rules.crds.reporting.coverage import Coverage
from crddoc.rules.crds.reporting.edit_advice import rewritten_advice
from crddoc.rules.crds.reporting.losses import Losses
from crddoc.rules.crds.reporting.rewrites import Rewrites
from crddoc.rules.crds.reporting.settings_advice import Setting, file_pattern, say_so
from crddoc.rules.crds.reporting.sources import Sources
from crddoc.rules.crds.sites import place_of_crd

_RULES: tuple[DriftRule, ...] = get_args(DriftRule)
_RULES_OF_LOSSES: tuple[DriftRule, ...] = ("field-drift", "marker-drift", "description-drift")


class DriftReport:
    def __init__(
        self,
        project: Project,
        sources: Sources,
        rewrites: Rewrites,
        coverage: Coverage,
        losses: Losses,
        earlier: Earlier,
        selection: Selection,
    ) -> None:
        self._project = project
        self._sources = sources
        self._rewrites = rewrites
        self._coverage = coverage
        self._losses = losses
        self._earlier = earlier
        self._selection = selection

    def outcomes(self, rule: DriftRule, describe: Callable[[Cause], Finding]) -> Iterator[Outcome]:
        yield from self._coverage.outcomes
        summaries, causes = self._sorted_out
        yield from (finding for owner, finding in summaries if owner == rule)
        yield from (describe(cause) for cause in causes if cause.first.rule == rule)
        for cause in by_cause(self._rewrites.verdicts.warnings):
            if cause.first.rule == rule:
                advice = advice_if_undone(cause.stale[0].copy.result.making)
                yield describe(cause)._replace(level="warning", advice=advice)
        if rule == self._first_selected(_RULES_OF_LOSSES):
            yield from self._losses.findings()

    @cached_property
    def _sorted_out(self) -> tuple[list[tuple[DriftRule | None, Finding]], list[Cause]]:
        """First the findings that each stand for many mismatches, then the other causes."""
        stale = self._rewrites.verdicts.errors
        summaries = []
        for find, summarise in (
            (_from_each_run, self._build_changed),
            (self._after_each_unread_step, self._rewritten),
            (self._in_each_forgotten_file, self._far_behind),
        ):
            for group in find(stale):
                owner = self._first_selected([one.mismatch.rule for one in group])
                summaries.append((owner, summarise(group)))
                stale = _without(stale, group)
        return summaries, [self._with_way_out(self._advised(cause)) for cause in by_cause(stale)]

    def _first_selected(self, rules: Sequence[DriftRule]) -> DriftRule | None:
        """A finding that concerns several rules is made by one of those that run."""
        return next((rule for rule in _RULES if rule in rules and rule in self._selection), None)

    def _advised(self, cause: Cause) -> Cause:
        advice = advice_for(self._project, cause.stale, self._current_source(cause.stale))
        return cause._replace(advice=advice)

    def _with_way_out(self, cause: Cause) -> Cause:
        """`--since` holds back the finding about a copy that already lagged, and its advice."""
        if not self._current_source(cause.stale):
            return cause
        olds = {one.copy.crd: self._earlier.live_copy(one.copy.crd) for one in cause.stale}
        lagging = [crd.file for crd, old in olds.items() if old and old.result.mismatches]
        return self._if_released(cause, lagging) if lagging else cause

    def _if_released(self, cause: Cause, files: list[str]) -> Cause:
        patterns = (file_pattern(self._project, file) for file in sorted(set(files)))
        tables = (Setting("crd", {"file": pattern, "check": False}) for pattern in patterns)
        way_out = say_so(self._project, "it is made only for a release", *tables)
        return cause._replace(advice=f"{cause.advice}\n{way_out}")

    def _current_source(self, stale: Sequence[Stale]) -> LiveCopy | None:
        """The copy nearest to the generator, if it has none of these mismatches."""
        if not all(map(self._sources.is_in_copy_only, stale)):
            return None
        return self._sources.of(stale[0].copy)

    def _build_changed(self, stale: list[Stale]) -> Finding:
        run = stale[0].copy.result.making.run
        assert run is not None
        pins = [one.mismatch for one in stale if one.mismatch.keys == ANNOTATION_KEYS]
        line = run.pin if pins and run.pin else run.origin
        if pins:
            writers = listed(sorted(str(pin.actual) for pin in pins))
            message = f"the build pins controller-gen {run.version}, but {writers} wrote the CRDs"
        else:
            given = ",".join(f"{name}={value}" for name, value in run.options) or "no options"
            message = (
                f"the build runs controller-gen with {given}, and the CRDs were made otherwise"
            )
        cause = self._advised(Cause(Site(line.file, line.line, line.line, ""), stale))
        return cause.finding(message)._replace(identity=(message,))

    def _after_each_unread_step(self, stale: Sequence[Stale]) -> Iterator[list[Stale]]:
        by_program: dict[str, list[Stale]] = defaultdict(list)
        for one in stale:
            if one.mismatch.suspect:
                by_program[one.mismatch.suspect.program].append(one)
        return self._with_many_causes(by_program.values())

    def _in_each_forgotten_file(self, stale: Sequence[Stale]) -> Iterator[list[Stale]]:
        """The mismatches of a copy that its source does not have."""
        by_file: dict[str, list[Stale]] = defaultdict(list)
        for one in stale:
            if not one.copy.is_source and self._sources.is_in_copy_only(one):
                by_file[one.copy.crd.file].append(one)
        return self._with_many_causes(by_file.values())

    def _with_many_causes(self, groups: Iterable[list[Stale]]) -> Iterator[list[Stale]]:
        """With `--since`, the mismatches that the change adds count apart from the older ones."""
        for group in groups:
            if len(by_cause(group)) <= FEW_CAUSES:
                continue
            older = self._older_among(group)
            newer = _without(group, older)
            yield from (part for part in (older, newer) if len(by_cause(part)) > FEW_CAUSES)

    def _older_among(self, stale: list[Stale]) -> list[Stale]:
        """Those that the base of `--since` had too."""
        before = set()
        for crd in {one.copy.crd for one in stale}:
            if old := self._earlier.live_copy(crd):
                before |= {(crd, one.spot, repr(one.expected)) for one in old.result.mismatches}
        return [
            one
            for one in stale
            if (one.copy.crd, one.mismatch.spot, repr(one.mismatch.expected)) in before
        ]

    def _far_behind(self, stale: list[Stale]) -> Finding:
        crd = stale[0].copy.crd
        source = self._sources.of(stale[0].copy).crd
        causes = by_cause(stale)
        fields = sum(cause.first.rule == "field-drift" for cause in causes)
        of_which = f", {fields} of them fields" if fields else ""
        message = (
            f"this copy is far behind {source.file}: it differs in {len(causes)} ways{of_which}"
        )
        place = place_of_crd(crd)
        cause = self._advised(Cause(Site(crd.file, place.line, place.line, ""), stale))
        identity = ("far behind", crd.name, self._age(stale))
        return self._if_released(cause, [crd.file]).finding(message)._replace(identity=identity)

    def _rewritten(self, stale: list[Stale]) -> Finding:
        step = stale[0].mismatch.suspect
        assert step is not None
        ways = len(by_cause(stale))
        message = f"the CRDs differ from their Go in {ways} ways, which {step.program} may cause"
        regenerate = how_to_regenerate(stale[0].copy.result.making.run)
        advice = f"{regenerate}. {rewritten_advice(self._project, stale)}"
        site = Site(step.origin.file, step.origin.line, step.origin.line, "")
        identity = ("rewritten", step.program, self._age(stale))
        return Cause(site, stale, advice).finding(message)._replace(identity=identity)

    def _age(self, stale: list[Stale]) -> str:
        """Keeps `--since` from taking a new summary for the one that the base had."""
        return "again" if self._earlier.changed_paths and not self._older_among(stale) else ""


def _without(stale: list[Stale], taken: list[Stale]) -> list[Stale]:
    identities = set(map(id, taken))  # mismatches hold lists, and so cannot be hashed
    return [one for one in stale if id(one) not in identities]


def _from_each_run(stale: Sequence[Stale]) -> list[list[Stale]]:
    """The mismatches that come from a new pin or new options."""
    by_line = defaultdict(list)
    for one in stale:
        if one.mismatch.comes_from_build and (run := one.copy.result.making.run):
            is_pin_new = run.release != stated_release(one.copy.crd)
            by_line[run.pin if is_pin_new and run.pin else run.origin].append(one)
    return list(by_line.values())
