"""A check's report for programs. docs/check.md describes the keys."""

import json
from typing import Any

from crddoc.findings import Finding, Place, Report, skip_unreadable
from crddoc.render.style import relative


def render_json(report: Report) -> str:
    scope = report.scope
    skipped = sorted([*report.skipped, *map(skip_unreadable, report.failures)])
    document = {
        "findings": [_finding(finding, scope) for finding in report.findings],
        "skipped": [{"file": relative(file, scope), "reason": why} for file, why, *_ in skipped],
        "unchecked": [item._asdict() for item in report.unchecked],
        "failures": [
            {"file": relative(error.file, scope), "line": error.line, "cause": error.cause}
            for error in report.failures
        ],
        "summary": _summary(report),
    }
    return json.dumps(document, indent=2) + "\n"


def _summary(report: Report) -> dict[str, int]:
    return {
        "crds": 0,
        "compared": 0,
        **{name: tally.number for name, tally in report.tallies.items()},
        "unchecked": report.unchecked_nodes,
        "ignored": report.ignored,
        "held_back": report.held_back,
    }


def _place(place: Place, scope: str) -> dict[str, Any]:
    return {
        "file": relative(place.file, scope),
        "line": place.line,
        "path": place.path,
        "crd": place.subject,
        "version": place.version,
    }


def _finding(finding: Finding, scope: str) -> dict[str, Any]:
    entry = {
        "rule": finding.rule,
        "level": finding.level,
        "message": finding.message,
        "file": relative(finding.file, scope),
        "line": finding.line,
        "related": [_place(place, scope) for place in finding.related],
        "advice": finding.advice,
    }
    if finding.texts:
        entry["actual"], entry["expected"] = finding.texts
    return entry
