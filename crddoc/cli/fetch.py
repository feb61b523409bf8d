"""The `--fetch` option of the commands that read Go types."""

from argparse import ArgumentParser, Namespace
from typing import get_args

from crddoc.cli.output import complain
from crddoc.files.module_cache import Fetch, ModuleCache


def add_fetch_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--fetch",
        choices=get_args(Fetch),
        help="which missing modules `go` may download: those of k8s.io and sigs.k8s.io, all, "
        "or none (default: kubernetes, or all if GOPRIVATE is set)",
    )


def module_cache(arguments: Namespace) -> ModuleCache:
    return ModuleCache(arguments.fetch, announce=complain)
