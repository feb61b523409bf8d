"""The rule for any other keyword or setting that the Go does not generate."""

from collections.abc import Iterator
from typing import Any

from crddoc.findings import Finding, Outcome
from crddoc.rules.crds.reporting.causes import Cause
from crddoc.rules.crds.reporting.report import DriftReport
from crddoc.schema.compare import ABSENT

_LONGEST_INLINE = 40  # characters; a longer value is shown below the message


def check(report: DriftReport) -> Iterator[Outcome]:
    return report.outcomes("marker-drift", _describe)


def _describe(cause: Cause) -> Finding:
    first = cause.first
    subject = cause.site.label_with_module
    ours, theirs = _spelled(first.expected), _spelled(first.actual)
    is_long = max(len(ours), len(theirs)) > _LONGEST_INLINE
    if first.keyword == "required" and isinstance(first.expected, bool):
        ours, theirs = ("required", "optional") if first.expected else ("optional", "required")
        message = f"{subject} is {ours} in Go, but {theirs} in the CRD"
    elif first.expected is ABSENT:
        value = "" if is_long else f": {theirs}"
        message = f"the CRD has `{first.keyword}{value}` for {subject}, which no marker explains"
    elif first.actual is ABSENT:
        value = "" if is_long else f": {ours}"
        message = f"the CRD lacks `{first.keyword}{value}`, which {subject} generates"
    elif is_long:
        message = f"`{first.keyword}` in the CRD is not what {subject} generates"
    else:
        message = f"{subject} generates `{first.keyword}: {ours}`, but the CRD has {theirs}"
    return cause.finding(message, (theirs, ours) if is_long else None)


def _spelled(value: Any) -> str:
    import json

    return "" if value is ABSENT else json.dumps(value, sort_keys=True, ensure_ascii=False)


SUMMARY = "A type, requirement, validation, default or column that the Go does not generate"
WHY = (
    "Markers and Go types decide what the API server accepts, but only once the CRD is "
    "regenerated. Until then a new bound, enum or default is not enforced, and anything typed "
    "into the YAML by hand is lost at the next regeneration."
)
