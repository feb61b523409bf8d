"""One run of `crddoc fix`: check, repair, and say what is left."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from crddoc.edits import DeleteCrd
from crddoc.engine.run import check
from crddoc.engine.selection import choose_rules
from crddoc.errors import ReadError
from crddoc.findings import Finding, Report
from crddoc.project import Project
from crddoc.rules.registry import RULES

if TYPE_CHECKING:
    from crddoc.fix.plan import Repair


class Fixed(NamedTuple):
    repairs: "list[Repair]"  # made, or with `--diff` only planned
    report: Report  # of the last check, with the refused files among its failures
    left: list[Finding]

    @property
    def omissions(self) -> list[str]:
        return [omission for repair in self.repairs for omission in repair.omissions]

    @property
    def exit_status(self) -> int:
        could_not_finish = self.report.exit_status(strict=False) == 2
        return 2 if could_not_finish else int(bool(self.left or self.omissions))


def fix(open_project: Callable[[], Project], prune: bool, dry_run: bool) -> Fixed:
    project = open_project()
    report = _check(project)
    taken = [finding for finding in report.findings if prune or not needs_pruning(finding)]
    repairs, refusals = _repair(project, taken, dry_run)
    repaired = set(filter(_has_whole_repair, taken))
    left = [finding for finding in report.findings if finding not in repaired]
    fixed = Fixed(repairs, report._replace(failures=report.failures + refusals), left)
    if dry_run or refusals or not _needs_second_look(fixed):
        return fixed
    report = _check(open_project())
    return Fixed(repairs, report, report.findings)


def _repair(
    project: Project, findings: list[Finding], dry_run: bool
) -> "tuple[list[Repair], list[ReadError]]":
    edits = [edit for finding in findings for edit in finding.edits]
    if not edits:
        return [], []
    from crddoc.fix.plan import plan_repairs

    repairs, refusals = plan_repairs(project, edits)
    if dry_run:
        return repairs, refusals
    return [_written(project.root, repair, refusals) for repair in repairs], refusals


def _needs_second_look(fixed: Fixed) -> bool:
    """What was written may have cured a finding that had no edit, or caused a new one."""
    return any(fixed.left or repair.is_doubtful for repair in fixed.repairs)


def _check(project: Project) -> Report:
    """A check that keeps every error, and the warnings of rules that repair."""
    rules = choose_rules(project, (), ())
    others = [rule.id for rule in rules if not _matters(rule.id, rule.level)]
    report = check(project, ignore=others)
    findings = [finding for finding in report.findings if _matters(finding.rule, finding.level)]
    return report._replace(findings=findings)


def _matters(rule: str, level: str) -> bool:
    return level == "error" or (rule in RULES and RULES[rule].repairs)


def needs_pruning(finding: Finding) -> bool:
    return any(isinstance(edit, DeleteCrd) for edit in finding.edits)


def _has_whole_repair(finding: Finding) -> bool:
    """Whether it has edits, and they leave none of its faults out."""
    places = {edit.place for edit in finding.edits}
    return None in places or (bool(places) and places.issuperset(finding.faults))


def _written(root: str, repair: "Repair", refusals: list[ReadError]) -> "Repair":
    """Write a repair's files, and give it back without those that were refused."""
    from crddoc.fix.write import write_file

    done = []
    for rewrite in repair.rewrites:
        try:
            write_file(root, rewrite)
            done.append(rewrite)
        except ReadError as error:
            refusals.append(error)
    return repair._replace(rewrites=done, diffs=repair.diffs if done else [])
