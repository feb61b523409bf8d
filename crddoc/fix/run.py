"""One run of `crddoc fix`: check, repair, and say what is left."""

from collections.abc import Collection

from crddoc.engine.run import check
from crddoc.engine.selection import choose_rules
from crddoc.files.directory import WorkTree
from crddoc.findings import Finding, Report
from crddoc.fix.result import Fixed, needs_pruning
from crddoc.project import Project
from crddoc.rules.registry import RULES

# The rules that may have something new to say after a kind of change.
_CONSEQUENCES = {
    "crd-added": ["crd-missing"],  # a bundle may follow from the kustomization that now lists it
    "crd-invalid": ["crd-invalid"],
    "names-changed": ["crd-missing", "crd-orphaned"],
}


def fix(project: Project, prune: bool, dry_run: bool) -> Fixed:
    """All is worked out before anything is written, so a dry run shows what a real one does."""
    fixed = _two_rounds(project, prune)
    work = project.tree if isinstance(project.tree, WorkTree) else None
    unmerged = work.unmerged() if work else set()
    if suspects := fixed.unreadable | unmerged.intersection(project.paths):
        from crddoc.fix.conflicts import through_conflicts

        fixed = through_conflicts(project, suspects, fixed, lambda side: _two_rounds(side, prune))
    if work and not project.changes and _may_follow_a_rewording(fixed):
        from crddoc.fix.uncommitted import with_left_behind

        fixed = with_left_behind(project, work, fixed)
    if dry_run or not fixed.rewrites:
        return fixed
    from crddoc.fix.write import write_files

    refusals = write_files(project.root, fixed.rewrites)
    written = [rewrite for rewrite in fixed.rewrites if rewrite.file not in refusals]
    return fixed._replace(rewrites=written).failing_with(refusals.values())


def _may_follow_a_rewording(fixed: Fixed) -> bool:
    """CRDs that needed no repair tell nothing, for the generator may just have written them."""
    changes = [change for diff in fixed.diffs for change in diff.changes]
    return not fixed.report.failures and (not changes or any(one.is_wording for one in changes))


def _two_rounds(project: Project, prune: bool) -> Fixed:
    """Checks and repairs, and does so once more for the rules that the repairs may have upset."""
    first = _round(project, RULES, prune)
    rules = _rules_in_doubt(first)
    if first.report.failures or not rules:
        return first
    from crddoc.fix.draft import after
    from crddoc.fix.saved import one_after_another

    second = _round(after(project, first.rewrites), rules, prune)
    settled = [finding for finding in first.left if finding.rule not in rules]
    rewrites = one_after_another(first.rewrites, second.rewrites)
    omissions = sorted({*first.omissions, *second.omissions})
    both = Fixed(first.report, [*second.left, *settled], rewrites, omissions)
    return both.failing_with(second.report.failures)


def _round(project: Project, rules: Collection[str], prune: bool) -> Fixed:
    report = _check(project, rules)
    taken = [finding for finding in report.findings if prune or not needs_pruning(finding)]
    edits = [edit for finding in taken for edit in finding.edits]
    if not edits:
        return Fixed(report, report.findings)
    from crddoc.fix.plan import plan_repairs

    plan = plan_repairs(project, edits)
    repaired = set(filter(_has_whole_repair, taken))
    left = [finding for finding in report.findings if finding not in repaired]
    return Fixed(report, left, plan.rewrites, plan.omissions).failing_with(plan.refusals)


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


def _has_whole_repair(finding: Finding) -> bool:
    """Whether it has edits, and they leave none of its faults out."""
    places = {edit.place for edit in finding.edits}
    faults = finding.faults or finding.related
    return None in places or (bool(places) and places.issuperset(faults))
