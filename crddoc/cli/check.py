"""`crddoc check`."""

from argparse import ArgumentParser, Namespace

from crddoc.cli.fetch import add_fetch_option, module_cache
from crddoc.cli.output import progress_bar, write
from crddoc.files.directory import open_directory
from crddoc.parallel import in_background


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", default=".", metavar="PATH", help="the directory to check (default: .)")
    add("--since", metavar="REV", help="report only what the merge base with REV did not have")
    add(
        "--whole", action="store_true", help="with --since, also check what the change cannot reach"
    )
    for option, text in (("--select", "run only these rules"), ("--ignore", "skip these rules")):
        add(option, metavar="IDS", type=_ids, action="extend", default=[], help=f"{text}, as a,b")
    add("--strict", action="store_true", help="also fail on warnings and on anything unchecked")
    add("--format", choices=("text", "json", "github", "markdown", "sarif"), default="text")
    add_fetch_option(parser)
    add(
        "-v",
        "--verbose",
        action="store_true",
        help="list every warning, place, skipped file and step",
    )


def _ids(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def run(arguments: Namespace) -> int:
    # git takes about as long to list a large tree as Python to import the rules.
    opened = in_background(lambda: open_directory(arguments.path))
    from crddoc.cli.report import complain_of_failures, render
    from crddoc.engine.run import check, open_project

    with progress_bar() as progress:
        project = open_project(
            arguments.path,
            opened(),
            since=arguments.since,
            modules=module_cache(arguments),
            progress=progress,
        )
        report = check(project, arguments.select, arguments.ignore, arguments.whole)
    write(render(project, report, arguments), arguments.format)
    complain_of_failures(report)
    return report.exit_status(arguments.strict)
