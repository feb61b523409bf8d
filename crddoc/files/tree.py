"""The read interface that everything above the file system uses."""

import codecs
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from crddoc import limits
from crddoc.errors import ReadError
from crddoc.files.patterns import Gitignores
from crddoc.parallel import parallel_map

T = TypeVar("T")

# Why a link cannot be read.
LEADS_OUT = "it leads out of the repository, and was not followed"
LINK_LOOP = "a loop of symbolic links"

_COST_OF_A_SEARCH = 500  # of one file, in bytes of YAML that could be parsed meanwhile


class Tree(ABC):
    """Files under one root. Paths are relative to it, with `/`; the root itself is ""."""

    def __init__(self) -> None:
        self._memo: dict[tuple[Callable[..., Any], str], Any] = {}

    @abstractmethod
    def paths(self) -> Sequence[str]:
        """Every file that git would not ignore, sorted."""

    @abstractmethod
    def files_in(self, directory: str) -> list[str]:
        """The files directly in a directory, sorted, ignored ones too."""

    @abstractmethod
    def is_file(self, path: str) -> bool: ...

    @abstractmethod
    def is_link(self, path: str) -> bool: ...

    @abstractmethod
    def read(self, path: str) -> bytes:
        """The exact bytes. Raises ReadError, and never follows a link out of the tree."""

    def link_text(self, link: str) -> str:
        """The target that a link names, as it is written."""
        return ""

    def unlisted(self) -> list[ReadError]:
        """The directories that `paths` could not look into. Whoever lists a tree reports these."""
        return []

    def would_ignore(self, path: str) -> bool:
        """Whether a `.gitignore` would keep a new file at this path out of a commit."""
        ignores = Gitignores()
        for directory in reversed(ancestors(parent(path))):
            prefix = directory and directory + "/"
            if ignores.match(prefix):
                return True
            ignores = ignores.entering(self, prefix)
        return ignores.match(path)

    def not_checked_out(self) -> Sequence[str]:
        """The listed files that a sparse checkout leaves out."""
        return ()

    def source(self, path: str) -> bytes:
        """The bytes with no byte order mark and with LF line ends."""
        data = self.read(path).removeprefix(codecs.BOM_UTF8)
        return data.replace(b"\r\n", b"\n") if b"\r" in data else data

    def text(self, path: str) -> str:
        return decode(self.source(path), path)

    def memo(self, reader: Callable[["Tree", str], T], path: str) -> T:
        """`reader(tree, path)`, computed once, also across the two trees of `--since`.

        The result must depend on that one file alone.
        """
        key = (reader, path)
        if key not in self._memo:
            self._memo[key] = _outcome(reader, self, path)
        result: T | ReadError = self._memo[key]
        if isinstance(result, ReadError):
            raise result.with_traceback(None)
        return result

    def warm(self, reader: Callable[["Tree", str], Any], paths: Sequence[str]) -> None:
        """Prepare `memo` for many files on all cores. The reader's results must be small."""
        new = [path for path in paths if (reader, path) not in self._memo]
        weights = [_COST_OF_A_SEARCH] * len(new)
        outcomes = parallel_map(lambda path: _outcome(reader, self, path), new, weights)
        for path, outcome in zip(new, outcomes, strict=True):
            self._memo[reader, path] = outcome


def _outcome(reader: Callable[[Tree, str], T], tree: Tree, path: str) -> T | ReadError:
    try:
        return reader(tree, path)
    except ReadError as error:
        return error


def decode(data: bytes, file: str, first_line: int = 1) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        cause = f"byte 0x{data[error.start]:02x} is not UTF-8; save the file as UTF-8"
        raise ReadError(file, line, cause) from None


def refuse_oversized(path: str, size: int) -> None:
    if size > limits.FILE_BYTES:
        raise ReadError(path, 0, f"larger than the limit of {limits.FILE_BYTES >> 20} MiB")


def join(directory: str, relative: str) -> str:
    """A normalised path, which starts with `..` or `/` if it leaves the tree."""
    path = posixpath.normpath(posixpath.join(directory, relative))
    return "" if path == "." else path


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def ancestors(directory: str) -> list[str]:
    """The directory and each one above it, nearest first, ending with the root."""
    found = [directory]
    while directory:
        directory = parent(directory)
        found.append(directory)
    return found


def is_within(path: str, directory: str) -> bool:
    return not directory or path == directory or path.startswith(directory + "/")


def escapes(path: str) -> bool:
    """Whether a normalised path lies outside the tree."""
    return path == ".." or path.startswith(("../", "/"))


def shared_depth(first: str, second: str) -> int:
    """How many leading directories two paths have in common."""
    return len(set(ancestors(first)) & set(ancestors(second))) - 1
