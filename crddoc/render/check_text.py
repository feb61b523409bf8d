"""A check's report for a person at a terminal."""

from collections import Counter
from collections.abc import Iterator

from crddoc.findings import Finding, Place, Report
from crddoc.phrasing import shortened
from crddoc.render.style import Style, plural, relative
from crddoc.render.words import marked_words

_PLACES_SHOWN = 5
_REASONS_SHOWN = 5
_LONGEST_QUOTE = 200


def render_text(report: Report, style: Style, verbose: bool) -> str:
    lines = [
        line
        for finding in report.findings
        for line in (*_finding(finding, report.scope, style, verbose), "")
    ]
    if verbose:
        for note in report.notes:
            lines.append(
                style(f"note: {relative(note.file, report.scope)}:{note.line}: {note.text}")
            )
    for skip in report.skipped:
        if verbose or skip.unreadable:
            lines.append(style(f"skipped {relative(skip.file, report.scope)}: {skip.reason}"))
    lines += map(style, unchecked_lines(report, verbose))
    lines.append(style(outcome_line(report), bold=True))
    hint = " (--verbose lists them)" if report.skipped and not verbose else ""
    lines.append(coverage_line(report) + hint)
    return "\n".join(lines) + "\n"


def _finding(finding: Finding, scope: str, style: Style, verbose: bool) -> Iterator[str]:
    label = f"{finding.level}[{finding.rule}]"
    label = style(label, "red" if finding.level == "error" else "yellow", bold=True)
    yield f"{label}: {style(finding.message, bold=True)}"
    margin = " " * len(str(finding.line))
    arrow, bar, equals = (style(sign, "blue") for sign in ("-->", "|", "="))
    yield f"{margin}{arrow} {style(relative(finding.file, scope))}:{finding.line}"
    if quote := finding.source_line.strip():
        quote = shortened(quote, _LONGEST_QUOTE)
        yield f"{style(str(finding.line), 'blue')} {bar} {style(quote)}"
    if finding.texts:
        yield f"{margin} {equals} {marked_words(*finding.texts, style)}"
    shown = finding.related if verbose else finding.related[:_PLACES_SHOWN]
    for place in shown:
        yield f"{margin} {equals} {style(place_text(place, scope))}"
    if hidden := len(finding.related) - len(shown):
        files = plural(len({place.file for place in finding.related}), "file")
        yield f"{margin} {equals} and {plural(hidden, 'more place')}, {files} in all"
    if finding.advice:
        yield f"{margin} {equals} {style('help', 'cyan')}: {style(finding.advice)}"


def place_text(place: Place, scope: str) -> str:
    parts = (f"{relative(place.file, scope)}:{place.line}", place.version, place.path)
    return " ".join(filter(None, parts))


def unchecked_lines(report: Report, verbose: bool) -> Iterator[str]:
    items = sorted(report.unchecked, key=lambda item: -item.nodes)
    shown = items if verbose else items[:_REASONS_SHOWN]
    for item in shown:
        count = f"{plural(item.nodes, 'node')}: " if item.nodes else ""
        yield f"unchecked: {count}{item.reason}"
    if hidden := len(items) - len(shown):
        yield f"unchecked: {plural(hidden, 'more reason')} (--verbose lists them)"


def outcome_line(report: Report) -> str:
    levels = Counter(finding.level for finding in report.findings)
    parts = [plural(number, level) for level, number in sorted(levels.items())]
    if report.failures:
        parts.append(f"{plural(len(report.failures), 'file')} could not be checked")
    if not parts:
        parts = ["Nothing was checked" if report.checked_nothing else "No findings"]
    if report.held_back:
        parts.append(f"{plural(report.held_back, 'older finding')} held back")
    if report.ignored:
        parts.append(f"{report.ignored:,} ignored")
    return ", ".join(parts) + "."


def coverage_line(report: Report) -> str:
    tallies = report.tallies
    parts = [
        f"{plural(tallies.get('crds', 0), 'CRD')} bound",
        f"{plural(tallies.get('compared', 0), 'node')} compared",
        f"{report.unchecked_nodes:,} unchecked",
        *(
            plural(number, name.removesuffix("s"))
            for name, number in tallies.items()
            if number and name not in ("crds", "compared", "comments")
        ),
        f"{plural(len({skip.file for skip in report.skipped}), 'file')} skipped",
    ]
    return ", ".join(parts)
