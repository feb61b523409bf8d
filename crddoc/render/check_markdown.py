"""A check's report for a job summary or a comment. Paths start at the root of the repository."""

from collections.abc import Iterator
from textwrap import indent

from crddoc.findings import Finding, Report
from crddoc.phrasing import location
from crddoc.render.check_github import by_importance, other_places
from crddoc.render.check_text import (
    coverage_line,
    obstacle_lines,
    outcome_line,
    place_text,
    unchecked_lines,
)
from crddoc.render.markdown import (
    SUMMARY_BYTES,
    changed_words,
    code,
    code_block,
    escape,
    fit,
    prose,
    size,
)
from crddoc.render.style import plural

_PLACES_SHOWN = 3
_GAPS_BYTES = 20_000


def render_markdown(report: Report, limit: int = SUMMARY_BYTES) -> str:
    head = f"## crddoc check\n\n**{outcome_line(report)}** {escape(coverage_line(report))}.\n\n"
    for reason in obstacle_lines(report):
        head += f"Error: {prose(reason)}.\n\n"
    tail = _gaps(report)
    room = limit - size(head + tail)
    failures = [
        f"- **unreadable** {code(location(error.file, error.line))}: {prose(error.cause)}\n"
        for error in report.failures
    ]
    findings = by_importance(report.findings)
    items = failures + [_headline(one) + "".join(_details(one)) for one in findings]
    if sum(map(size, items)) > room:  # every finding in brief is better than some in full
        items = failures + list(map(_headline, findings))
    return head + fit(items, room, _omitted) + tail


def _headline(finding: Finding) -> str:
    where = code(location(finding.shown_at.file, finding.shown_at.line))
    return f"- **{finding.level}** `{finding.rule}` {where}: {prose(finding.message)}\n"


def _details(finding: Finding) -> Iterator[str]:
    if finding.texts:
        yield f"  - Text: {changed_words(*finding.texts)}\n"
    if places := other_places(finding):
        shown = ", ".join(code(place_text(place, "")) for place in places[:_PLACES_SHOWN])
        hidden = len(places[_PLACES_SHOWN:])
        yield f"  - See {shown}{f' and {hidden:,} more' if hidden else ''}\n"
    if finding.advice:
        first, _, verbatim = finding.advice.partition("\n")
        yield f"  - {prose(first)}\n"
        if verbatim:
            yield indent(code_block(verbatim), "    ")


def _gaps(report: Report) -> str:
    items = [f"- {prose(line)}\n" for line in unchecked_lines(report, verbose=True)]
    unreadable = [skip for skip in report.skipped if skip.unreadable]
    items += [f"- {code(skip.file)}: {escape(skip.reason)}\n" for skip in unreadable]
    if not items:
        return ""
    listing = fit(items, _GAPS_BYTES, _omitted)
    return f"\n<details><summary>What could not be checked</summary>\n\n{listing}\n</details>\n"


def _omitted(number: int) -> str:
    return f"\n{plural(number, 'more item')} did not fit; `crddoc check --verbose` lists all.\n"
