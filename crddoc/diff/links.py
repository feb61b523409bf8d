"""Lists a side's files, with those behind links to directories, which Helm and kubectl follow."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from crddoc.diff.sides import Side, Sides
from crddoc.errors import ReadError
from crddoc.files.directory import Directory, tree_path
from crddoc.files.revision import Revision
from crddoc.files.tree import Tree, escapes, is_within, join


class Listing:
    """The files of one side: for each key, the path at which the file really lies."""

    def __init__(self, side: Side, sides: Sides) -> None:
        self.side = side
        self.paths = side.paths()
        self.errors: list[ReadError] = []
        self._sides = sides
        found = set(filter(side.tree.is_link, self._maybe_links()))
        links = {key: path for key, path in self.paths.items() if path in found}
        side.prefetch(links.values())
        self._all = side.tree.paths() if links else []
        for key, link in links.items():
            self._follow(key, link, set())

    def _maybe_links(self) -> Iterable[str]:
        """The paths worth testing. On disk each test is a system call, so git narrows them down."""
        sides = self._sides
        if self.side.commit or sides.changed is None:
            return self.paths.values()
        revision = sides.base.tree if sides.base.commit else sides.head.tree
        return {*filter(revision.is_link, revision.paths()), *sides.changed}

    def _follow(self, key: str, link: str, seen: set[str]) -> None:
        target = self._target(key, link)
        if target is None or target in seen:
            return
        if is_within(link, target) and is_within(target, self.side.scope):
            return  # it leads back up, to files that are compared anyway
        seen.add(target)
        for path in _below(self._all, target):
            inner = join(key, path[len(target) :].lstrip("/"))
            self.paths[inner] = path
            if self.side.tree.is_link(path):
                self._follow(inner, path, seen)

    def _target(self, key: str, link: str) -> str | None:
        """Where in the tree a link leads, if that may be a directory."""
        tree = self.side.tree
        if not isinstance(tree, Directory):
            return _target_in_revision(tree, link)
        real = os.path.realpath(os.path.join(tree.root, link))
        target = tree_path(real, tree.root)
        if not escapes(target):
            return target
        if os.path.isdir(real) and self._is_asked_for(key, link):
            cause = "it links to a directory outside this side, and was not followed"
            self.errors.append(ReadError(link, 0, cause))
        return None

    def _is_asked_for(self, key: str, link: str) -> bool:
        """An old link out of a repository leads to nothing that the repository's history holds."""
        sides = self._sides
        is_named = bool(self.side.scope or sides.within)
        return sides.selects(key) and (sides.changed is None or link in sides.changed or is_named)


def _target_in_revision(tree: Tree, link: str) -> str | None:
    try:
        return tree.target(link) if isinstance(tree, Revision) else None
    except ReadError:
        return None


def _below(paths: Sequence[str], directory: str) -> Iterator[str]:
    prefix = directory and directory + "/"
    for index in range(bisect_left(paths, prefix), len(paths)):
        if not paths[index].startswith(prefix):
            return
        yield paths[index]
