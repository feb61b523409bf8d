from collections.abc import Iterator

from crddoc.findings import Finding, Outcome
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.recipes.recipes import GO_GENERATE
from crddoc.rules.crds.reporting.coverage import Coverage
from crddoc.rules.rule import Rule


def check(comparison: Comparison, coverage: Coverage) -> Iterator[Outcome]:
    yield from coverage.outcomes
    for rejection in comparison.rejections:
        yield Finding(
            rejection.file,
            rejection.line,
            f"{rejection.label} {rejection.message}",
            identity=(rejection.label, rejection.message),
            advice=f"controller-gen stops with an error here. {rejection.remedy}".strip(),
        )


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
