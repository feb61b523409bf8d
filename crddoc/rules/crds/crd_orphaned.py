"""The rule for a generated CRD whose Go is gone."""

from collections.abc import Iterator

from crddoc.edits import DeleteCrd, Edit, RemoveValue
from crddoc.findings import Finding, Outcome
from crddoc.project import Project
from crddoc.rules.crds.kinds.orphans import Orphan, Orphans
from crddoc.rules.crds.kinds.sets import Kustomizations
from crddoc.rules.crds.reporting.advice import fix_for_whole_kinds
from crddoc.rules.crds.reporting.causes import Cause, excerpt_of
from crddoc.rules.crds.reporting.report import DriftReport
from crddoc.rules.crds.reporting.settings_advice import Setting, say_so
from crddoc.rules.crds.sites import place_of_crd


def check(
    project: Project, report: DriftReport, orphans: Orphans, kustomizations: Kustomizations
) -> Iterator[Outcome]:
    yield from report.outcomes("crd-orphaned", _describe)
    for orphan in orphans.found:
        yield _finding(project, orphan, orphans, kustomizations)


def _describe(cause: Cause) -> Finding:
    """The kind is still in the Go, under another spelling or in other versions."""
    first = cause.first
    if first.keyword == "kind":
        return cause.finding(
            f"the CRD is for the kind {first.actual}, which is now {first.expected}"
        )
    return cause.finding(
        f"the CRD is for {cause.site.label} {first.version}, a version that the Go no longer has"
    )


def _finding(
    project: Project, orphan: Orphan, orphans: Orphans, kustomizations: Kustomizations
) -> Finding:
    crd = orphan.copies[0]
    message = f"the CRD {crd.name} is left over: {orphans.what_became_of(crd)}"
    places = [place_of_crd(copy) for copy in orphan.copies]
    edits: list[Edit] = []
    for copy, place in zip(orphan.copies, places, strict=True):
        edits.append(DeleteCrd(excerpt_of(copy), copy.keys, place))
        for document, keys in kustomizations.entries_for(copy):
            edits.append(RemoveValue(document, keys, place))
    unchecked = Setting("crd", {"name": crd.name, "check": False})
    or_fix = f", or run {fix_for_whole_kinds(project, '--prune')}" if orphan.is_certain else ""
    advice = (
        f"Regenerating does not delete it. Delete it{or_fix}; objects in "
        "clusters need a migration of their own. "
    ) + say_so(project, "it is a third party's", unchecked)
    return Finding(
        crd.file,
        places[0].line,
        message,
        identity=(crd.name,),
        related=tuple(places),
        advice=advice,
        edits=tuple(edits) if orphan.is_certain else (),
        level="error" if orphan.is_certain else "warning",
    )


SUMMARY = "A generated CRD whose Go kind is gone"
WHY = (
    "controller-gen writes files and never deletes one, so the CRD of a deleted, renamed or "
    "moved kind survives every regeneration. Clusters go on installing it, and accept objects "
    "that no controller reads."
)
