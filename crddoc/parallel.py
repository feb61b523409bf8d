"""Spreads large work over the cores. Results never depend on how many there are."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, BinaryIO, NoReturn, TypeVar

from crddoc.errors import CrddocError

T = TypeVar("T")
R = TypeVar("R")

# Weights are bytes to parse. A smaller share is done before a process has paid for itself.
_LEAST_SHARE = 1_500_000
_MOST_PROCESSES = 4
_RUNS_EACH = 20  # so that no process is left working long after the others


def parallel_map(
    function: Callable[[T], R],
    items: Sequence[T],
    weights: Sequence[int],
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[R]:
    """`[function(item) for item in items]`, on as many processes as the weights justify.

    A process takes runs of neighbouring items, which tend to need the same files.
    """
    processes = max(1, min(_cores(), _MOST_PROCESSES, sum(weights) // _LEAST_SHARE))
    runs = list(_runs(weights, processes * _RUNS_EACH))
    return _spread(function, items, runs, processes, progress)


def side_by_side(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`[function(item) for item in items]`, each in a process of its own if there are cores."""
    runs = [slice(index, index + 1) for index in range(len(items))]
    return _spread(
        function, items, runs, len(runs) if _cores() > 1 else 1, lambda done, total: None
    )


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


def _spread(
    function: Callable[[T], R],
    items: Sequence[T],
    runs: list[slice],
    processes: int,
    progress: Callable[[int, int], None],
) -> list[R]:
    """This process and some forked ones each do one run, then whichever is next until none is.

    Workers inherit what has been read, so only results are pickled. multiprocessing's pools
    leave the parent idle, and importing them costs a quarter of a typical check.
    """
    processes = min(processes, len(runs))
    # A pipe hands each byte, the number of a run, to exactly one reader.
    queue, filler = os.pipe()
    os.write(filler, bytes(range(processes, len(runs))))
    os.close(filler)

    def work(first: int) -> dict[int, list[R]]:
        done = {}
        for number in chain([first], (byte[0] for byte in iter(lambda: os.read(queue, 1), b""))):
            if first == 0:
                progress(runs[number].start, len(items))
            done[number] = [function(item) for item in items[runs[number]]]
        return done

    workers: dict[int, BinaryIO] = {}
    try:
        for first in range(1, processes):
            reader, writer = os.pipe()
            if (pid := os.fork()) == 0:
                os.close(reader)
                _serve(partial(work, first), writer)
            os.close(writer)
            workers[pid] = open(reader, "rb")  # noqa: SIM115
        results = work(0) if runs else {}
        for pipe in workers.values():
            results |= _collect(pipe)
        return [result for number in sorted(results) for result in results[number]]
    finally:
        os.close(queue)
        for pid, pipe in workers.items():
            pipe.close()
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _runs(weights: Sequence[int], most: int) -> Iterator[slice]:
    """At most so many runs of items, of about equal weight."""
    total, start, weight_so_far, cuts = sum(weights), 0, 0, 1
    for index, weight in enumerate(weights):
        if cuts < most and index and weight_so_far + weight / 2 > total * cuts / most:
            yield slice(start, index)
            start, cuts = index, cuts + 1
        weight_so_far += weight
    yield slice(start, len(weights))


def _serve(work: Callable[[], Any], writer: int) -> NoReturn:
    try:
        import pickle

        try:
            outcome = work()
        except Exception as error:
            outcome = error
        with open(writer, "wb") as pipe:
            pickle.dump(outcome, pipe)
    finally:
        os._exit(0)


def _collect(pipe: BinaryIO) -> dict[int, Any]:
    import pickle

    try:
        outcome = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        raise CrddocError("a worker process died; the machine may be out of memory") from None
    if isinstance(outcome, Exception):
        raise outcome
    return dict(outcome)
