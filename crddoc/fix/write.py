"""Replaces a file whole or not at all."""

import contextlib
import os
import stat
import tempfile

from crddoc.errors import ReadError
from crddoc.fix.plan import CHANGED_MEANWHILE, Rewrite


def write_atomically(root: str, rewrite: Rewrite) -> None:
    """Raises ReadError, with the file as it was."""
    # The file was read through this name, so a link here is known to stay in the tree.
    path = os.path.realpath(os.path.join(root, rewrite.file))
    try:
        status = os.stat(path)
        if not status.st_mode & stat.S_IWUSR or not os.access(path, os.W_OK):
            raise ReadError(rewrite.file, 0, "left as it is: it is read-only")
        descriptor, temporary = tempfile.mkstemp(prefix=".crddoc-", dir=os.path.dirname(path))
        try:
            with open(descriptor, "wb") as file:
                file.write(rewrite.new.encode())
                file.flush()
                os.fsync(descriptor)
            with contextlib.suppress(OSError, AttributeError):  # only root may give files away
                os.chown(temporary, status.st_uid, status.st_gid)
            os.chmod(temporary, stat.S_IMODE(status.st_mode))
            with open(path, "rb") as current:
                if current.read() != rewrite.old.encode():
                    raise ReadError(rewrite.file, 0, CHANGED_MEANWHILE)
            os.replace(temporary, path)
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(temporary)
    except OSError as error:
        raise ReadError(rewrite.file, 0, f"left as it is: {str(error.strerror).lower()}") from None
