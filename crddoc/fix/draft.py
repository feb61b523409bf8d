"""A project as it would be after some rewrites, so that it can be checked before they are made."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import Any, TypeVar

from crddoc.errors import MissingFileError
from crddoc.files.directory import real_path
from crddoc.files.tree import Tree, join, parent
from crddoc.fix.saved import Rewrite
from crddoc.project import Project

T = TypeVar("T")


def after(project: Project, rewrites: Iterable[Rewrite]) -> Project:
    return project.with_tree(_Draft(project.tree, project.root, rewrites))


class _Draft(Tree):
    """What has been read of the other files is shared with the tree below."""

    def __init__(self, below: Tree, root: str, rewrites: Iterable[Rewrite]) -> None:
        super().__init__()
        self._below = below
        self._rewrites = {rewrite.file: rewrite for rewrite in rewrites}
        self._resolved = cache(lambda path: real_path(path, root))

    def _rewrite_of(self, path: str) -> Rewrite | None:
        """A rewrite names the file itself, and a path may lead there through links."""
        directory, _, name = path.rpartition("/")
        is_link = self._below.is_link(path)
        real = self._resolved(path) if is_link else join(self._resolved(directory), name)
        return self._rewrites.get(real)

    def paths(self) -> Sequence[str]:
        return self._paths

    @cached_property
    def _paths(self) -> list[str]:
        created = {file for file, rewrite in self._rewrites.items() if rewrite.old is None}
        deleted = {file for file, rewrite in self._rewrites.items() if rewrite.deletes}
        listed = {file for file in created if not self.would_ignore(file)}
        return sorted(listed.union(self._below.paths()) - deleted)

    def files_in(self, directory: str) -> list[str]:
        rewritten = (file for file in self._rewrites if parent(file) == self._resolved(directory))
        paths = {join(directory, file.rpartition("/")[2]) for file in rewritten}
        paths.update(self._below.files_in(directory))
        return sorted(path for path in paths if not self._is_deleted(path))

    def _is_deleted(self, path: str) -> bool:
        rewrite = self._rewrite_of(path)
        return rewrite is not None and rewrite.deletes

    def is_file(self, path: str) -> bool:
        rewrite = self._rewrite_of(path)
        return not rewrite.deletes if rewrite else self._below.is_file(path)

    def read(self, path: str) -> bytes:
        rewrite = self._rewrite_of(path)
        if rewrite and rewrite.deletes:
            raise MissingFileError(path, 0, "no such file")
        return rewrite.new.encode() if rewrite else self._below.read(path)

    def memo(self, reader: Callable[[Tree, str], T], path: str) -> T:
        if self._rewrite_of(path):
            return super().memo(reader, path)
        return self._below.memo(reader, path)

    def warm(self, reader: Callable[[Tree, str], Any], paths: Sequence[str]) -> None:
        self._below.warm(reader, [path for path in paths if not self._rewrite_of(path)])

    def is_link(self, path: str) -> bool:
        return self._below.is_link(path)

    def link_text(self, link: str) -> str:
        return self._below.link_text(link)

    def not_checked_out(self) -> Sequence[str]:
        return self._below.not_checked_out()
