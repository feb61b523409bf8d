"""Finds the stale files that only a comment's old text gives away, as `--since HEAD` does."""

from crddoc.engine.run import check
from crddoc.engine.selection import choose_rules
from crddoc.files.changes import Changes
from crddoc.files.directory import WorkTree
from crddoc.files.git import find_commit
from crddoc.files.tree import parent
from crddoc.findings import Finding
from crddoc.fix.draft import after
from crddoc.fix.result import Fixed
from crddoc.project import Project


def with_left_behind(project: Project, work: WorkTree, fixed: Fixed) -> Fixed:
    """The same, with those files among the findings that are left."""
    commit = find_commit(work.root, "HEAD")
    changes = Changes(work, commit) if commit else None
    if not changes or project.api_directories.isdisjoint(map(parent, changes.paths)):
        return fixed
    rules = [one.id for one in choose_rules(project, (), ()) if one.repairs and one.new_is_error]
    if not rules:
        return fixed
    report = check(after(project, fixed.rewrites).since(changes), select=rules)
    named = {place.file for finding in fixed.left for place in finding.faults}
    errors = (finding for finding in report.findings if finding.level == "error")
    new = {_cause(one): one for one in errors if {at.file for at in one.faults} - named}
    kept = [finding for finding in fixed.left if _cause(finding) not in new]
    return fixed._replace(left=[*kept, *new.values()])


def _cause(finding: Finding) -> tuple[str, tuple[str, ...]]:
    return finding.rule, finding.identity
