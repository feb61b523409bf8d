"""Shows a check's report in the format asked for."""

from argparse import Namespace

from crddoc.cli.output import complain, terminal_style
from crddoc.engine.ignores import UNUSED_IGNORE
from crddoc.errors import ReadError
from crddoc.findings import Report
from crddoc.project import Project
from crddoc.render.check_text import obstacle_lines, render_text
from crddoc.render.style import relative
from crddoc.rules.registry import RULES


def folds(project: Project, arguments: Namespace) -> bool:
    """Whether only the first few warnings of each rule are shown."""
    return arguments.format == "text" and not (arguments.verbose or project.changes)


def render(project: Project, report: Report, arguments: Namespace) -> str:
    if arguments.format == "text":
        return render_text(report, terminal_style(), arguments.verbose, folds(project, arguments))
    if arguments.format == "concise":
        from crddoc.render.check_concise import render_concise

        return render_concise(report, project.root)
    if arguments.format == "json":
        from crddoc.render.check_json import render_json

        return render_json(report)
    from crddoc.engine.anchors import with_anchors

    report = with_anchors(project, report)
    if arguments.format == "github":
        from crddoc.render.check_github import render_github

        return render_github(report)
    if arguments.format == "markdown":
        from crddoc.render.check_markdown import render_markdown

        return render_markdown(report)
    return sarif_of(project, report)


def sarif_of(project: Project, report: Report) -> str:
    from crddoc.fix.plan import proposals
    from crddoc.render.check_sarif import RuleText, render_sarif

    rules = [RuleText(one.id, one.level, one.code.SUMMARY, one.code.WHY) for one in RULES.values()]
    why = "An ignore that has outlived its finding would hide the next one in the same place."
    rules.append(RuleText(UNUSED_IGNORE, "warning", "An ignore that matches nothing", why))
    return render_sarif(report, rules, project.tree.read, proposals(project, report.findings))


def complain_of_failures(report: Report) -> None:
    for error in report.failures:
        complain(str(ReadError(relative(error.file, report.scope), error.line, error.cause)))
    for reason in obstacle_lines(report):
        complain(reason)
