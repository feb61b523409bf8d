"""Forked workers. They inherit what has been read, so only their results are pickled."""

import multiprocessing
import os
import pickle
import select
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from typing import Any, TypeVar

from crddoc.errors import CrddocError

R = TypeVar("R")

_workers: list["_Worker"] = []  # those of each `share_out` that is under way


def busy_processes() -> int:
    """How many others are at work. A worker knows only of its parent."""
    if multiprocessing.parent_process():
        return 1
    return sum(worker.is_busy for worker in _workers)


def share_out(
    tasks: int, workers: int, do_here: Callable[[int], R], do_there: Callable[[int], R]
) -> dict[int, R]:
    """The results of up to 256 numbered tasks.

    This process does the first. Then it and its workers each take whichever is next.
    """
    # A pipe hands each byte, the number of a task, to exactly one reader.
    reader, writer = os.pipe()
    os.write(writer, bytes(range(1, tasks)))
    os.close(writer)

    def drain(do: Callable[[int], R]) -> dict[int, R]:
        results = {}
        while byte := os.read(reader, 1):
            results[byte[0]] = do(byte[0])
        return results

    with ExitStack() as stack:
        stack.callback(os.close, reader)
        started = []
        with suppress(OSError):  # a container allows no more processes, so fewer do the work
            for _ in range(workers):
                started.append(stack.enter_context(closing(_Worker(lambda: drain(do_there)))))
        results = {0: do_here(0)} | drain(do_here)
        for worker in started:
            results |= worker.result()
        return results


class _Worker:
    """A process that does one job, and sends back what that returns or raises."""

    def __init__(self, job: Callable[[], Any]) -> None:
        self._job = job
        reader, writer = os.pipe()
        self._answer = os.fdopen(reader, "rb")
        self._process = multiprocessing.get_context("fork").Process(
            target=self._work, args=[writer]
        )
        try:
            self._process.start()
        finally:
            os.close(writer)
        _workers.append(self)

    def _work(self, writer: int) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # die with no traceback; the parent reports it
        with suppress(RuntimeError):  # no more threads
            threading.Thread(target=_exit_with_parent, daemon=True).start()
        self._answer.close()
        try:
            answer = pickle.dumps(self._job())
        except Exception as error:
            error.add_note(traceback.format_exc())
            answer = pickle.dumps(error)
        with suppress(BrokenPipeError), os.fdopen(writer, "wb") as pipe:
            pipe.write(answer)

    @property
    def is_busy(self) -> bool:
        has_answered, _, _ = select.select([self._answer], [], [], 0)
        return not has_answered

    def result(self) -> Any:
        try:
            answer = pickle.load(self._answer)
        except (EOFError, pickle.UnpicklingError):
            raise CrddocError("a worker process died; the machine may be out of memory") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        _workers.remove(self)
        self._answer.close()
        self._process.kill()
        self._process.join()


def _exit_with_parent() -> None:
    """A worker whose parent was killed would work on for nobody."""
    if parent := multiprocessing.parent_process():
        os.read(parent.sentinel, 1)
        os._exit(1)
