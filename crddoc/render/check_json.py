"""A check's report for programs. docs/check.md describes the keys."""

import json
from typing import Any

from crddoc.findings import Finding, Report, skip_unreadable
from crddoc.render.style import relative


def render_json(report: Report) -> str:
    scope = report.scope
    skipped = sorted([*report.skipped, *map(skip_unreadable, report.failures)])
    document = {
        "findings": [_finding(finding, scope) for finding in report.findings],
        "skipped": [{"file": relative(s.file, scope), "reason": s.reason} for s in skipped],
        "unchecked": [item._asdict() for item in report.unchecked],
        "failures": [
            {"file": relative(error.file, scope), "line": error.line, "cause": error.cause}
            for error in report.failures
        ],
        "summary": {"crds": 0, "compared": 0}
        | report.tallies
        | {
            "unchecked": report.unchecked_nodes,
            "ignored": report.ignored,
            "held_back": report.held_back,
        },
    }
    return json.dumps(document, indent=2) + "\n"


def _finding(finding: Finding, scope: str) -> dict[str, Any]:
    entry = {
        "rule": finding.rule,
        "level": finding.level,
        "message": finding.message,
        "file": relative(finding.file, scope),
        "line": finding.line,
        "related": [
            place._asdict() | {"file": relative(place.file, scope)} for place in finding.related
        ],
        "advice": finding.advice,
    }
    if finding.texts:
        entry["actual"], entry["expected"] = finding.texts
    return entry
