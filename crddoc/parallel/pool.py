"""Forked workers. They inherit what has been read, so only their results are pickled."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from crddoc.errors import CrddocError

R = TypeVar("R")

_job: Callable[[], Any]  # in a worker, what it was forked to do
_awaited: list[Future[bytes]] = []  # the workers of each `share_out` that is under way


def busy_processes() -> int:
    """How many others are at work. A worker knows only of its parent."""
    if multiprocessing.parent_process():
        return 1
    return sum(not future.done() for future in _awaited)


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

    try:
        with _started(workers, lambda: drain(do_there)) as futures:
            results = {0: do_here(0)} | drain(do_here)
            for future in futures:
                results |= pickle.loads(future.result())
        return results
    except BrokenExecutor:
        raise CrddocError("a worker process died; the machine may be out of memory") from None
    finally:
        os.close(reader)


@contextmanager
def _started(workers: int, job: Callable[[], Any]) -> Iterator[list[Future[bytes]]]:
    """Workers that each do a job once, and do not outlive the block."""
    earlier = set(multiprocessing.active_children())
    already_awaited = len(_awaited)
    try:
        pool, futures = _start(workers, job)
        _awaited.extend(futures)
        yield futures
        if pool:
            pool.shutdown()
    finally:
        del _awaited[already_awaited:]
        for worker in set(multiprocessing.active_children()) - earlier:
            worker.kill()
            worker.join()


def _start(
    workers: int, job: Callable[[], Any]
) -> tuple[ProcessPoolExecutor | None, list[Future[bytes]]]:
    """Nothing, where a container allows no more processes or has no semaphores."""
    try:
        context = multiprocessing.get_context("fork")
        pool = ProcessPoolExecutor(workers, context, initializer=_adopt, initargs=(job,))
        return pool, [pool.submit(_work) for _ in range(workers)]
    except (OSError, RuntimeError):
        return None, []


def _adopt(job: Callable[[], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # die with no traceback; the parent reports it
    with suppress(RuntimeError):  # no more threads
        threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A worker whose parent was killed would wait for more work for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work() -> bytes:
    # The pool would unpickle in a thread, whose imports could deadlock a fork made meanwhile.
    return pickle.dumps(_job())
