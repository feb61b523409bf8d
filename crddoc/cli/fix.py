"""`crddoc fix`."""

from argparse import ArgumentParser, Namespace

from crddoc.cli.output import complain, progress_bar, write
from crddoc.cli.report import complain_of_failures
from crddoc.engine.run import open_project
from crddoc.errors import ReadError
from crddoc.fix.plan import plan_fixes
from crddoc.fix.write import write_atomically
from crddoc.render.check_text import unchecked_lines
from crddoc.render.style import plural, printable, relative


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", default=".", metavar="PATH", help="the directory to fix (default: .)")
    add("--diff", action="store_true", help="print a patch for `git apply`, and write nothing")


def run(arguments: Namespace) -> int:
    with progress_bar() as progress:
        project = open_project(arguments.path, progress=progress)
        rewrites, remaining = plan_fixes(project)

    def say(line: str) -> None:
        # Nothing but the patch may go to stdout.
        complain(line) if arguments.diff else write(printable(line) + "\n")

    done = []  # said only once all are written, so that `| head` cannot stop the work half way
    for rewrite in rewrites:
        if arguments.diff:
            from crddoc.render.fix_patch import render_patch

            write(render_patch(rewrite), "patch")
            continue
        try:
            write_atomically(project.root, rewrite)
        except ReadError as error:
            remaining.failures.append(error)
        else:
            count = rewrite.descriptions
            what = plural(count, "description") if count else "the mirrored list"
            done.append(f"fixed {relative(rewrite.file, project.scope)}: {what}")
    for line in done:
        say(line)
    for finding in remaining.findings:
        place = f"{relative(finding.file, project.scope)}:{finding.line}"
        say(f"needs controller-gen: {place}: {finding.message}")
    for line in unchecked_lines(remaining, verbose=False):
        say(line)
    if not (rewrites or remaining.failures or remaining.checked_nothing):
        say("No description needs fixing.")
    complain_of_failures(remaining)
    return remaining.exit_status(strict=False)
