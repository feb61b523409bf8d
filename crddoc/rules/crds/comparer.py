"""Compares every copy of one kind with its Go. This is the unit of parallel work."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from crddoc.controllergen.generate import ControllerGen, GeneratedCrd
from crddoc.errors import ReadError
from crddoc.files.tree import parent
from crddoc.readers.crd.discover import read_crds
from crddoc.readers.crd.model import Crd
from crddoc.readers.go.packages import Declared
from crddoc.readers.yaml import Keys, dig
from crddoc.rules.crds.admission import Admission
from crddoc.rules.crds.choosing import stubs
from crddoc.rules.crds.choosing.binding import Binder
from crddoc.rules.crds.choosing.frozen import Frozen
from crddoc.rules.crds.choosing.inferences import OF_EXCEPTIONS, OF_OPTIONS, infer
from crddoc.rules.crds.choosing.plans import Plan, Planner
from crddoc.rules.crds.choosing.sparse import excusing_absent_versions
from crddoc.rules.crds.comparing.committed import Committed
from crddoc.rules.crds.comparing.definition import METADATA_SECTIONS, VERSIONS
from crddoc.rules.crds.comparing.trial import Trial, generate
from crddoc.rules.crds.inventory import Inventory, Unit
from crddoc.rules.crds.locations import generator_of, is_bases_path, is_in_config
from crddoc.rules.crds.model import (
    CopyResult,
    LeftOut,
    LiveCopy,
    Result,
    Standing,
)
from crddoc.rules.crds.recipes.recipes import Recipes
from crddoc.rules.crds.summary import cautions, summary_of
from crddoc.schema.compare import ABSENT


class Comparer:
    def __init__(
        self,
        inventory: Inventory,
        recipes: Recipes,
        frozen: Frozen,
        binder: Binder,
        planner: Planner,
        admission: Admission,
    ) -> None:
        self._inventory = inventory
        self._project = inventory.project
        self._recipes = recipes
        self._frozen = frozen
        self._binder = binder
        self._planner = planner
        self._admission = admission

    @cached_property
    def generator(self) -> ControllerGen:
        return ControllerGen(self._project.go)

    def compare(self, unit: Unit) -> list[Result]:
        """A result for each of the unit's copies."""
        left_out = self._left_out(unit)
        live = self._live(unit, left_out)
        results: dict[Crd, Result] = {**left_out}
        going: dict[Keys, Any] = {}
        for crd in live:
            results[crd] = self._result(crd, live, going)
            going = going | _metadata_going(results[crd])
        return [_superseded(crd, results[crd], live) or results[crd] for crd in unit.copies]

    def prepare(self, units: Sequence[Unit]) -> None:
        """Read the build, and build the schemas that comparing these will most likely need."""
        for unit in units:
            live = self.live_copies(unit)
            with suppress(ReadError):  # `compare` meets it again, and reports it
                if live and (kinds := self._binder.candidates(live[0])):
                    for plan in self._planner.plans(live[0], [], kinds, live[1:])[:1]:
                        generate(self.generator, plan.kinds, plan.options)

    def regenerate(self, copy: LiveCopy) -> GeneratedCrd:
        """What a copy was compared with. A worker cannot return it, for it holds all its Go."""
        directories = copy.packages.values()
        candidates = self._binder.candidates(copy.crd)
        kinds = {
            kind.package.version: kind
            for kind in candidates + self._binder.namesakes(candidates)
            if kind.package.directory in directories
        }
        return generate(self.generator, kinds, copy.options)

    def live_copies(self, unit: Unit) -> list[Crd]:
        """Those that are neither frozen nor switched off, the generator's own file first."""
        return self._live(unit, self._left_out(unit))

    def _left_out(self, unit: Unit) -> dict[Crd, LeftOut]:
        frozen = self._frozen.copies_of(unit)
        left_out = {crd: LeftOut(Standing.FROZEN, reason) for crd, reason in frozen.items()}
        for crd in unit.copies:
            if self._inventory.setting_for(crd).check is False:
                left_out[crd] = LeftOut(Standing.CONFIGURED, f"by {self._project.config.file}")
        return left_out

    def _live(self, unit: Unit, left_out: dict[Crd, LeftOut]) -> list[Crd]:
        return sorted((crd for crd in unit.copies if crd not in left_out), key=self.remoteness)

    def remoteness(self, crd: Crd) -> tuple[float, ...]:
        """Sorts the generator's own file before its copies, and those before their copies."""
        return (
            not self._recipes.generator_writes(crd.file),
            not generator_of(crd),
            not is_in_config(crd),
            self._inventory.is_aside(crd),
            self._recipes.distance_from_generator(crd),
            len(self._project.tree.memo(read_crds, crd.file).crds) > 1,  # a bundle
        )

    def is_vouched_for(self, crd: Crd) -> bool:
        """Whether the configuration, the build or the layout says that a copy is generated here."""
        setting = self._inventory.setting_for(crd)
        if setting.check or setting.package or is_bases_path(crd.file):
            return True
        directories = self._inventory.directories_of(crd.group)
        runs = self._recipes.of(crd).runs
        return any(run.covers(directory) for run in runs for directory in directories)

    def _mirrors_own_file(self, crd: Crd, siblings: list[Crd]) -> bool:
        """Whether a copy has the versions of the generator's file, however far the Go has moved."""
        if not (siblings and self.is_vouched_for(siblings[0])):
            return False
        with suppress(ReadError):  # which that file's own comparison reports
            return bool(dig(crd.load(), *VERSIONS) == dig(siblings[0].load(), *VERSIONS))
        return False

    def _result(self, crd: Crd, live: Sequence[Crd], going: dict[Keys, Any]) -> Result:
        try:
            kinds = self._binder.candidates(crd)
            if not kinds:
                return LeftOut(Standing.NO_GO, f"no Go kind {crd.kind} in the group {crd.group}")
            siblings = [other for other in live if other is not crd]
            if stub := self._plain_stub(crd, kinds, siblings):
                return stub
            return self._compare_copy(Committed(self._project.tree, crd, going), kinds, siblings)
        except ReadError as error:
            return error

    def _plain_stub(self, crd: Crd, kinds: list[Declared], siblings: list[Crd]) -> LeftOut | None:
        """Leaves out a third party's CRD before it is loaded, if its Go is plainly a stub."""
        if len(kinds) > 1 or self._binder.namesakes(kinds):
            return None
        if self.is_vouched_for(crd) or self._mirrors_own_file(crd, siblings):
            return None
        plan = self._planner.plans(crd, [kinds[0].package.version], kinds, [])[0]
        [root] = generate(self.generator, plan.kinds, plan.options).schemas.values()
        if not stubs.dwarfs_its_go(crd, root):
            return None
        return stubs.left_out_as_stub([kinds[0].package.directory])

    def _compare_copy(
        self, committed: Committed, kinds: list[Declared], siblings: list[Crd]
    ) -> Result:
        crd = committed.crd
        if not any(version.schema for version in committed.versions):
            return LeftOut(Standing.INCOMPLETE, "it has no schema, or a Helm action prints it")
        listed = [version.name for version in committed.versions]
        plans = self._planner.plans(crd, listed, kinds, siblings)
        shares_a_version = any(name in plan.kinds for plan in plans for name in listed)
        if not (shares_a_version or (plans and self._has_moved(crd, siblings))):
            names = ", ".join(listed)
            return LeftOut(Standing.NO_GO, f"no Go kind {crd.kind} in the version {names}")
        return self._best_result(committed, plans, siblings)

    def _best_result(
        self, committed: Committed, plans: list[Plan], siblings: list[Crd]
    ) -> CopyResult:
        """Try the plans until one fits, and sum up the one with the fewest mismatches."""
        tried = []
        for plan in plans:
            trial, inferred = infer(Trial(self.generator, committed, plan), OF_OPTIONS)
            tried.append((trial, inferred))
            if not (trial.mismatches or plan.has_twin):
                break
        best, inferred = min(tried, key=lambda pair: len(pair[0].mismatches))
        final, exceptions = infer(excusing_absent_versions(self._project.tree, best), OF_EXCEPTIONS)
        result = summary_of(final, inferred | exceptions, siblings, self._admission)
        for caution in cautions(result, best, [trial for trial, _ in tried]):
            result.unchecked.setdefault(caution, 0)
        return self._with_agreement(result, final, siblings)

    def _has_moved(self, crd: Crd, siblings: list[Crd]) -> bool:
        """Whether a copy that shares no version with the Go is still the project's own."""
        if self.is_vouched_for(crd):
            return True
        is_own_kind = any(self.is_vouched_for(one) or is_in_config(one) for one in (crd, *siblings))
        return is_own_kind and not self._inventory.is_aside(crd)

    def _with_agreement(self, result: CopyResult, trial: Trial, siblings: list[Crd]) -> CopyResult:
        """For a copy that may be a third party's or written by hand, the signs of either."""
        crd, plan = trial.committed.crd, trial.plan
        if self.is_vouched_for(crd) or self._mirrors_own_file(crd, siblings):
            return result
        is_by_hand = not (generator_of(crd) or plan.run) and trial.committed.looks_hand_written
        return result._replace(agreement=stubs.agreement_of(trial), looks_hand_written=is_by_hand)


def _metadata_going(result: Result) -> dict[Keys, Any]:
    """The labels and annotations that regenerating takes out of a file."""
    mismatches = result.mismatches if isinstance(result, CopyResult) else []
    going = (one for one in mismatches if one.expected is ABSENT)
    return {one.keys: one.actual for one in going if one.keys[:-1] in METADATA_SECTIONS}


def _superseded(crd: Crd, result: Result, live: Sequence[Crd]) -> LeftOut | None:
    """A kind with a new plural has a new file, and the old one is left over beside it."""
    mismatches = result.mismatches if isinstance(result, CopyResult) else []
    names = [f"{one.expected}.{crd.group}" for one in mismatches if one.keyword == "plural"]
    for other in live if names else ():
        has_new_name = other.name in names and other.name != crd.name
        if has_new_name and parent(other.file) == parent(crd.file):
            return LeftOut(Standing.NO_GO, f"{crd.kind} is now served as {other.name}")
    return None
