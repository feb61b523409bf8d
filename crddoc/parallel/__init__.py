"""Spreads large work over the cores. Results never depend on how many there are."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
# Told how many of how many steps of some long work are done.
Progress = Callable[[int, int], None]

# Weights are bytes to parse. A smaller share is done before a process has paid for itself.
_LEAST_SHARE = 300_000
_MOST_PROCESSES = 4
_RUNS_EACH = 20  # so that no process is left working long after the others

_background: list[threading.Thread] = []


def no_progress(done: int, total: int) -> None:
    """For work that nobody watches."""


def parallel_map(
    function: Callable[[T], R],
    items: Sequence[T],
    weights: Sequence[int],
    progress: Progress = no_progress,
    meanwhile: Callable[[], None] | None = None,
) -> list[R]:
    """`[function(item) for item in items]`, on as many processes as the weights justify.

    A process takes runs of neighbouring items, which tend to need the same files. While every
    core is taken, this one works alone. Once others start, it first calls `meanwhile`.
    """
    runs = list(_runs(weights, min(_cores(), _MOST_PROCESSES) * _RUNS_EACH))
    results: list[R] = []
    while runs and (processes := _processes_for(sum(weights[runs[0].start :]))) == 1:
        progress(runs[0].start, len(items))
        results += map(function, items[runs.pop(0)])
    if not runs:
        return results
    own_first = [slice(runs[0].start, runs[0].start)] if meanwhile else []  # a run of no items
    return results + _spread(function, items, own_first + runs, processes, progress, meanwhile)


def side_by_side(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`[function(item) for item in items]`, with a process for each core.

    More would only copy the same memory and parse the same files, each for itself.
    """
    runs = [slice(index, index + 1) for index in range(len(items))]
    return _spread(function, items, runs, _cores(), no_progress)


def in_background(wait_for: Callable[[], R]) -> Callable[[], R]:
    """Start work that mostly waits for another program. Call the result to have it."""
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
    try:
        thread.start()
    except RuntimeError:  # no more threads
        return wait_for
    _background.append(thread)
    return result


def _finish_background_work() -> None:
    """A forked process would hold that work's pipes open, and so keep it from ever ending."""
    while _background:
        _background.pop().join()


def _processes_for(weight: int) -> int:
    if weight < 2 * _LEAST_SHARE or _cores() == 1:
        return 1
    from crddoc.parallel.pool import busy_processes  # small work does not pay for this import

    free_cores = _cores() - busy_processes()
    return max(1, min(free_cores, weight // _LEAST_SHARE, _MOST_PROCESSES))


def _cores() -> int:
    # Forking is missing on Windows and unsafe on macOS.
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1


def _spread(
    function: Callable[[T], R],
    items: Sequence[T],
    runs: list[slice],
    processes: int,
    progress: Progress,
    meanwhile: Callable[[], None] | None = None,
) -> list[R]:
    def do(number: int) -> list[R]:
        return [function(item) for item in items[runs[number]]]

    def do_here(number: int) -> list[R]:
        if meanwhile and number == 0:
            meanwhile()
        progress(runs[number].start, len(items))
        return do(number)

    if min(processes, len(runs)) <= 1:
        results = {number: do_here(number) for number in range(len(runs))}
    else:
        from crddoc.parallel.pool import share_out

        _finish_background_work()
        results = share_out(len(runs), min(processes, len(runs)) - 1, do_here, do)
    return [result for number in sorted(results) for result in results[number]]


def _runs(weights: Sequence[int], most: int) -> Iterator[slice]:
    """At most so many runs of items, of about equal weight."""
    share = sum(weights) / most
    start, weight_so_far, cuts = 0, 0, 1
    for index, weight in enumerate(weights):
        is_past_share = weight_so_far + weight / 2 > share * cuts
        if is_past_share and index and cuts < most:
            yield slice(start, index)
            start, cuts = index, cuts + 1
        weight_so_far += weight
    yield slice(start, len(weights))
