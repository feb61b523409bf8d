"""The kinds on which the Go that differs between two sides may bear."""

from functools import cached_property

from crddoc.diff.sides import Side
from crddoc.errors import ReadError
from crddoc.files.tree import parent
from crddoc.project import Project
from crddoc.reach import EVERYTHING, Reach
from crddoc.readers.go.packages import Package

_MOST_TRACED = 100  # files; a change to more reaches most kinds of its groups


class GoChange:
    def __init__(self, head: Project, base: Side, paths: list[str]) -> None:
        self._head = head
        self._base = base
        self.paths: set[str] = set()  # those that kinds may be made of
        self.groups: set[str] = set()
        if paths:
            self._find_groups(paths)

    def _find_groups(self, paths: list[str]) -> None:
        self._head.prepare_api()
        for package in self._head.api.packages:
            directories = _with_imports(package)
            if changed := [path for path in paths if parent(path) in directories]:
                self.paths.update(changed)
                self.groups.add(package.group)

    @cached_property
    def reach(self) -> Reach:
        if len(self.paths) > _MOST_TRACED:
            return EVERYTHING
        from crddoc.reach.go import reach_of_go

        self._base.prefetch(filter(self._base.tree.is_file, self.paths))
        try:
            return reach_of_go(self._head, self._base.tree, sorted(self.paths))
        except ReadError:
            return EVERYTHING


def _with_imports(package: Package) -> set[str]:
    """The directory of a package, and those of the repository's own that it imports."""
    pending, found = [package], set()
    while pending:
        package = pending.pop()
        if package.directory not in found:
            found.add(package.directory)
            pending += package.own_imports
    return found
