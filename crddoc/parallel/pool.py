"""Forked workers. They inherit what has been read, so only their results are pickled.

This is not `concurrent.futures`, whose import and threads cost a tenth of a typical check.
"""

import os
import pickle
import select
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, BinaryIO, NoReturn, TypeVar

from crddoc.errors import CrddocError

R = TypeVar("R")

_awaited: list[BinaryIO] = []  # where the workers of each `share_out` under way will answer


def busy_workers() -> int:
    """How many have not answered yet. In a worker, its own count stands for its parent."""
    answers = select.poll()
    for answer in _awaited:
        answers.register(answer)
    return len(_awaited) - len(answers.poll(0))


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
        answers = []
        with suppress(OSError):  # a container may allow no more processes
            for _ in range(workers):
                answers.append(stack.enter_context(_worker(lambda: drain(do_there))))
        results = {0: do_here(0)} | drain(do_here)
        for answer in answers:
            results |= _received(answer)
        return results


@contextmanager
def _worker(job: Callable[[], Any]) -> Iterator[BinaryIO]:
    """The stream on which a new process answers. The process does not outlive the block."""
    with _pipe() as (answer, answering), _pipe() as (lifeline, holding):
        process = os.fork()
        _awaited.append(answer)
        if not process:
            _work(job, answering, lifeline, holding)
        try:
            answering.close()
            yield answer
        finally:
            _awaited.remove(answer)
            os.kill(process, signal.SIGKILL)
            os.waitpid(process, 0)


@contextmanager
def _pipe() -> Iterator[tuple[BinaryIO, BinaryIO]]:
    reader, writer = os.pipe()
    with open(reader, "rb") as reading, open(writer, "wb") as writing:
        yield reading, writing


def _work(
    job: Callable[[], Any], answering: BinaryIO, lifeline: BinaryIO, holding: BinaryIO
) -> NoReturn:
    """The whole life of a worker. It must never return into its parent's code."""
    try:
        holding.close()
        with suppress(RuntimeError):  # no more threads
            threading.Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()
        answering.write(_pickled_outcome(job))
        answering.close()
    finally:
        os._exit(0)


def _exit_with_parent(lifeline: BinaryIO) -> None:
    """Nothing is written to this pipe. It ends when the parent does, even if that is killed."""
    os.read(lifeline.fileno(), 1)
    os._exit(1)


def _pickled_outcome(job: Callable[[], Any]) -> bytes:
    try:
        return pickle.dumps(job())
    except Exception as error:
        import traceback

        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return pickle.dumps(error)


def _received(answer: BinaryIO) -> Any:
    try:
        outcome = pickle.load(answer)
    except (EOFError, pickle.UnpicklingError):
        raise CrddocError("a worker process died; the machine may be out of memory") from None
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
