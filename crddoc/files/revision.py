"""A git revision as a tree, read from blobs with no checkout."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from os import fsdecode
from typing import NamedTuple

from crddoc import limits
from crddoc.errors import MissingFileError, ReadError
from crddoc.files.git import GitError, git, records, unreadable_commit
from crddoc.files.tree import LEADS_OUT, LINK_LOOP, Tree, escapes, join, parent, refuse_oversized

_LINK_MODE = "120000"
MOST_LINKS = 40


class AbsentBlobError(ReadError):
    """The commit has the file, and the clone lacks its content."""


class Blob(NamedTuple):
    mode: str
    id: str


def list_blobs(root: str, commit: str) -> dict[str, Blob]:
    try:
        listing = git(root, "ls-tree", "-r", "-z", "--full-tree", commit)
    except GitError as error:
        raise unreadable_commit(commit, error) from None
    blobs = {}
    for record in records(listing):
        header, _, path = record.partition("\t")
        mode, kind, identifier = header.split()
        if kind == "blob":
            blobs[path] = Blob(mode, identifier)
    return blobs


class Revision(Tree):
    """The given blobs of a repository: a whole commit's, or only those that differ."""

    def __init__(self, root: str, blobs: Mapping[str, Blob]) -> None:
        super().__init__()
        self.root = root
        self.blobs = blobs
        # A blob's bytes; its size, if it is too large to read; or None, if the clone lacks it.
        self._contents: dict[str, bytes | int | None] = {}

    def paths(self) -> Sequence[str]:
        return sorted(self.blobs)

    @cached_property
    def _directories(self) -> dict[str, list[str]]:
        directories: dict[str, list[str]] = {}
        for path in self.paths():
            directories.setdefault(parent(path), []).append(path)
        return directories

    def files_in(self, directory: str) -> list[str]:
        return self._directories.get(directory, [])

    def is_file(self, path: str) -> bool:
        return path in self.blobs

    def is_link(self, path: str) -> bool:
        return path in self.blobs and self.blobs[path].mode == _LINK_MODE

    def link_text(self, link: str) -> str:
        return fsdecode(self.blob(link))

    def read(self, path: str) -> bytes:
        return self.blob(self.target(path))

    def target(self, path: str) -> str:
        """Where a path leads once links are followed."""
        target = path
        for _ in range(MOST_LINKS):
            if not self.is_link(target):
                return target
            target = join(parent(target), self.link_text(target))
            if escapes(target):
                raise ReadError(path, 0, LEADS_OUT)
        raise ReadError(path, 0, LINK_LOOP)

    def blob(self, path: str) -> bytes:
        """A file's own bytes: for a link, its target's name."""
        if path not in self.blobs:
            raise MissingFileError(path, 0, "no such file")
        self.prefetch([path])
        content = self._contents[self.blobs[path].id]
        if isinstance(content, bytes):
            return content
        refuse_oversized(path, content or 0)
        remedy = f"in a partial clone, `git cat-file -s {self.blobs[path].id}` fetches it"
        raise AbsentBlobError(path, 0, f"its blob is absent from this clone; {remedy}")

    def prefetch(self, paths: Iterable[str]) -> None:
        """Read many blobs with one git process, where `read` would start one each."""
        wanted = {self.blobs[path].id for path in paths} - self._contents.keys()
        if not wanted:
            return
        sizes = self._sizes(sorted(wanted))
        self._contents |= {identifier: sizes.get(identifier) for identifier in wanted}
        readable = [identifier for identifier, size in sizes.items() if size <= limits.FILE_BYTES]
        output = git(self.root, "cat-file", "--batch", stdin="\n".join(readable).encode())
        position = 0
        for identifier in readable:
            start = output.index(b"\n", position) + 1
            self._contents[identifier] = output[start : start + sizes[identifier]]
            position = start + sizes[identifier] + 1

    def _sizes(self, identifiers: list[str]) -> dict[str, int]:
        try:
            request = "\n".join(identifiers).encode()
            output = git(self.root, "cat-file", "--batch-check", stdin=request)
        except GitError:
            # Older gits give up at the first blob that a partial clone may not fetch.
            if len(identifiers) == 1:
                return {}
            half = len(identifiers) // 2
            return self._sizes(identifiers[:half]) | self._sizes(identifiers[half:])
        rows = (line.split() for line in output.decode().splitlines())
        return {row[0]: int(row[2]) for row in rows if row[1] == "blob"}
