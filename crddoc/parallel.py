"""Spreads large work over the cores. Results never depend on how many there are."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, BinaryIO, NoReturn, TypeVar

from crddoc.errors import CrddocError

T = TypeVar("T")
R = TypeVar("R")

# Weights are bytes to parse. A smaller share is done before a process has paid for itself.
_LEAST_SHARE = 1_500_000
_MOST_PROCESSES = 4


def parallel_map(
    function: Callable[[T], R],
    items: Sequence[T],
    weights: Sequence[int],
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[R]:
    """`[function(item) for item in items]`, split into as many shares as the weights justify.

    Each share is a run of neighbouring items, which tend to need the same files.
    """
    return _run_shares(function, items, list(_shares(weights)), progress)


def side_by_side(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`[function(item) for item in items]`, each in a process of its own if there are cores."""
    each = [slice(index, index + 1) for index in range(len(items))]
    shares = each if each and _cores() > 1 else [slice(0, len(items))]
    return _run_shares(function, items, shares, lambda done, total: None)


def in_background(wait_for: Callable[[], R]) -> Callable[[], R]:
    """Start work that mostly waits for another program. Call the result before any fork."""
    results: list[R] = []
    errors: list[Exception] = []

    def work() -> None:
        try:
            results.append(wait_for())
        except Exception as error:
            errors.append(error)

    def result() -> R:
        thread.join()
        if errors:
            raise errors[0]
        return results[0]

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return result


def _cores() -> int:
    # Forking is missing on Windows and unsafe on macOS.
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1


def _run_shares(
    function: Callable[[T], R],
    items: Sequence[T],
    shares: list[slice],
    progress: Callable[[int, int], None],
) -> list[R]:
    """This process takes the first share, and a forked worker each of the others.

    Workers inherit what has been read, so only results are pickled. multiprocessing's pools
    leave the parent idle, and importing them costs a quarter of a typical check.
    """
    first, *others = shares
    workers: dict[int, BinaryIO] = {}
    try:
        for share in others:
            reader, writer = os.pipe()
            if (pid := os.fork()) == 0:
                os.close(reader)
                _work(function, items[share], writer)
            os.close(writer)
            workers[pid] = open(reader, "rb")  # noqa: SIM115
        results = []
        for done, item in enumerate(items[first]):
            progress(done * len(items) // first.stop, len(items))
            results.append(function(item))
        for pipe in workers.values():
            results += _collect(pipe)
        return results
    finally:
        for pid, pipe in workers.items():
            pipe.close()
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _shares(weights: Sequence[int]) -> Iterator[slice]:
    total = sum(weights)
    count = max(1, min(_cores(), _MOST_PROCESSES, total // _LEAST_SHARE))
    start, weight_so_far, cuts = 0, 0, 1
    for index, weight in enumerate(weights):
        if cuts < count and index and weight_so_far + weight / 2 > total * cuts / count:
            yield slice(start, index)
            start, cuts = index, cuts + 1
        weight_so_far += weight
    yield slice(start, len(weights))


def _work(function: Callable[[T], Any], items: Sequence[T], writer: int) -> NoReturn:
    try:
        import pickle

        outcome: Any
        try:
            outcome = [function(item) for item in items]
        except Exception as error:
            outcome = error
        with open(writer, "wb") as pipe:
            pickle.dump(outcome, pipe)
    finally:
        os._exit(0)


def _collect(pipe: BinaryIO) -> list[Any]:
    import pickle

    try:
        outcome = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        raise CrddocError("a worker process died; the machine may be out of memory") from None
    if isinstance(outcome, Exception):
        raise outcome
    return list(outcome)
