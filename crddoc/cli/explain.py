"""`crddoc explain`."""

from argparse import ArgumentParser, Namespace

from crddoc.cli.fetch import add_fetch_option, module_cache
from crddoc.cli.output import write
from crddoc.engine.run import open_project
from crddoc.explain import explain
from crddoc.render.explain_text import render_explanation


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="KIND[.field.path]", help="a kind, plural or short name, in any case")
    add("path", nargs="?", default=".", metavar="PATH", help="where to look (default: .)")
    add(
        "--api-version",
        "--version",
        default="",
        metavar="[GROUP/]VERSION",
        help="the version to show (default: the one that the API server prefers)",
    )
    add_fetch_option(parser)


def run(arguments: Namespace) -> int:
    project = open_project(arguments.path, modules=module_cache(arguments))
    explanation = explain(project, arguments.target, arguments.api_version)
    write(render_explanation(explanation, project.scope))
    return 0
