"""What differs between a base commit and the work tree, uncommitted work included."""

import sys
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import TypeVar

from crddoc.files.directory import WorkTree
from crddoc.files.git import git, records, without_filters
from crddoc.files.revision import Blob, Revision
from crddoc.files.tree import Tree

T = TypeVar("T")

_SUBMODULE_MODE = "160000"
_EVERY_LINE = range(1, sys.maxsize)


class Changes:
    def __init__(self, work: WorkTree, base: str) -> None:
        self.work = work
        self.base = base
        self._no_filters = without_filters(work.root)
        self.old_blobs: dict[str, Blob] = {}
        # May include files whose time stamp alone has changed.
        self.paths = set(work.untracked())
        fields = records(self._diff("--raw", "-z", "--no-renames", base))
        for header, path in zip(fields[::2], fields[1::2], strict=True):
            old_mode, _, old_id, _, status = header[1:].split()
            self.paths.add(path)
            if status != "A" and old_mode != _SUBMODULE_MODE:
                self.old_blobs[path] = Blob(old_mode, old_id)
        self._lines: dict[str, Collection[int]] = {}

    def _diff(self, *arguments: str) -> bytes:
        options = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=all")
        return git(self.work.root, "diff-index", *options, *arguments, config=self._no_filters)

    def touched_lines(self, path: str) -> Collection[int]:
        """The lines of a work tree file that the change added or edited."""
        if path not in self.paths:
            return ()
        if path not in self.old_blobs:
            return _EVERY_LINE
        if path not in self._lines:
            from unidiff.patch import PatchSet

            patch = self._diff("--patch", "--unified=0", "--text", self.base, "--", path)
            self._lines[path] = {
                number
                for file in PatchSet(patch.decode(errors="replace"))
                for hunk in file
                for number in range(hunk.target_start, hunk.target_start + hunk.target_length)
            }
        return self._lines[path]

    @cached_property
    def base_tree(self) -> Tree:
        return _BaseTree(self)


class _BaseTree(Tree):
    """The base as the work tree with the change undone, so both share what they have read."""

    def __init__(self, changes: Changes) -> None:
        super().__init__()
        self._work = changes.work
        self._changed = changes.paths
        self._old = Revision(changes.work.root, changes.old_blobs)
        self._old.prefetch(changes.old_blobs)

    def _side(self, path: str) -> Tree:
        return self._old if path in self._changed else self._work

    def paths(self) -> Sequence[str]:
        return self._paths

    @cached_property
    def _paths(self) -> list[str]:
        unchanged = [path for path in self._work.paths() if path not in self._changed]
        return sorted([*unchanged, *self._old.blobs])

    def files_in(self, directory: str) -> list[str]:
        unchanged = [path for path in self._work.files_in(directory) if path not in self._changed]
        return sorted([*unchanged, *self._old.files_in(directory)])

    def is_file(self, path: str) -> bool:
        return self._side(path).is_file(path)

    def is_link(self, path: str) -> bool:
        return self._side(path).is_link(path)

    def read(self, path: str) -> bytes:
        return self._side(path).read(path)

    def memo(self, reader: Callable[[Tree, str], T], path: str) -> T:
        return self._side(path).memo(reader, path)
