"""One check, from a directory to a report."""

from collections.abc import Iterator, Sequence

from crddoc.analyses import Analyses, Selection
from crddoc.config import load_config
from crddoc.engine import directives
from crddoc.engine.home import at_home
from crddoc.engine.ignores import UNUSED_IGNORE, has_ignores, validate_ignores
from crddoc.engine.outcomes import run_rules
from crddoc.engine.report import make_report, with_source_lines
from crddoc.engine.selection import choose_rules
from crddoc.errors import ReadError
from crddoc.files.directory import Directory, WorkTree
from crddoc.files.module_cache import ModuleCache
from crddoc.files.opening import Opened, open_tree
from crddoc.findings import Outcome, Report, Unchecked, skip_unreadable
from crddoc.parallel import Progress, no_progress
from crddoc.project import Project
from crddoc.reach import ANY_INPUT, EVERYTHING, Reach
from crddoc.reach.tracing import reach_of
from crddoc.rules.registry import RULES
from crddoc.rules.rule import Rule


def open_project(
    path: str | None,
    *,
    since: str | None = None,
    base: str | None = None,
    modules: ModuleCache | None = None,
    progress: Progress = no_progress,
) -> Project:
    """With no path, the project that the current directory belongs to."""
    opened = open_tree(path or ".", since, base)
    return project_of(at_home(opened) if path is None else opened, modules, progress)


def project_of(
    opened: Opened,
    modules: ModuleCache | None = None,
    progress: Progress = no_progress,
) -> Project:
    """Reads the configuration. Raises CrddocError if that has a mistake."""
    tree, scope, changes = opened
    config = load_config(tree, scope)
    validate_ignores(config)
    needles = [directives.NEEDLE, *(needle for one in RULES.values() for needle in one.needles)]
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


def check(
    project: Project,
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    whole: bool = False,
    fold: bool = False,
) -> Report:
    """With `--since`, only what the change can reach is checked, unless `whole` is set.

    With `fold`, the warnings that folded text leaves out may lack their advice.
    """
    reach = EVERYTHING if whole else _reach(project)
    report = _check(project, choose_rules(project, select, ignore, reach), reach, fold)
    if report.is_narrowed and _needs_the_whole(report):
        report = _check(project, choose_rules(project, select, ignore), EVERYTHING)
    return with_source_lines(project.tree, report)


def _reach(project: Project) -> Reach:
    if project.changes is None:
        return EVERYTHING
    reach = reach_of(project, project.changes)
    # A directive may name any rule, and only that rule can show whether it is in use.
    has_directive = directives.NEEDLE in reach.needles
    return reach._replace(inputs=ANY_INPUT) if has_directive else reach


def _needs_the_whole(report: Report) -> bool:
    """An ignore that has lost its finding may still have one beyond the reach."""
    return report.is_unsettled or any(one.rule == UNUSED_IGNORE for one in report.findings)


def _check(project: Project, rules: Sequence[Rule], reach: Reach, fold: bool = False) -> Report:
    # An ignore would bring other warnings to the front.
    fold = fold and not has_ignores(project)
    folded = [rule.id for rule in rules if fold and rule.level == "warning"]
    analyses = Analyses(project, Selection([rule.id for rule in rules], folded), reach)
    outcomes = run_rules(analyses, rules)
    report = make_report(analyses, rules, [*_gaps_in_listing(project), *outcomes.head])
    if project.changes and report.findings and not report.is_unsettled:
        from crddoc.engine.since import hold_back_old

        report = hold_back_old(analyses, rules, report, outcomes.base)
    return report


def _gaps_in_listing(project: Project) -> Iterator[Outcome]:
    """Why some files may have been left out of the check unseen."""
    tree = project.tree
    if isinstance(tree, Directory) and tree.caveat:
        yield Unchecked(tree.caveat)
    for error in project.unlisted:
        cause = f"{error.cause}; make it readable, or add it to `exclude` in crddoc.toml"
        failure = ReadError(error.file, 0, cause)
        # git has listed whatever is tracked there, so nothing that is committed goes unseen.
        yield skip_unreadable(failure) if isinstance(tree, WorkTree) else failure
