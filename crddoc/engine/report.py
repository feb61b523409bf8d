"""Sorts what the rules yielded into a report."""

from collections.abc import Sequence
from itertools import groupby
from typing import TypeVar

from crddoc.analyses import Analyses
from crddoc.engine.ignores import Ignores
from crddoc.errors import ReadError
from crddoc.files.tree import Tree, ancestors
from crddoc.findings import (
    Finding,
    Note,
    Obstacle,
    Outcome,
    Report,
    Skip,
    Tally,
    Unchecked,
    Unsettled,
    reading_order,
)
from crddoc.project import Project
from crddoc.rules.rule import Rule

T = TypeVar("T")


def make_report(analyses: Analyses, rules: Sequence[Rule], outcomes: list[Outcome]) -> Report:
    """Rules that share work repeat its outcomes, and each counts once."""

    def distinct(kind: type[T]) -> list[T]:
        return list(dict.fromkeys(outcome for outcome in outcomes if isinstance(outcome, kind)))

    project, is_narrowed = analyses.project, not analyses.reach.is_everything
    failures = list({error.args: error for error in distinct(ReadError)}.values())
    failed_files = {error.file for error in failures}
    found = distinct(Finding)
    ignores = Ignores(project)
    kept = list(filter(None, map(ignores.apply, found)))
    # An ignore may be meant for what could not be read.
    unused = [] if failures else list(ignores.unused(rules, is_narrowed))
    return Report(
        scope=project.scope,
        findings=sorted(kept + unused, key=reading_order),
        skipped=sorted(skip for skip in distinct(Skip) if skip.file not in failed_files),
        unchecked=sorted(distinct(Unchecked)),
        # Of two with one name, the larger.
        tallies={tally.name: tally for tally in sorted(distinct(Tally))},
        notes=distinct(Note),
        failures=sorted(failures, key=lambda error: error.args),
        obstacles=tuple(distinct(Obstacle)),
        ignored=len(found) - len(kept),
        is_narrowed=is_narrowed,
        is_unsettled=bool(distinct(Unsettled)),
    )


def only_about(project: Project, report: Report, paths: Sequence[str]) -> Report:
    """With the findings that have a place in some files or directories."""
    named = set(paths)

    def is_named(file: str) -> bool:
        return not named.isdisjoint(ancestors(file))

    def concerns(finding: Finding) -> bool:
        return is_named(finding.file) or any(is_named(place.file) for place in finding.faults)

    unseen = set(filter(project.tree.is_file, paths)).difference(project.paths)
    skips = [Skip(path, "it is excluded, ignored or vendored", is_notable=True) for path in unseen]
    return report._replace(
        findings=list(filter(concerns, report.findings)),
        older=tuple(filter(concerns, report.older)),
        skipped=sorted([*skips, *(skip for skip in report.skipped if is_named(skip.file))]),
    )


def with_source_lines(tree: Tree, report: Report) -> Report:
    quoted = []
    for file, findings in groupby(report.findings, key=lambda finding: finding.file):
        lines = tree.source(file).split(b"\n") if tree.is_file(file) else []
        for finding in findings:
            line = b"".join(lines[finding.line - 1 : finding.line])
            quoted.append(finding._replace(source_line=line.decode(errors="replace")))
    return report._replace(findings=quoted)
