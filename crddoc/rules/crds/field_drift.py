"""The rule for a field or version on one side only."""

from collections.abc import Iterator

from crddoc.findings import Finding, Outcome
from crddoc.rules.crds.reporting.causes import Cause
from crddoc.rules.crds.reporting.report import DriftReport
from crddoc.schema.compare import ABSENT


def check(report: DriftReport) -> Iterator[Outcome]:
    return report.outcomes("field-drift", _describe)


def _describe(cause: Cause) -> Finding:
    label, module, first = cause.site.label, cause.site.module, cause.first
    what = f"field `{first.keys[-1]}`" if first.path else f"version {first.version}"
    if module:
        message = f"the fields that {label} takes from {module} are not those in the CRD"
    elif first.actual is ABSENT:
        message = f"the CRD lacks the {what}, which {label} declares"
    else:
        message = f"the CRD has the {what}, which {label} does not generate"
    return cause.finding(message)


SUMMARY = "A field or version that only the Go types or only the CRD has"
WHY = (
    "The API server drops, without a word, any field that the CRD does not list, so a new Go "
    "field does nothing until the CRD is regenerated. A field that only the CRD has is "
    "accepted from users and then never read."
)
