"""Writes to the terminal: results to stdout, progress and failures to stderr."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from crddoc.render.style import Style, printable

_PROGRESS_AFTER_SECONDS = 1.0


def terminal_style() -> Style:
    wanted = os.environ.get("FORCE_COLOR") or (sys.stdout.isatty() and os.getenv("TERM") != "dumb")
    return Style(colour=bool(wanted) and not os.environ.get("NO_COLOR"))


def write(text: str) -> None:
    """Print a result that a renderer has made safe."""
    sys.stdout.write(text)
    sys.stdout.flush()


def complain(message: str) -> None:
    """Print a failure, which may quote a stranger's text."""
    sys.stderr.write("".join(f"crddoc: {printable(line)}\n" for line in message.split("\n")))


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
