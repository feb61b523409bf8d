"""A check's report as SARIF 2.1.0, within the limits of GitHub code scanning."""

import json
import os
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, reduce
from typing import Any, NamedTuple
from urllib.parse import quote

from crddoc import __version__
from crddoc.errors import ReadError
from crddoc.findings import Finding, Report
from crddoc.fix.saved import Rewrite
from crddoc.render.check_github import by_importance, message_lines, other_places
from crddoc.render.check_text import obstacle_lines
from crddoc.render.fix_sarif import sarif_fixes
from crddoc.render.github import cut
from crddoc.render.style import plural, printable

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# Code scanning rejects the whole of a file that passes one of these.
_MOST_RESULTS = 25_000
_MOST_GZIPPED_BYTES = 9_500_000  # 10 MB, less what the upload adds
_LONGEST_DESCRIPTION = 1024
_MOST_RELATED = 100  # it takes 1,000, and keeps 100

_LONGEST_MESSAGE = 4096
_HASHED_UNITS = 100


class RuleText(NamedTuple):
    id: str
    level: str
    summary: str
    why: str


def render_sarif(
    report: Report,
    rules: Sequence[RuleText],
    read: Callable[[str], bytes],
    repairs: Mapping[Finding, Sequence[Rewrite]],
) -> str:
    """`read` gives the bytes of a file, for the fingerprints of its lines."""
    known = {rule.id: rule for rule in rules}
    fingerprints = cache(lambda file: _Fingerprints(file, read))
    results = [
        _result(finding, list(known).index(finding.rule))
        | sarif_fixes(repairs.get(finding, ()))
        | fingerprints(finding.shown_at.file).at(finding.shown_at.line)
        for finding in by_importance(report.findings)[:_MOST_RESULTS]
    ]
    while True:
        text = json.dumps(_document(report, rules, results), indent=1) + "\n"
        data = text.encode()
        if len(data) <= _MOST_GZIPPED_BYTES or len(zlib.compress(data)) <= _MOST_GZIPPED_BYTES:
            return text
        del results[len(results) // 2 :]


def _document(report: Report, rules: Sequence[RuleText], results: list[Any]) -> dict[str, Any]:
    driver = {"name": "crddoc", "semanticVersion": __version__, "rules": list(map(_rule, rules))}
    invocation = {
        "executionSuccessful": report.exit_status(strict=False) != 2,
        "toolExecutionNotifications": list(_notifications(report, len(results))),
    }
    run = {"tool": {"driver": driver}, "invocations": [invocation], "results": results}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(rule: RuleText) -> dict[str, Any]:
    why = rule.why or rule.summary
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": cut(why, _LONGEST_DESCRIPTION)},
        "help": {"text": why},
        "defaultConfiguration": {"level": rule.level},
    }


def _result(finding: Finding, rule_index: int) -> dict[str, Any]:
    file, line, end_line, _ = finding.shown_at
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.level,
        "message": _message(*message_lines(finding)),
        "locations": [_location(file, line, end_line)],
        "relatedLocations": [
            {"id": number}
            | _location(place.file, place.line)
            | ({"message": _message(place.path)} if place.path else {})
            for number, place in enumerate(other_places(finding)[:_MOST_RELATED], 1)
        ],
    }


def _notifications(report: Report, results: int) -> Iterator[dict[str, Any]]:
    def notification(level: str, text: str, file: str = "", line: int = 0) -> dict[str, Any]:
        locations = [_location(file, line)] if file else []
        return {"level": level, "message": _message(text), "locations": locations}

    for error in report.failures:
        yield notification("error", error.cause, error.file, error.line)
    for reason in obstacle_lines(report):
        yield notification("error", reason)
    if left_out := len(report.findings) - results:
        yield notification("warning", f"{plural(left_out, 'finding')} did not fit in this file")
    for skip in report.skipped:
        if skip.unreadable:
            yield notification("warning", skip.reason, skip.file)
    for item in report.unchecked:
        yield notification("note", f"unchecked: {item.reason}")


def _location(file: str, line: int, end_line: int = 0) -> dict[str, Any]:
    line = max(line, 1)
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(os.fsencode(file))},
            "region": {"startLine": line, "endLine": max(line, end_line)},
        }
    }


def _message(*lines: str) -> dict[str, str]:
    """Plain text in SARIF still has links, `[text](target)`, and placeholders, `{0}`."""
    text = cut("\n".join(map(printable, lines)), _LONGEST_MESSAGE)
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": re.sub(r"\{\d+\}", r"{\g<0>}", text)}


class _Fingerprints:
    """`primaryLocationLineHash` as upload-sarif computes it, for it warns of any other value.

    A line is known by the first hundred UTF-16 units from its start, not counting spaces and
    tabs, and by how many lines so far have begun in the same way.
    """

    def __init__(self, file: str, read: Callable[[str], bytes]) -> None:
        try:
            text = read(file).decode(errors="replace")
        except ReadError:
            text = ""
        text = re.sub("\r\n?", "\n", text).replace(" ", "").replace("\t", "") + "\uffff"
        seen: Counter[str] = Counter()
        self._lines: list[tuple[str, int]] = []
        for start in (0, *(match.end() for match in re.finditer("\n", text))):
            window = text[start : start + _HASHED_UNITS]
            seen[window] += 1
            self._lines.append((window, seen[window]))

    def at(self, line: int) -> dict[str, Any]:
        window, occurrence = self._lines[min(max(line, 1), len(self._lines)) - 1]
        data = window.ljust(_HASHED_UNITS, "\0").encode("utf-16")[2:]  # in native byte order
        units = memoryview(data).cast("H")[:_HASHED_UNITS]
        value = reduce(lambda total, unit: (total * 37 + unit) % 2**64, units, 0)
        return {"partialFingerprints": {"primaryLocationLineHash": f"{value:x}:{occurrence}"}}
