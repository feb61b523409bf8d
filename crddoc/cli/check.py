"""`crddoc check`."""

from argparse import ArgumentParser, Namespace

from crddoc.cli.output import complain, progress_bar, terminal_style, write
from crddoc.engine.run import check, open_project
from crddoc.errors import ReadError
from crddoc.findings import Report
from crddoc.render.style import relative


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", default=".", metavar="PATH", help="the directory to check (default: .)")
    add("--since", metavar="REV", help="report only what the merge base with REV did not have")
    for option, text in (("--select", "run only these rules"), ("--ignore", "skip these rules")):
        add(option, metavar="IDS", type=_ids, action="extend", default=[], help=f"{text}, as a,b")
    add("--strict", action="store_true", help="also fail on warnings and on anything unchecked")
    add("--format", choices=("text", "json"), default="text")
    add("-v", "--verbose", action="store_true", help="list every place, skipped file and step")


def _ids(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def run(arguments: Namespace) -> int:
    with progress_bar() as progress:
        project = open_project(arguments.path, since=arguments.since, progress=progress)
        report = check(project, arguments.select, arguments.ignore)
    write(_render(report, arguments), arguments.format)
    complain_of_failures(report)
    return report.exit_status(arguments.strict)


def _render(report: Report, arguments: Namespace) -> str:
    if arguments.format == "json":
        from crddoc.render.check_json import render_json

        return render_json(report)
    from crddoc.render.check_text import render_text

    return render_text(report, terminal_style(), arguments.verbose)


def complain_of_failures(report: Report) -> None:
    for error in report.failures:
        complain(str(ReadError(relative(error.file, report.scope), error.line, error.cause)))
    if report.checked_nothing and not report.failures:
        complain(
            "nothing was checked: found no CRD that belongs to a Go package with a +groupName "
            "marker, no chart and no sanitiser; --verbose lists what was skipped"
        )
