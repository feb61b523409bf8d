"""The rule for Go that controller-gen rejects."""

from collections.abc import Iterator, Sequence

from crddoc.controllergen.release import NEWEST
from crddoc.controllergen.remarks import Rejection
from crddoc.controllergen.unreadable import unreadable_markers
from crddoc.files.tree import parent
from crddoc.findings import Finding, Outcome, Unsettled
from crddoc.project import Project
from crddoc.reach import Reach
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.locations import stated_release
from crddoc.rules.crds.model import LiveCopy
from crddoc.rules.crds.reporting.coverage import Coverage


def check(
    project: Project, comparison: Comparison, coverage: Coverage, reach: Reach
) -> Iterator[Outcome]:
    yield from coverage.outcomes
    sources = comparison.sources
    yield from _beyond_the_kinds(project, sources, reach)
    in_kinds = [rejection for copy in sources for rejection in copy.result.rejections]
    for rejection in dict.fromkeys([*in_kinds, *_in_unused_types(project, sources)]):
        yield Finding(
            rejection.file,
            rejection.line,
            f"{rejection.label} {rejection.message}",
            identity=(rejection.label, rejection.message),
            advice=f"controller-gen stops with an error here. {rejection.remedy}".strip(),
        )


def _in_unused_types(project: Project, sources: Sequence[LiveCopy]) -> Iterator[Rejection]:
    """The generator reads every marker of a package, whether a kind needs it or not."""
    releases = {
        directory: copy.options.release
        for copy in sources
        if stated_release(copy.crd)
        for directory in copy.packages.values()
    }
    for directory, release in releases.items():
        yield from unreadable_markers([project.go.package(directory)], release)


def _beyond_the_kinds(
    project: Project, sources: Sequence[LiveCopy], reach: Reach
) -> Iterator[Unsettled]:
    """A changed package in which no kind was reached. Its CRDs would say which release reads it."""
    compared = {directory for copy in sources for directory in copy.packages.values()}
    changed = project.api_directories & set(map(parent, reach.files))
    packages = [project.go.package(directory) for directory in changed - compared]
    return (Unsettled(one.file) for one in unreadable_markers(packages, NEWEST))


SUMMARY = "Go that controller-gen rejects"
WHY = (
    "controller-gen exits with an error at a field with no JSON tag, or at a marker that does "
    "not fit its type. The CRD then lacks the field or the validation, so it looks up to date, "
    "and the next person to regenerate finds the build broken."
)
