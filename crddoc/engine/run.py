"""One check, from a directory to a report."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from crddoc.analyses import Analyses, Selection
from crddoc.config import load_config
from crddoc.engine import directives
from crddoc.engine.ignores import UNUSED_IGNORE, validate_ignores
from crddoc.engine.outcomes import run_rules
from crddoc.engine.report import make_report, with_source_lines
from crddoc.engine.selection import choose_rules
from crddoc.errors import CrddocError, ReadError
from crddoc.files.directory import Directory, WorkTree, open_directory
from crddoc.files.git import GitError, git, work_tree_base
from crddoc.files.module_cache import ModuleCache
from crddoc.findings import Outcome, Report, Unchecked, skip_unreadable
from crddoc.project import Progress, Project
from crddoc.reach import ANY_INPUT, EVERYTHING, Reach
from crddoc.rules.registry import LISTINGS
from crddoc.rules.rule import Rule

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
    needles = [directives.NEEDLE, *(needle for one in LISTINGS.values() for needle in one.needles)]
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


def check(
    project: Project, select: Sequence[str] = (), ignore: Sequence[str] = (), whole: bool = False
) -> Report:
    """With `--since`, only what the change can reach is checked, unless `whole` is set."""
    reach = EVERYTHING if whole else _reach(project)
    report = _check(project, choose_rules(project, select, ignore, reach), reach)
    if report.is_narrowed and _needs_the_whole(report):
        report = _check(project, choose_rules(project, select, ignore), EVERYTHING)
    return with_source_lines(project.tree, report)


def _reach(project: Project) -> Reach:
    if project.changes is None:
        return EVERYTHING
    from crddoc.reach.tracing import reach_of

    reach = reach_of(project, project.changes)
    # A directive may name any rule, and only that rule can show whether it is in use.
    has_directive = directives.NEEDLE in reach.needles
    return reach._replace(inputs=ANY_INPUT) if has_directive else reach


def _needs_the_whole(report: Report) -> bool:
    """An ignore that has lost its finding may still have one beyond the reach."""
    return report.is_unsettled or any(one.rule == UNUSED_IGNORE for one in report.findings)


def _check(project: Project, rules: Sequence[Rule], reach: Reach) -> Report:
    analyses = Analyses(project, Selection([rule.id for rule in rules]), reach)
    outcomes = run_rules(analyses, rules)
    report = make_report(analyses, rules, [*_gaps_in_listing(project), *outcomes.head])
    if project.changes and report.findings and not report.is_unsettled:
        from crddoc.engine.since import hold_back_old

        report = hold_back_old(analyses, rules, report, outcomes.base)
    return report


def _gaps_in_listing(project: Project) -> Iterator[Outcome]:
    tree = project.tree
    if isinstance(tree, Directory) and tree.caveat:
        yield Unchecked(tree.caveat)
    for error in project.unlisted:
        cause = f"{error.cause}; make it readable, or add it to `exclude` in crddoc.toml"
        failure = ReadError(error.file, 0, cause)
        # git has listed whatever is tracked there, so nothing that is committed goes unseen.
        yield skip_unreadable(failure) if isinstance(tree, WorkTree) else failure
