"""One run of `crddoc fix`: check, repair, and say what is left."""

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from crddoc.edits import DeleteCrd
from crddoc.engine.run import check
from crddoc.engine.selection import choose_rules
from crddoc.findings import Finding, Report
from crddoc.project import Project
from crddoc.rules.registry import RULES

if TYPE_CHECKING:
    from crddoc.diff.result import CrdDiff
    from crddoc.fix.plan import Repair
    from crddoc.fix.saved import Rewrite

# The rules that may have something new to say after a kind of change.
_CONSEQUENCES = {
    "crd-added": ["crd-missing"],  # a bundle may follow from the kustomization that now lists it
    "crd-invalid": ["crd-invalid"],
    "names-changed": ["crd-missing", "crd-orphaned"],
}


class Fixed(NamedTuple):
    """What one run has repaired, and the findings that it has left."""

    report: Report  # with the refused files among its failures
    left: list[Finding]
    repairs: "Sequence[Repair]" = ()  # made, or with `--diff` only planned

    @property
    def rewrites(self) -> "list[Rewrite]":
        return [rewrite for repair in self.repairs for rewrite in repair.rewrites]

    @property
    def diffs(self) -> "list[CrdDiff]":
        return [diff for repair in self.repairs for diff in repair.diffs]

    @property
    def omissions(self) -> list[str]:
        return sorted({omission for repair in self.repairs for omission in repair.omissions})

    @property
    def exit_status(self) -> int:
        could_not_finish = self.report.exit_status(strict=False) == 2
        return 2 if could_not_finish else int(bool(self.left or self.omissions))


def fix(open_project: Callable[[], Project], prune: bool, dry_run: bool) -> Fixed:
    """Checks and repairs, and does so once more for the rules that the repairs may have upset."""
    first = _round(open_project(), RULES, prune, dry_run)
    rules = _rules_in_doubt(first)
    if dry_run or first.report.failures or not rules:
        return first
    second = _round(open_project(), rules, prune, dry_run)
    report = first.report._replace(failures=second.report.failures)
    settled = [finding for finding in first.left if finding.rule not in rules]
    return Fixed(report, [*second.left, *settled], [*first.repairs, *second.repairs])


def _round(project: Project, rules: Collection[str], prune: bool, dry_run: bool) -> Fixed:
    report = _check(project, rules)
    taken = [finding for finding in report.findings if prune or not needs_pruning(finding)]
    edits = [edit for finding in taken for edit in finding.edits]
    if not edits:
        return Fixed(report, report.findings)

    from crddoc.fix.plan import plan_repairs
    from crddoc.fix.write import carry_out

    plan = plan_repairs(project, edits)
    if not dry_run:
        plan = carry_out(project.root, plan)
    repaired = set(filter(_has_whole_repair, taken))
    left = [finding for finding in report.findings if finding not in repaired]
    return Fixed(report._replace(failures=report.failures + plan.refusals), left, plan.repairs)


def _rules_in_doubt(fixed: Fixed) -> set[str]:
    """What was written may have cured or moved a finding that had no edit, or caused a new one."""
    if not fixed.rewrites:
        return set()
    written = {rewrite.file for rewrite in fixed.rewrites}
    rules = {finding.rule for finding in fixed.left if _may_have_changed(finding, written)}
    changes = (change for diff in fixed.diffs for change in diff.changes)
    return rules.union(*(_CONSEQUENCES.get(change.kind, ()) for change in changes))


def _may_have_changed(finding: Finding, written: set[str]) -> bool:
    """What a rule that repairs finds follows from Go or values, which are never written."""
    follows_from_sources = finding.rule in RULES and RULES[finding.rule].repairs
    files = {finding.file, *(place.file for place in finding.related)}
    return not (follows_from_sources and files.isdisjoint(written))


def _check(project: Project, wanted: Collection[str]) -> Report:
    """The errors of some rules, and the warnings that can be repaired or should have been."""
    rules = choose_rules(project, (), ())
    others = [one.id for one in rules if one.id not in wanted or not _matters(one.id, one.level)]
    report = check(project, ignore=others)
    findings = [one for one in report.findings if one.edits or _matters(one.rule, one.level)]
    return report._replace(findings=findings)


def _matters(rule: str, level: str) -> bool:
    return level == "error" or (rule in RULES and RULES[rule].repairs)


def needs_pruning(finding: Finding) -> bool:
    return any(isinstance(edit, DeleteCrd) for edit in finding.edits)


def _has_whole_repair(finding: Finding) -> bool:
    """Whether it has edits, and they leave none of its faults out."""
    places = {edit.place for edit in finding.edits}
    faults = finding.faults or finding.related
    return None in places or (bool(places) and places.issuperset(faults))
