"""`crddoc check`."""

import os
from argparse import ArgumentParser, Namespace

from crddoc.cli.fetch import add_fetch_option, module_cache
from crddoc.cli.output import progress_bar, write
from crddoc.errors import CrddocError
from crddoc.files.git import find_repository
from crddoc.files.opening import open_tree
from crddoc.parallel import in_background


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="the directory to check, or the files to report on "
        "(default: the project that holds the current directory)",
    )
    add("--since", metavar="REV", help="report only what the merge base with REV did not have")
    add(
        "--whole", action="store_true", help="with --since, also check what the change cannot reach"
    )
    for option, text in (("--select", "run only these rules"), ("--ignore", "skip these rules")):
        add(option, metavar="IDS", type=_ids, action="extend", default=[], help=f"{text}, as a,b")
    add("--strict", action="store_true", help="also fail on warnings and on anything unchecked")
    add(
        "--format",
        choices=("text", "concise", "json", "github", "markdown", "sarif"),
        default="text",
    )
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
    paths: list[str] = arguments.paths
    is_one_directory = len(paths) == 1 and os.path.isdir(paths[0])
    names_files = bool(paths) and not is_one_directory
    start = paths[0] if is_one_directory else _directory_around(paths)
    # git takes about as long over a large tree as Python takes to import the readers.
    opening = in_background(lambda: open_tree(start, arguments.since))
    from crddoc.cli.report import complain_of_failures, folds, render
    from crddoc.engine.home import at_home
    from crddoc.engine.report import only_about
    from crddoc.engine.run import check, project_of

    opened = opening() if is_one_directory else at_home(opening())
    with progress_bar() as progress:
        project = project_of(opened, module_cache(arguments), progress)
        fold = folds(project, arguments) and not names_files
        report = check(project, arguments.select, arguments.ignore, arguments.whole, fold)
    if names_files:
        report = only_about(project, report, list(map(opened.path_of, paths)))
    write(render(project, report, arguments), arguments.format)
    complain_of_failures(report)
    return report.exit_status(arguments.strict)


def _directory_around(paths: list[str]) -> str:
    """The nearest that holds them all, and the current one if it shares their repository."""
    if not paths:
        return "."
    directories = list(map(_directory_of, paths))
    repository, *others = set(map(find_repository, directories))
    if others:
        raise CrddocError("the paths are in more than one repository; check each on its own")
    here = os.path.realpath(".")
    is_inside = repository is not None and find_repository(here) == repository
    return os.path.commonpath([*directories, here] if is_inside else directories)


def _directory_of(path: str) -> str:
    if not os.path.exists(path):
        raise CrddocError(f"{path}: no such directory or file")
    return os.path.realpath(path if os.path.isdir(path) else os.path.dirname(path))
