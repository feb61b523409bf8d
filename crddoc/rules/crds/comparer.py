"""Compares every copy of one kind with its Go. This is the unit of parallel work."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from crddoc.controllergen.generate import ControllerGen, GeneratedCrd
from crddoc.controllergen.remarks import Rejection
from crddoc.errors import ReadError
from crddoc.files.tree import parent
from crddoc.readers.build.commands import BuildLine
from crddoc.readers.crd.discover import read_crds
from crddoc.readers.crd.model import Crd
from crddoc.readers.go.packages import Declared
from crddoc.readers.yaml import Keys, dig
from crddoc.readers.yaml.indentation import MOST_SEARCHES
from crddoc.rules.crds.admission import Admission
from crddoc.rules.crds.choosing import stubs
from crddoc.rules.crds.choosing.binding import Binder
from crddoc.rules.crds.choosing.frozen import Frozen
from crddoc.rules.crds.choosing.inferences import OF_EXCEPTIONS, OF_OPTIONS, infer
from crddoc.rules.crds.choosing.plans import Plan, Planner, as_the_copy_looks, is_source
from crddoc.rules.crds.choosing.sparse import excusing_absent_versions
from crddoc.rules.crds.comparing.committed import Committed
from crddoc.rules.crds.comparing.definition import ANNOTATION_KEYS, METADATA_SECTIONS, VERSIONS
from crddoc.rules.crds.comparing.trial import Trial, generate
from crddoc.rules.crds.inventory import Inventory, Unit
from crddoc.rules.crds.locations import generator_of, is_bases_path, is_in_config, stated_release
from crddoc.rules.crds.model import (
    CopyResult,
    LeftOut,
    LiveCopy,
    Making,
    Mismatch,
    Result,
    Standing,
    are_few,
)
from crddoc.rules.crds.recipes.model import GeneratorRun, UnreadStep
from crddoc.rules.crds.recipes.recipes import Recipes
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
        result = self._summary(final, inferred | exceptions, siblings)
        for caution in (_twin_caution(best, [trial for trial, _ in tried]), _bare_caution(result)):
            if caution:
                result.unchecked.setdefault(caution, 0)
        return result

    def _has_moved(self, crd: Crd, siblings: list[Crd]) -> bool:
        """Whether a copy that shares no version with the Go is still the project's own."""
        if self.is_vouched_for(crd):
            return True
        is_own_kind = any(self.is_vouched_for(one) or is_in_config(one) for one in (crd, *siblings))
        return is_own_kind and not self._inventory.is_aside(crd)

    def _summary(self, trial: Trial, inferred: dict[str, str], siblings: list[Crd]) -> CopyResult:
        crd, plan, ledger = trial.committed.crd, trial.plan, trial.ledger
        making = Making(
            packages={
                name: kind.package.directory for name, kind in trial.generated.versions.items()
            },
            options=trial.generated.options,
            run=plan.run,
            recipe=plan.recipe,
            applied=tuple(edit for edit, _ in trial.edited.applied),
            unread=tuple(trial.edited.unread),
            is_source=is_source(plan, crd),
            is_untouched=trial.is_exact and not trial.edited.applied,
            other_generator=_other_generator(trial, siblings),
        )
        mismatches = _with_lines(trial.committed, _with_safe_repairs(trial, _blaming_build(trial)))
        result = CopyResult(
            making,
            mismatches,
            ledger.shared_nodes,
            frozenset(ledger.doubted),
            ledger.unchecked,
            inferred,
            absent_sources=frozenset(ledger.absent_sources),
            objections=self._admission.objections(trial),
            size=self._admission.size_of(crd, trial.actual),
        )
        if plan.run or generator_of(crd):
            result = result._replace(rejections=_certain_rejections(trial))
        if self.is_vouched_for(crd) or self._mirrors_own_file(crd, siblings):
            return result
        is_by_hand = not (generator_of(crd) or plan.run) and trial.committed.looks_hand_written
        return result._replace(agreement=stubs.agreement_of(trial), looks_hand_written=is_by_hand)


def _metadata_going(result: Result) -> dict[Keys, Any]:
    """The labels and annotations that regenerating takes out of a file."""
    mismatches = result.mismatches if isinstance(result, CopyResult) else []
    going = (one for one in mismatches if one.expected is ABSENT)
    return {one.keys: one.actual for one in going if one.keys[:-1] in METADATA_SECTIONS}


def _other_generator(trial: Trial, siblings: list[Crd]) -> UnreadStep | None:
    """A fork or another generator may make a kind of which no copy has controller-gen's name."""
    crd, run = trial.committed.crd, trial.plan.run
    if any(map(generator_of, [crd, *siblings])) or are_few(trial.mismatches):
        return None
    is_left_off = dig(trial.edited.expected, *ANNOTATION_KEYS) is None  # by an option or an edit
    if is_left_off or (run and run.is_schemapatch):
        return None
    first = min(one.file for one in [crd, *siblings])
    return UnreadStep(run.origin if run else BuildLine(first, 1), "another generator")


def _superseded(crd: Crd, result: Result, live: Sequence[Crd]) -> LeftOut | None:
    """A kind with a new plural has a new file, and the old one is left over beside it."""
    mismatches = result.mismatches if isinstance(result, CopyResult) else []
    names = [f"{one.expected}.{crd.group}" for one in mismatches if one.keyword == "plural"]
    for other in live if names else ():
        has_new_name = other.name in names and other.name != crd.name
        if has_new_name and parent(other.file) == parent(crd.file):
            return LeftOut(Standing.NO_GO, f"{crd.kind} is now served as {other.name}")
    return None


def _blaming_build(trial: Trial) -> list[Mismatch]:
    """Marks the mismatches that come from a new pin or new options, and not from the Go."""
    if not (trial.plan.run and trial.mismatches and _may_come_from_build(trial)):
        return trial.mismatches
    plan = as_the_copy_looks(trial.plan, trial.committed.crd)
    as_it_looks, _ = infer(trial.under(plan), OF_OPTIONS)
    from_go = {
        mismatch.spot for mismatch in as_it_looks.mismatches if mismatch.keys != ANNOTATION_KEYS
    }
    return [one._replace(comes_from_build=one.spot not in from_go) for one in trial.mismatches]


def _may_come_from_build(trial: Trial) -> bool:
    """Within one release, the options decide only on descriptions and on nested metadata."""
    is_same_release = trial.options.release == stated_release(trial.committed.crd)
    differs_in_text = any(one.rule == "description-drift" for one in trial.mismatches)
    return differs_in_text or trial.differs_in_object_meta or not is_same_release


def _certain_rejections(trial: Trial) -> tuple[Rejection, ...]:
    run = trial.plan.run
    return tuple(one for one in trial.generated.rejections if _stops(run, one))


def _stops(run: GeneratorRun | None, rejection: Rejection) -> bool:
    """Whether the build is sure to fail there. An option that is not known may let it pass."""
    if run is None:
        return not rejection.option
    may_be_allowed = rejection.option and run.has_unknown_options
    is_not_looked_at = rejection.is_of_versions and run.is_schemapatch
    return not (run.may_fail or may_be_allowed or is_not_looked_at)


def _with_safe_repairs(trial: Trial, mismatches: list[Mismatch]) -> list[Mismatch]:
    """Of Go that the generator rejects, only the descriptions are certain."""
    if not _certain_rejections(trial):
        return mismatches
    return [
        one if one.rule == "description-drift" else one._replace(repairs=()) for one in mismatches
    ]


def _with_lines(committed: Committed, mismatches: list[Mismatch]) -> list[Mismatch]:
    if not 0 < len(mismatches) <= MOST_SEARCHES:
        return mismatches  # so many may never be reported, so their lines can wait
    lines = committed.crd.lines(committed.body, [mismatch.keys for mismatch in mismatches])
    return [one._replace(line=line) for one, line in zip(mismatches, lines, strict=True)]


def _twin_caution(best: Trial, trials: list[Trial]) -> str:
    """Says so if the result depends on which of two packages is the source."""
    spots = {mismatch.spot for mismatch in best.mismatches}
    for trial in trials:
        is_rival = trial.plan.has_twin and trial.plan.kinds != best.plan.kinds
        if is_rival and {mismatch.spot for mismatch in trial.mismatches} != spots:
            chosen, other = (_directories(one) for one in (best, trial))
            return (
                f"{best.committed.crd.file} may come from {min(other - chosen or other)}, and was "
                f"compared with {min(chosen - other or chosen)}, which fits better; "
                "name its `package` under [[crd]] in crddoc.toml"
            )
    return ""


def _directories(trial: Trial) -> set[str]:
    return {kind.package.directory for kind in trial.plan.kinds.values()}


def _bare_caution(result: CopyResult) -> str:
    if "no-descriptions" not in result.inferred:
        return ""
    return (
        "some CRDs have no descriptions, so no comment was compared with them; "
        "if that is meant, set max-desc-len = 0 under [[crd]] in crddoc.toml"
    )
