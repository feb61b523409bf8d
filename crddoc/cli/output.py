"""Writes to the terminal: results to stdout, progress and failures to stderr."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TextIO

from crddoc.render import log
from crddoc.render.style import Style, printable

_PROGRESS_AFTER_SECONDS = 1.0


def terminal_style() -> Style:
    wanted = os.environ.get("FORCE_COLOR") or (sys.stdout.isatty() and os.getenv("TERM") != "dumb")
    return Style(colour=bool(wanted) and not os.environ.get("NO_COLOR"))


def write(text: str, format: str = "text") -> None:
    """Print what a renderer made: a value of `--format`, or a "patch".

    Only the "github" format can act on a runner that reads the output.
    """
    if format in ("json", "sarif"):
        text = log.inert_json(text)
    elif format == "patch":
        text = log.fenced(text) if _runner_reads(sys.stdout) else text
    elif format != "github":
        text = _inert(text, sys.stdout)
    sys.stdout.write(text)
    sys.stdout.flush()


def complain(message: str) -> None:
    """Print a failure, which may quote a stranger's text."""
    lines = "".join(f"crddoc: {printable(line)}\n" for line in message.split("\n"))
    with suppress(OSError):  # with nowhere to say it, the exit status must still be right
        sys.stderr.write(_inert(lines, sys.stderr))
        sys.stderr.flush()


def _inert(text: str, stream: TextIO) -> str:
    # Commands are broken everywhere, because a container does not inherit the runner's variables.
    text = log.without_commands(text)
    return log.without_matches(text) if _runner_reads(stream) else text


def _runner_reads(stream: TextIO) -> bool:
    """Whether this is GitHub Actions, and the stream is not redirected to a file."""
    return os.environ.get("GITHUB_ACTIONS") == "true" and not stream.seekable()


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """A progress callback that draws a bar once a run on a terminal has proved long."""
    deadline = time.monotonic() + _PROGRESS_AFTER_SECONDS
    bar: Any = None

    def report(done: int, total: int) -> None:
        nonlocal bar
        if bar is None and sys.stderr.isatty() and time.monotonic() > deadline:
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # its thread would not survive a fork
            bar = stack.enter_context(tqdm(desc="crddoc", initial=done, total=total, leave=False))
        if bar is not None:
            bar.total = total
            bar.update(done - bar.n)

    with ExitStack() as stack:
        yield report
