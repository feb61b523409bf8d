"""Finds the stale files that only a comment's old text gives away, as `--since HEAD` does."""

from collections.abc import Iterator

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
    new = {_cause(one): one for one in _new_errors(project, work, fixed)}
    kept = [finding for finding in fixed.left if _cause(finding) not in new]
    return fixed._replace(left=[*kept, *new.values()])


def _new_errors(project: Project, work: WorkTree, fixed: Fixed) -> Iterator[Finding]:
    """Those in files that `fix` does not name yet."""
    changes = _uncommitted_api_changes(project, work)
    rules = [one.id for one in choose_rules(project, (), ()) if one.repairs and one.new_is_error]
    if not (changes and rules):
        return
    named = _files_at_fault(*fixed.left)
    for finding in check(after(project, fixed.rewrites).since(changes), select=rules).findings:
        if finding.level == "error" and _files_at_fault(finding) - named:
            yield finding


def _uncommitted_api_changes(project: Project, work: WorkTree) -> Changes | None:
    commit = find_commit(work.root, "HEAD")
    if not commit:
        return None
    changes = Changes(work, commit)
    return None if project.api_directories.isdisjoint(map(parent, changes.paths)) else changes


def _files_at_fault(*findings: Finding) -> set[str]:
    return {place.file for finding in findings for place in finding.faults}


def _cause(finding: Finding) -> tuple[str, tuple[str, ...]]:
    return finding.rule, finding.identity
