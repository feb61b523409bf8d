"""One check, from a directory to a report."""

from collections.abc import Sequence
from typing import TypeVar

from crddoc.analyses import Analyses
from crddoc.config import Config, load_config
from crddoc.engine import directives
from crddoc.engine.ignores import UNUSED_IGNORE, Ignores, validate_ignores
from crddoc.engine.outcomes import outcomes_of, run_rules
from crddoc.errors import CrddocError, ReadError
from crddoc.files.directory import Directory, WorkTree, open_directory
from crddoc.files.git import GitError, git, work_tree_base
from crddoc.files.tree import Tree
from crddoc.findings import Finding, Note, Outcome, Report, Skip, Tally, Unchecked
from crddoc.project import Progress, Project
from crddoc.rules.registry import RULES, rule_named
from crddoc.rules.rule import Rule

T = TypeVar("T")


def open_project(
    path: str,
    opened: tuple[Directory, str] | None = None,
    *,
    since: str | None = None,
    base: str | None = None,
    progress: Progress = lambda done, total: None,
) -> Project:
    """`since` compares with the merge base of that revision, and `base` with the very commit."""
    tree, scope = opened or open_directory(path)
    config = load_config(tree, scope)
    validate_ignores(config)
    changes = None
    if since is not None or base is not None:
        from crddoc.files.changes import Changes

        if not isinstance(tree, WorkTree):
            raise CrddocError(f"--since needs a git repository: {_why_untracked(path)}")
        changes = Changes(tree, base or work_tree_base(tree.root, since or ""))
    needles = [directives.NEEDLE, *(needle for rule in RULES.values() for needle in rule.needles)]
    return Project(
        tree, tree.root, scope, config, needles=needles, changes=changes, progress=progress
    )


def _why_untracked(path: str) -> str:
    try:
        git(path, "rev-parse", "--git-dir")
    except GitError as error:
        return str(error)
    return f"git tracks nothing in {path}"


def choose_rules(
    config: Config, select: Sequence[str], ignore: Sequence[str], since: bool
) -> list[Rule]:
    """The rules to run, at their configured levels. The command line beats the configuration."""
    levels = config.settings.rules
    for names, where in ((levels, config.file), (select, "--select"), (ignore, "--ignore")):
        for name in names:
            rule_named(name, where)
    chosen = []
    for rule in RULES.values():
        on_by_default = since or not rule.follows_changes
        level = levels.get(rule.id, rule.level if on_by_default else "off")
        if (rule.id in select if select else level != "off") and rule.id not in ignore:
            chosen.append(rule if level == "off" else rule._replace(level=level))
    return chosen


def check(project: Project, select: Sequence[str] = (), ignore: Sequence[str] = ()) -> Report:
    rules = choose_rules(project.config, select, ignore, since=project.changes is not None)
    analyses = project.analyses or Analyses(project)
    head, base = run_rules(analyses, rules)
    report = _report(project, rules, head)
    if report.findings:
        report = _hold_back_old(analyses, rules, report, base)
    return report._replace(findings=_with_source_lines(project.tree, report.findings))


def _report(project: Project, rules: list[Rule], outcomes: list[Outcome]) -> Report:
    raw = _distinct(outcomes, Finding)
    ignores = Ignores(project)
    findings = list(filter(None, map(ignores.apply, raw)))
    ignored = len(raw) - len(findings)
    failures = {str(error): error for error in outcomes if isinstance(error, ReadError)}
    if not failures:  # an ignore may be meant for what could not be read
        findings += ignores.unused([rule.id for rule in rules])
    failed_files = {error.file for error in failures.values()}
    return Report(
        scope=project.scope,
        findings=sorted(findings, key=lambda f: (f.file, f.line, f.rule, f.message)),
        skipped=sorted(skip for skip in _distinct(outcomes, Skip) if skip.file not in failed_files),
        unchecked=sorted(_distinct(outcomes, Unchecked)),
        tallies=dict(sorted(_distinct(outcomes, Tally))),  # of two with one name, the larger
        notes=_distinct(outcomes, Note),
        failures=sorted(failures.values(), key=lambda error: error.args),
        ignored=ignored,
    )


def _distinct(outcomes: list[Outcome], kind: type[T]) -> list[T]:
    return list(dict.fromkeys(outcome for outcome in outcomes if isinstance(outcome, kind)))


def _hold_back_old(
    analyses: Analyses, rules: list[Rule], report: Report, old: list[Outcome]
) -> Report:
    project = analyses.project
    if project.changes is None:
        return report
    from crddoc.engine.since import subtract

    # Whether an ignore was idle before shows only in everything that the base has.
    has_idle_ignore = any(finding.rule == UNUSED_IGNORE for finding in report.findings)
    if not (old or has_idle_ignore) or (base := analyses.base) is None:
        return report
    judged = [rule for rule in rules if has_idle_ignore and not rule.follows_changes]
    if judged:
        base.project.forget_suspects()
        old = outcomes_of(base, judged)
    return subtract(report, _report(base.project, judged, old), project.changes)


def _with_source_lines(tree: Tree, findings: list[Finding]) -> list[Finding]:
    quoted = []
    file, lines = "", [b""]
    for finding in findings:
        if finding.file != file:
            file = finding.file
            lines = tree.source(file).split(b"\n") if tree.is_file(file) else []
        line = b"".join(lines[finding.line - 1 : finding.line])
        quoted.append(finding._replace(source_line=line.decode(errors="replace")))
    return quoted
