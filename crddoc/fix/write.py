"""Replaces, creates or deletes a file, whole or not at all."""

import contextlib
import os
import signal
import stat
from collections.abc import Iterable, Iterator

from crddoc.errors import ReadError
from crddoc.fix.saved import CHANGED_MEANWHILE, Rewrite, refusal

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")


def write_files(root: str, rewrites: Iterable[Rewrite]) -> dict[str, ReadError]:
    """Why each file that was not written was refused."""
    refusals = {}
    lacks_a_new_file = False
    for rewrite in sorted(rewrites, key=lambda one: one.deletes):
        try:
            if rewrite.deletes and lacks_a_new_file:
                raise refusal(rewrite.file, "a file that may take its place was not created")
            _write_file(root, rewrite)
        except ReadError as error:
            refusals[rewrite.file] = error
            lacks_a_new_file |= rewrite.old is None
    return refusals


def _write_file(root: str, rewrite: Rewrite) -> None:
    """Raises ReadError, with the file as it was. The rewrite's path goes through no link."""
    path = os.path.join(root, rewrite.file)
    try:
        with _uninterrupted():
            if rewrite.deletes:
                _require_as_read(path, rewrite)
                os.unlink(path)
            else:
                _replace(path, rewrite)
    except OSError as error:
        raise refusal(rewrite.file, str(error.strerror).lower()) from None


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back the signals that end a process, so that no temporary file outlives it."""
    received: list[int] = []
    numbers = [getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)]
    handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in numbers
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in received:
            signal.raise_signal(number)


def _replace(path: str, rewrite: Rewrite) -> None:
    directory = os.path.dirname(path)
    os.makedirs(directory, exist_ok=True)
    temporary = os.path.join(directory, f".crddoc-{os.urandom(6).hex()}")
    try:
        with open(temporary, "xb") as file:
            if rewrite.old is not None:
                _copy_ownership(path, temporary)
            file.write(rewrite.new.encode())
            file.flush()
            os.fsync(file.fileno())
        _require_as_read(path, rewrite)
        os.replace(temporary, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(temporary)


def _copy_ownership(source: str, target: str) -> None:
    status = os.stat(source)
    with contextlib.suppress(OSError, AttributeError):  # only root may give files away
        os.chown(target, status.st_uid, status.st_gid)
    os.chmod(target, stat.S_IMODE(status.st_mode))


def _require_as_read(path: str, rewrite: Rewrite) -> None:
    if rewrite.old is None:
        if os.path.lexists(path):
            raise refusal(rewrite.file, CHANGED_MEANWHILE)
        return
    if not os.stat(path).st_mode & stat.S_IWUSR or not os.access(path, os.W_OK):
        raise refusal(rewrite.file, "it is read-only")
    with open(path, "rb") as current:
        if current.read() != rewrite.old.encode():
            raise refusal(rewrite.file, CHANGED_MEANWHILE)
