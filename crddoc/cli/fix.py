"""`crddoc fix`."""

from argparse import ArgumentParser, Namespace

from crddoc.cli.fetch import add_fetch_option, module_cache
from crddoc.cli.output import complain, progress_bar, write
from crddoc.cli.report import complain_of_failures
from crddoc.engine.run import open_project
from crddoc.fix.result import Fixed
from crddoc.fix.run import fix
from crddoc.render.fix_text import summary_lines
from crddoc.render.style import printable


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", metavar="PATH", help="the directory to fix (default: this project)")
    add("--since", metavar="REV", help="repair only what `check --since REV` reports")
    add("--diff", action="store_true", help="print a patch for `git apply`, and write nothing")
    add("--prune", action="store_true", help="also delete generated CRDs whose Go is gone")
    add("--exit-code", action="store_true", help="also exit 1 if any file needed fixing")
    add_fetch_option(parser)


def run(arguments: Namespace) -> int:
    modules = module_cache(arguments)
    # All is written before anything is said, so that `| head` cannot stop the work half way.
    with progress_bar() as progress:
        project = open_project(
            arguments.path, since=arguments.since, modules=modules, progress=progress
        )
        fixed = fix(project, prune=arguments.prune, dry_run=arguments.diff)
    lines = summary_lines(fixed, dry_run=arguments.diff)
    if arguments.diff:
        _print_patch(fixed)
        for line in lines:  # nothing but the patch may go to stdout
            complain(printable(line))
    else:
        write("".join(printable(line) + "\n" for line in lines))
    complain_of_failures(fixed.report)
    return fixed.exit_status or int(arguments.exit_code and bool(fixed.rewrites))


def _print_patch(fixed: Fixed) -> None:
    from crddoc.render.fix_patch import render_patch

    for rewrite in fixed.rewrites:
        write(render_patch(rewrite), "patch")
