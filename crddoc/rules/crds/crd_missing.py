"""The rule for a kind with no CRD, or a set that lacks one."""

from collections.abc import Iterator

from crddoc.edits import Edit
from crddoc.findings import Finding, Outcome, Place
from crddoc.phrasing import listed
from crddoc.project import Project
from crddoc.rules.crds.kinds.absences import Absence, Absences
from crddoc.rules.crds.kinds.additions import Additions
from crddoc.rules.crds.kinds.intent import Intent
from crddoc.rules.crds.kinds.model import ServedKind
from crddoc.rules.crds.kinds.outputs import Outputs
from crddoc.rules.crds.kinds.served import ServedKinds
from crddoc.rules.crds.kinds.sets import Kustomizations
from crddoc.rules.crds.kinds.successions import Successions
from crddoc.rules.crds.model import GoKind
from crddoc.rules.crds.recipes.model import GeneratorRun
from crddoc.rules.crds.reporting.advice import fix_for_whole_kinds, how_to_regenerate
from crddoc.rules.crds.reporting.causes import Cause
from crddoc.rules.crds.reporting.report import DriftReport
from crddoc.rules.crds.reporting.settings_advice import Setting, say_so


def check(
    project: Project,
    report: DriftReport,
    served: ServedKinds,
    intent: Intent,
    outputs: Outputs,
    absences: Absences,
    additions: Additions,
    successions: Successions,
    kustomizations: Kustomizations,
) -> Iterator[Outcome]:
    yield from report.outcomes("crd-missing", _describe)
    yield from _absent_from_sets(project, served, absences, outputs, additions)
    for kind in served.by_key.values():
        if edits := tuple(successions.edits(kind)):
            yield _not_in_predecessors_place(project, kind, edits)
        for path, run in outputs.emptied_output(kind).items():
            finding = _without_original(kind, path, run, additions)
            yield finding._replace(level="error" if kustomizations.lists(path) else "warning")
    for version in served.declared:
        if overlooking := intent.run_that_overlooks(version):
            yield _overlooked(version, overlooking)


def _absent_from_sets(
    project: Project,
    served: ServedKinds,
    absences: Absences,
    outputs: Outputs,
    additions: Additions,
) -> Iterator[Finding]:
    for key, all_absences in absences.by_kind.items():
        kind = served.by_key[key]
        errors = [one for one in all_absences if one.level == "error"]
        warnings = [one for one in all_absences if one.level == "warning"]
        if errors or not kind.copies:
            yield _missing(project, kind, errors, outputs, additions)
        if warnings:
            yield _perhaps_left_out(kind, warnings)


def _describe(cause: Cause) -> Finding:
    return cause.finding(f"no CRD has {cause.site.label} in its version {cause.first.version}")


def _missing(
    project: Project,
    kind: ServedKind,
    absences: list[Absence],
    outputs: Outputs,
    additions: Additions,
) -> Finding:
    places = [_place(kind, absence) for absence in absences]
    sets = [absence.crd_set for absence in absences]
    edits = additions.edits(kind, dict(zip(places, sets, strict=True)))
    or_fix = f", or run {fix_for_whole_kinds(project)}" if edits else ""
    if kind.copies:
        message = f"the CRD of {kind.name} is missing from {listed(one.label for one in sets)}"
        advice = f"Add it beside the others{or_fix}. Until then it is not installed with them."
    else:
        message = f"the kind {kind.name} has no CRD"
        regenerate = how_to_regenerate(next(iter(outputs.runs_for(kind)), None))
        advice = f"{regenerate}{or_fix}, and commit the new file."
        advice += _if_meant(project, kind, outputs)
    site = kind.site
    identity = (kind.group, kind.name)
    return Finding(site.file, site.line, message, identity, tuple(places), advice, edits=edits)


def _if_meant(project: Project, kind: ServedKind, outputs: Outputs) -> str:
    """How to say that a kind has no CRD on purpose, where the build may see to that unseen."""
    if unread := outputs.unread_step_of(kind):
        path, step = unread
        condition = f"{step.program} at {step.origin} deletes it"
        return " " + say_so(project, condition, Setting("recipe", {"run": f"rm {path}"}))
    if outputs.runs_for(kind):
        return ""
    return " If it is to have none, put `//crddoc:ignore crd-missing REASON` above the type."


def _not_in_predecessors_place(
    project: Project, kind: ServedKind, edits: tuple[Edit, ...]
) -> Finding:
    site = kind.site
    return Finding(
        site.file,
        site.line,
        f"the CRD of {kind.name} is missing where the one that it replaces is installed from",
        identity=(kind.group, kind.name, "successor"),
        related=tuple(edit.place for edit in edits if edit.place),
        advice=f"Add it beside the old one, or run {fix_for_whole_kinds(project)}.",
        edits=edits,
    )


def _without_original(
    kind: ServedKind, path: str, run: GeneratorRun, additions: Additions
) -> Finding:
    edit = additions.first_file(kind, path, run)
    site = kind.site
    return Finding(
        site.file,
        site.line,
        f"the CRD of {kind.name} is missing from {run.output}, where the generator writes it",
        identity=(kind.group, kind.name, "only copies"),
        advice=f"{how_to_regenerate(run)}, and commit the file or add it to .gitignore.",
        edits=(edit,) if edit else (),
    )


def _perhaps_left_out(kind: ServedKind, absences: list[Absence]) -> Finding:
    site = kind.site
    sets = listed(absence.crd_set.label for absence in absences)
    return Finding(
        site.file,
        site.line,
        f"the CRD of {kind.name} is not in {sets}, which has others of its group",
        identity=(kind.group, kind.name, "may be meant"),
        related=tuple(_place(kind, absence) for absence in absences),
        advice="Add it there, unless it is left out on purpose.",
        level="warning",
    )


def _overlooked(kind: GoKind, run: GeneratorRun) -> Finding:
    return Finding(
        kind.site.file,
        kind.site.line,
        f"{kind.name} in {kind.directory} gets no CRD, for the generator does not read its package",
        identity=(kind.group, kind.name, "not read"),
        related=(Place(run.origin.file, run.origin.line, "the generator's paths"),),
        advice="Add the package to the generator's `paths=`, unless it is not to be served yet.",
        level="warning",
    )


def _place(kind: ServedKind, absence: Absence) -> Place:
    crd_set = absence.crd_set
    if crd_set.form in ("bundle", "kustomization"):
        return Place(crd_set.path, 1, "lacks it", kind.crd_name)
    return Place(crd_set.members[0].crd.file, 1, "it belongs beside this one", kind.crd_name)


SUMMARY = "A kind with no CRD, or a chart, bundle or kustomization that lacks one of its set"
WHY = (
    "A new kind's CRD is a new file. `git diff --exit-code` after regenerating does not notice "
    "a file that was never added, nor a chart or a kustomization that was never told of it. "
    "Without the CRD no cluster serves the kind, and an operator that watches it cannot start."
)
