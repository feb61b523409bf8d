"""A check's report for a person at a terminal."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from crddoc.findings import Finding, Place, Report, foremost
from crddoc.phrasing import shortened
from crddoc.render.style import Style, plural, relative
from crddoc.render.words import marked_words

_PLACES_SHOWN = 5
_REASONS_SHOWN = 5
_LONGEST_QUOTE = 200
_NOTHING_CHECKED = (
    "nothing was checked: found no CRD that belongs to a Go package with a +groupName marker, "
    "no chart and no sanitiser; `crddoc check --verbose` lists what was skipped, "
    "and PATH must hold both the Go and the CRDs"
)


def render_text(report: Report, style: Style, verbose: bool, fold: bool = False) -> str:
    """`fold` shows only a few warnings of a rule that has many, so that they hide nothing else."""
    folded = _many_warnings(report.findings) if fold else {}
    lines: list[str] = []

    def show(finding: Finding) -> None:
        lines.extend([*_finding(finding, report.scope, style, verbose), ""])

    for finding in report.findings:
        if finding.level == "error" or finding.rule not in folded:
            show(finding)
    for rule, warnings in folded.items():
        shown = foremost(warnings)
        for finding in shown:
            show(finding)
        rest = plural(len(warnings) - len(shown), f"more {rule} warning")
        lines += [style(f"and {rest} (--verbose lists them)", "yellow"), ""]
    lines += map(style, _remarks(report, verbose))
    lines.append(style(outcome_line(report), bold=True))
    hint = " (--verbose lists them)" if report.skipped and not verbose else ""
    lines.append(coverage_line(report) + hint)
    return "\n".join(lines) + "\n"


def _many_warnings(findings: list[Finding]) -> dict[str, list[Finding]]:
    """The warnings of each rule that has more than a few."""
    by_rule = defaultdict(list)
    for finding in findings:
        if finding.level == "warning":
            by_rule[finding.rule].append(finding)
    return {rule: found for rule, found in sorted(by_rule.items()) if foremost(found) != found}


def _remarks(report: Report, verbose: bool) -> Iterator[str]:
    if verbose:
        for note in report.notes:
            yield f"note: {relative(note.file, report.scope)}:{note.line}: {note.text}"
    for skip in report.skipped:
        if verbose or skip.unreadable or skip.is_notable:
            yield f"skipped {relative(skip.file, report.scope)}: {skip.reason}"
    yield from unchecked_lines(report, verbose)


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
    for detail in _details(finding, scope, style, verbose):
        yield f"{margin} {equals} {detail}"
    if finding.advice:
        first, *others = map(style, finding.advice.split("\n"))
        yield f"{margin} {equals} {style('help', 'cyan')}: {first}"
        yield from (f"{margin}     {line}" for line in others)


def _details(finding: Finding, scope: str, style: Style, verbose: bool) -> Iterator[str]:
    """How its texts differ, and its other places."""
    if finding.texts:
        yield marked_words(*finding.texts, style)
    shown = finding.related if verbose else finding.related[:_PLACES_SHOWN]
    for place in shown:
        yield style(place_text(place, scope))
    if hidden := len(finding.related) - len(shown):
        files = plural(len({place.file for place in finding.related}), "file")
        yield f"and {plural(hidden, 'more place')}, {files} in all"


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


def obstacle_lines(report: Report) -> list[str]:
    """Why the run cannot pass, apart from the files that could not be read."""
    if report.obstacles or report.failures:
        return [obstacle.reason for obstacle in report.obstacles]
    return [_NOTHING_CHECKED] if report.checked_nothing else []


def outcome_line(report: Report) -> str:
    """It reads as a clean pass only if everything was checked."""
    levels = Counter(finding.level for finding in report.findings)
    parts = [plural(number, level) for level, number in sorted(levels.items())]
    if report.failures:
        parts.append(f"{plural(len(report.failures), 'file')} could not be checked")
    gap = _gap(report)
    if not parts:
        parts.append("Nothing was checked" if report.checked_nothing else _no_findings(gap))
    if report.held_back:
        parts.append(f"{plural(report.held_back, 'older finding')} held back")
    if report.ignored:
        parts.append(f"{report.ignored:,} ignored")
    return f"{gap}{', '.join(parts)}."


def _gap(report: Report) -> str:
    """A sentence on what was not checked, unless the rest of the line already shows a failure."""
    if report.has_errors or report.failures or report.checked_nothing:
        return ""
    if report.unchecked_nodes:
        return f"Incomplete: {plural(report.unchecked_nodes, 'node')} could not be checked. "
    if report.unchecked or report.obstacles:
        return "Incomplete: not everything could be checked. "
    return ""


def _no_findings(gap: str) -> str:
    return "No findings in the rest" if gap else "No findings"


def coverage_line(report: Report) -> str:
    others = [
        plural(tally.number, tally.name.removesuffix("s"))
        for tally in report.tallies.values()
        if tally.number and not tally.second_to and tally.name not in ("crds", "compared")
    ]
    parts = [
        f"{plural(report.number_of('crds'), 'CRD')} bound",
        f"{plural(report.number_of('compared'), 'node')} compared",
        f"{report.unchecked_nodes:,} unchecked",
        *others,
        f"{plural(len({skip.file for skip in report.skipped}), 'file')} skipped",
    ]
    return ("Within reach of the change: " if report.is_narrowed else "") + ", ".join(parts)
