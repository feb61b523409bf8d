"""Sums up the trial that fits a copy best, as plain data that a worker can return."""

from crddoc.controllergen.remarks import Rejection
from crddoc.readers.build.commands import BuildLine
from crddoc.readers.crd.model import Crd
from crddoc.readers.yaml import dig
from crddoc.readers.yaml.indentation import MOST_SEARCHES
from crddoc.rules.crds.admission import Admission
from crddoc.rules.crds.choosing.inferences import OF_OPTIONS, infer
from crddoc.rules.crds.choosing.plans import as_the_copy_looks, is_source
from crddoc.rules.crds.comparing.committed import Committed
from crddoc.rules.crds.comparing.definition import ANNOTATION_KEYS
from crddoc.rules.crds.comparing.trial import Trial
from crddoc.rules.crds.locations import generator_of, stated_release
from crddoc.rules.crds.model import CopyResult, Making, Mismatch, are_few
from crddoc.rules.crds.recipes.model import GeneratorRun, UnreadStep


def summary_of(
    trial: Trial, inferred: dict[str, str], siblings: list[Crd], admission: Admission
) -> CopyResult:
    crd, plan, ledger = trial.committed.crd, trial.plan, trial.ledger
    making = Making(
        packages={name: kind.package.directory for name, kind in trial.generated.versions.items()},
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
        objections=admission.objections(trial),
        size=admission.size_of(crd, trial.actual),
    )
    if plan.run or generator_of(crd):
        result = result._replace(rejections=_certain_rejections(trial))
    return result


def cautions(result: CopyResult, best: Trial, trials: list[Trial]) -> list[str]:
    """Why a result leaves the check incomplete, although no node is unchecked."""
    return list(filter(None, (_twin_caution(best, trials), _bare_caution(result))))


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
