"""`crddoc explain`."""

from argparse import ArgumentParser, Namespace

from crddoc.cli.fetch import add_fetch_option, module_cache
from crddoc.cli.output import write
from crddoc.engine.home import at_home
from crddoc.engine.run import project_of
from crddoc.explain import Question, explain
from crddoc.files.opening import open_tree
from crddoc.render.explain_text import render_explanation


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="KIND[.field.path]", help="a kind, plural or short name, in any case")
    add("path", nargs="?", metavar="PATH", help="where to look (default: the current project)")
    add("--recursive", action="store_true", help="list the fields at every depth, without texts")
    add(
        "--api-version",
        "--version",
        default="",
        metavar="[GROUP/]VERSION",
        help="the version to show (default: the one that the API server prefers)",
    )
    add_fetch_option(parser)


def run(arguments: Namespace) -> int:
    here = open_tree(arguments.path or ".")
    project = project_of(here if arguments.path else at_home(here), module_cache(arguments))
    question = Question(arguments.target, arguments.api_version, arguments.recursive, here.scope)
    write(render_explanation(explain(project, question), here.scope, arguments.recursive))
    return 0
