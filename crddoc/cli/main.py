"""Parses the command line, and turns failures into a line on stderr and exit status 2."""

import argparse
import gc
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NoReturn

from crddoc import __version__, limits
from crddoc.cli.output import complain
from crddoc.errors import CrddocError

# Each command is a module of this package with `configure(parser)` and `run(arguments)`.
_COMMANDS = {
    "check": "Check that comments, CRDs, READMEs and chart values agree",
    "diff": "Compare the CRDs of two revisions, with descriptions stripped",
    "fix": "Bring CRDs, their copies and generated docs up to date",
    "explain": "Show what `kubectl explain` will print, and the Go line behind it",
    "stamps": "List the claims about third parties, their stamps and the pins",
    "rules": "List the rules, or explain one",
}
_INTERRUPTED, _PIPE_CLOSED = 130, 141
_NO_LIBYAML = (
    "this PyYAML was built without libyaml, which crddoc needs; "
    "get one with `pip install --force-reinstall --only-binary PyYAML PyYAML`"
)


def main() -> NoReturn:
    def command() -> int:
        arguments = _parse(sys.argv[1:])
        return int(arguments.run(arguments))

    status = guarded(command)
    os._exit(status)  # output is flushed as it is written, and freeing the trees takes a while


def guarded(job: Callable[[], int]) -> int:
    """Set the process up, run a job, and turn its failure into an exit status."""
    _set_up()
    try:
        return job()
    except CrddocError as error:
        complain(str(error))
        return 2
    except ImportError as error:
        complain(_NO_LIBYAML if error.name == "yaml._yaml" else f"{error}; install crddoc again")
        return 2
    except RecursionError:
        complain(f"some input is {limits.TOO_DEEP}")
        return 2
    except MemoryError:
        complain("out of memory; `exclude` in crddoc.toml leaves large files out")
        return 2
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit flush fails
        return _PIPE_CLOSED
    except OSError as error:
        # Of the calls that name no file, only the one for the current directory can miss it.
        unnamed = "the current directory" if isinstance(error, FileNotFoundError) else "output"
        complain(f"{error.filename or unnamed}: {error.strerror}")
        return 2


def _set_up() -> None:
    gc.disable()  # a run builds large trees and few cycles, so collecting only costs time
    sys.setrecursionlimit(10_000)
    if hasattr(signal, "SIGCHLD"):  # if the caller ignores it, every child seems to succeed
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # it was closed, as by `2>&-`
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            # With Windows' line ends, a patch would no longer apply.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        complain(f"error: {message}")  # it may quote a stranger's file name
        sys.exit(2)


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="crddoc",
        description="Check that an operator's CRDs and docs are what its Go types generate.",
        epilog="Exit status: 0 passed, 1 findings, 2 crddoc could not do its job.",
    )
    parser.add_argument("--version", action="version", version=f"crddoc {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=summary + ".")
        if name in argv[:1]:  # only the command that runs is imported
            module = import_module(f"crddoc.cli.{name}")
            module.configure(subparser)
            subparser.set_defaults(run=module.run)
    return parser.parse_args(argv)
