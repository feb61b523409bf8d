"""A check's report as GitHub Actions annotations."""

from collections.abc import Iterator

from crddoc.findings import Finding, Place, Report
from crddoc.render.check_text import (
    coverage_line,
    obstacle_lines,
    outcome_line,
    place_text,
    unchecked_lines,
)
from crddoc.render.github import Annotation, log_line, render_annotations
from crddoc.render.style import plural
from crddoc.render.words import marked_words

_PLACES_SHOWN = 5
# These change what the API server accepts or keeps. The other rules are about words.
_GRAVEST_RULES = ("field-drift", "marker-drift")


def render_github(report: Report) -> str:
    return render_annotations(annotations(report)) + closing_lines(report)


def annotations(report: Report) -> Iterator[Annotation]:
    """The most important first. What stopped the check comes before what it found."""
    for error in report.failures:
        yield Annotation("error", error.cause, error.file, error.line, title="crddoc: unreadable")
    for reason in obstacle_lines(report):
        yield Annotation("error", reason, title="crddoc")
    for finding in by_importance(report.findings):
        file, line, end_line, _ = finding.shown_at
        message = "\n".join(message_lines(finding))
        yield Annotation(finding.level, message, file, line, end_line, f"crddoc: {finding.rule}")


def closing_lines(report: Report) -> str:
    skipped = [f"skipped {skip.file}: {skip.reason}" for skip in report.skipped if skip.unreadable]
    totals = (outcome_line(report), coverage_line(report))
    return "".join(map(log_line, (*skipped, *unchecked_lines(report, verbose=False), *totals)))


def by_importance(findings: list[Finding]) -> list[Finding]:
    def rank(finding: Finding) -> tuple[bool, bool, bool]:
        return finding.level == "error", finding.shown_at.touched, finding.rule in _GRAVEST_RULES

    return sorted(findings, key=rank, reverse=True)


def message_lines(finding: Finding) -> Iterator[str]:
    """A finding as plain text. What may be long comes last, because messages are cut."""
    yield finding.message
    if finding.advice:
        yield from finding.advice.split("\n")
    if finding.texts:
        yield marked_words(*finding.texts)
    places = other_places(finding)
    for place in places[:_PLACES_SHOWN]:
        yield f"See {place_text(place, '')}"
    if len(places) > _PLACES_SHOWN:
        yield f"and {plural(len(places) - _PLACES_SHOWN, 'more place')}"


def other_places(finding: Finding) -> list[Place]:
    """The related places, after the finding's own if it is shown in another file."""
    if finding.shown_at.file == finding.file:
        return list(finding.related)
    return [Place(finding.file, finding.line), *finding.related]
