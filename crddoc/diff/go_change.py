"""The kinds on which a change to the Go, to its dependencies or to its Makefile may bear."""

from functools import cached_property

from crddoc.diff.sides import Side
from crddoc.errors import ReadError
from crddoc.files.tree import is_within, parent
from crddoc.project import Project
from crddoc.reach import EVERYTHING, Reach
from crddoc.readers.go.packages import Package

_MOST_TRACED = 100  # files; a change to more reaches most kinds of its groups


class GoChange:
    def __init__(self, head: Project, base: Side, paths: list[str]) -> None:
        self._head = head
        self._base = base
        self.paths: set[str] = set()  # those that bear on some group
        self.groups: set[str] = set()
        if paths:
            head.prepare_api()
            for package in head.api.packages:
                self._add(package, paths)

    def _add(self, package: Package, paths: list[str]) -> None:
        directories = _with_imports(package)

        def bears_on_it(path: str) -> bool:
            if path.endswith(".go"):
                return parent(path) in directories
            return is_within(package.directory, parent(path))

        if changed := list(filter(bears_on_it, paths)):
            self.paths.update(changed)
            self.groups.add(package.group)

    @cached_property
    def reach(self) -> Reach:
        is_only_go = all(path.endswith(".go") for path in self.paths)
        if len(self.paths) > _MOST_TRACED or not is_only_go:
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
