"""The rule for a description that its comment does not generate."""

from collections.abc import Iterator

from crddoc.findings import Finding, Outcome
from crddoc.rules.crds.reporting.causes import Cause
from crddoc.rules.crds.reporting.report import DriftReport
from crddoc.schema.compare import ABSENT


def check(report: DriftReport) -> Iterator[Outcome]:
    return report.outcomes("description-drift", _describe)


def _describe(cause: Cause) -> Finding:
    label, module = cause.site.label, cause.site.module
    expected, actual = cause.first.expected, cause.first.actual
    if module:
        message = f"descriptions that {label} takes from {module} are out of date in the CRD"
    elif actual is ABSENT:
        message = f"the comment on {label} is missing from the CRD"
    elif expected is ABSENT:
        message = f"the CRD has a description for {label}, which has no comment to generate it"
    else:
        message = f"the CRD's description of {label} is not what its comment generates"
    old, new = ("" if text is ABSENT else str(text) for text in (actual, expected))
    return cause.finding(message, (old, new))


SUMMARY = "A CRD description that is not what its Go comment generates"
WHY = (
    "Users read the CRD's description, through `kubectl explain`, and reviewers read the Go "
    "comment. When the two differ, either the CRD was not regenerated, or it was edited by "
    "hand and the next regeneration will undo the edit. The comparison is exact, by the rules "
    "of the controller-gen release that wrote the CRD."
)
