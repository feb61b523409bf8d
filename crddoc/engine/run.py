"""One check, from a directory to a report."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from crddoc.analyses import Analyses, Selection
from crddoc.config import load_config
from crddoc.engine import directives
from crddoc.engine.ignores import validate_ignores
from crddoc.engine.outcomes import run_rules
from crddoc.engine.report import make_report, with_source_lines
from crddoc.engine.selection import choose_rules
from crddoc.errors import CrddocError, ReadError
from crddoc.files.directory import Directory, WorkTree, open_directory
from crddoc.files.git import GitError, git, work_tree_base
from crddoc.files.module_cache import ModuleCache
from crddoc.findings import Outcome, Report, Unchecked, skip_unreadable
from crddoc.project import Progress, Project
from crddoc.rules.registry import RULES

if TYPE_CHECKING:
    from crddoc.files.changes import Changes


def open_project(
    path: str,
    opened: tuple[Directory, str] | None = None,
    *,
    since: str | None = None,
    base: str | None = None,
    modules: ModuleCache | None = None,
    progress: Progress = lambda done, total: None,
) -> Project:
    """`since` compares with the merge base of that revision, and `base` with the very commit."""
    tree, scope = opened or open_directory(path)
    config = load_config(tree, scope)
    validate_ignores(config)
    changes = None if since is None and base is None else _changes(path, tree, since, base)
    needles = [directives.NEEDLE, *(needle for rule in RULES.values() for needle in rule.needles)]
    return Project(
        tree,
        tree.root,
        scope,
        config,
        needles=needles,
        modules=modules,
        changes=changes,
        progress=progress,
    )


def _changes(path: str, tree: Directory, since: str | None, base: str | None) -> "Changes":
    from crddoc.files.changes import Changes

    if not isinstance(tree, WorkTree):
        raise CrddocError(f"--since needs a git repository: {_why_untracked(path)}")
    return Changes(tree, base or work_tree_base(tree.root, since or ""))


def _why_untracked(path: str) -> str:
    try:
        git(path, "rev-parse", "--git-dir")
    except GitError as error:
        return str(error)
    return f"git tracks nothing in {path}"


def check(project: Project, select: Sequence[str] = (), ignore: Sequence[str] = ()) -> Report:
    rules = choose_rules(project.config, select, ignore, since=project.changes is not None)
    analyses = Analyses(project, Selection([rule.id for rule in rules]))
    outcomes = run_rules(analyses, rules)
    report = make_report(project, rules, [*_gaps_in_listing(project), *outcomes.head])
    if project.changes and report.findings:
        from crddoc.engine.since import hold_back_old

        report = hold_back_old(analyses, rules, report, outcomes.base)
    return with_source_lines(project.tree, report)


def _gaps_in_listing(project: Project) -> Iterator[Outcome]:
    tree = project.tree
    if isinstance(tree, Directory) and tree.caveat:
        yield Unchecked(tree.caveat)
    for error in project.unlisted:
        cause = f"{error.cause}; make it readable, or add it to `exclude` in crddoc.toml"
        failure = ReadError(error.file, 0, cause)
        # git has listed whatever is tracked there, so nothing that is committed goes unseen.
        yield skip_unreadable(failure) if isinstance(tree, WorkTree) else failure
