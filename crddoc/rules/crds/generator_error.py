from collections.abc import Iterator, Sequence

from crddoc.controllergen.remarks import Rejection
from crddoc.controllergen.unreadable import unreadable_markers
from crddoc.findings import Finding, Outcome
from crddoc.project import Project
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.locations import stated_release
from crddoc.rules.crds.model import LiveCopy
from crddoc.rules.crds.recipes.recipes import GO_GENERATE
from crddoc.rules.crds.reporting.coverage import Coverage
from crddoc.rules.rule import Rule


def check(project: Project, comparison: Comparison, coverage: Coverage) -> Iterator[Outcome]:
    yield from coverage.outcomes
    sources = comparison.sources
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


RULE = Rule(
    id="generator-error",
    level="error",
    summary="Go that controller-gen rejects",
    why=(
        "controller-gen exits with an error at a field with no JSON tag, or at a marker that does "
        "not fit its type. The CRD then lacks the field or the validation, so it looks up to date, "
        "and the next person to regenerate finds the build broken."
    ),
    check=check,
    needles=(GO_GENERATE,),
)
