"""`crddoc stamps`."""

from argparse import ArgumentParser, Namespace

from crddoc.analyses import Analyses
from crddoc.cli.output import complain, terminal_style, write
from crddoc.engine.run import open_project
from crddoc.render.stamps import render_stamps_json, render_stamps_text
from crddoc.rules.stamps.listing import list_stamps


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", metavar="PATH", help="where to look (default: this project)")
    add("--format", choices=("text", "json"), default="text", help="(default: text)")


def run(arguments: Namespace) -> int:
    listing = Analyses(open_project(arguments.path)).call(list_stamps)
    if arguments.format == "json":
        write(render_stamps_json(listing), "json")
    else:
        write(render_stamps_text(listing, terminal_style()))
    for failure in listing.failures:
        complain(str(failure))
    return 2 if listing.failures else 0
