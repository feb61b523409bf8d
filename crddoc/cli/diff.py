"""`crddoc diff`."""

from argparse import ArgumentParser, Namespace

from crddoc.cli.output import progress_bar, terminal_style, write
from crddoc.diff.result import FAIL_ON, DiffResult
from crddoc.diff.sides import Sides, open_sides
from crddoc.errors import CrddocError
from crddoc.parallel import in_background


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "base",
        metavar="BASE",
        help="a revision, REV:PATH, a directory, a file or - for stdin; or A...B",
    )
    add("head", metavar="HEAD", nargs="?", help="the same (default: the work tree)")
    add(
        "--fail-on",
        choices=FAIL_ON,
        default="schema",
        help="exit 1 on anything beyond descriptions (schema, the default), "
        "on breaking and review (breaking), or never",
    )
    add(
        "--fail-on-lost-descriptions",
        action="store_true",
        dest="on_lost",
        help="also exit 1 when a field that had a description has none",
    )
    add("--path", action="append", default=[], help="compare only this file or directory")
    add("--exclude", action="append", default=[], metavar="PATTERN", help="as in .gitignore")
    add("--patch", action="store_true", help="print the unified diff of the stripped forms")
    add(
        "--no-go", action="store_true", help="read only the CRDs: no Go lines, stale or frozen CRDs"
    )
    add("--format", choices=("text", "json", "github", "markdown"), default="text")
    add("-v", "--verbose", action="store_true", help="list every file and every place of a text")


def run(arguments: Namespace) -> int:
    if arguments.patch and arguments.format == "github":
        raise CrddocError("--patch does not go with --format github")
    named = arguments.base, arguments.head, arguments.path, arguments.exclude
    opening = in_background(lambda: open_sides(*named))  # git works while Python imports
    from crddoc.diff.run import diff

    sides = opening()
    with progress_bar() as progress:
        result = diff(sides, arguments.patch, progress, with_go=not arguments.no_go)
    _refuse_empty_sides(sides, result)
    if arguments.patch and arguments.format == "text":
        write("".join(dict.fromkeys(crd.patch for crd in result.crds)), "patch")
    else:
        write(_render(result, arguments), arguments.format)
    return int(result.fails(arguments.fail_on, arguments.on_lost))


def _refuse_empty_sides(sides: Sides, result: DiffResult) -> None:
    if place := _empty_place(sides, result):
        is_narrowed = sides.within or sides.exclude or sides.config.settings.exclude
        hint = "; check --path and what is excluded" if is_narrowed else ""
        raise CrddocError(f"no CRD in {place}, so nothing was compared{hint}")


def _empty_place(sides: Sides, result: DiffResult) -> str:
    """A revision may have no CRD yet, or none any more. An empty file or pipe is a mistake."""
    base, head = sides.base, sides.head
    if not result.has_crds:
        within = f":{base.scope}" if base.follows_other and base.scope else ""
        return f"{result.base}{within} or in {result.head}"
    if base.is_named and not result.base_has_crds:
        return result.base
    is_own_history = base.commit and not head.typed
    must_have_crds = head.is_named and not is_own_history
    return result.head if must_have_crds and not result.head_has_crds else ""


def _render(result: DiffResult, arguments: Namespace) -> str:
    if arguments.format == "json":
        from crddoc.render.diff_json import render_json

        return render_json(result, arguments.patch)
    if arguments.format == "markdown":
        from crddoc.render.diff_markdown import render_markdown

        return render_markdown(result)
    if arguments.format == "github":
        from crddoc.render.diff_github import render_github

        return render_github(result, arguments.fail_on, arguments.on_lost)
    from crddoc.render.diff_text import render_text

    return render_text(result, terminal_style(), arguments.verbose)
