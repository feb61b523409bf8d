"""Which comments a change can bear on, so that `--since` need not read the rest."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from crddoc.analyses import After
from crddoc.errors import ReadError
from crddoc.files.changes import Changes
from crddoc.files.tree import Tree
from crddoc.project import Project
from crddoc.reach import EVERYTHING, Input, Reach
from crddoc.readers.go.outline import outline
from crddoc.rules.charts import VALUES_GEN_BANNER
from crddoc.rules.stamps.pins.variables import pinned_by

T = TypeVar("T")


class CommentReach:
    """Both sides go by the head's, so that they read the same comments."""

    def __init__(self, head: After[Project], reach: Reach) -> None:
        self._head = head.get()
        self._reach = reach

    @cached_property
    def reach(self) -> Reach:
        changes = self._head.changes
        if self._reach.is_everything or changes is None:
            return self._reach
        try:
            bears_on_all = any(self._bears_on_all(changes, path) for path in self._reach.files)
        except ReadError:
            return EVERYTHING
        return EVERYTHING if bears_on_all else self._reach

    def _bears_on_all(self, changes: Changes, path: str) -> bool:
        if self._is_copied(changes, path):
            return True
        if self._reach.has_input(Input.REMOVAL) and path.endswith(".go"):
            # The name of a type is no component, until the type is gone.
            before, now = _on_both_sides(changes, _type_names, path)
            if set(before or ()).difference(now or ()):
                return True
        if self._reach.has_input(Input.VERSIONS) and path in self._reach.edited:
            pinned_before, pinned_now = _on_both_sides(changes, pinned_by, path)
            return (pinned_before or []) != (pinned_now or [])
        return False

    def _is_copied(self, changes: Changes, path: str) -> bool:
        """Whether a changed comment may stand both in a chart and in Go generated from one."""
        generated = self._head.go_files_containing(VALUES_GEN_BANNER)
        if not (generated and path.endswith("values.yaml")):
            return path in generated or VALUES_GEN_BANNER in self._reach.needles
        before, now = _on_both_sides(changes, _lines_with_comments, path)
        return before != now


def _on_both_sides(changes: Changes, reader: Callable[[Tree, str], T], path: str) -> list[T | None]:
    trees = changes.base_tree, changes.work
    return [tree.memo(reader, path) if tree.is_file(path) else None for tree in trees]


def _type_names(tree: Tree, path: str) -> list[str]:
    return list(tree.memo(outline, path).type_names)


def _lines_with_comments(tree: Tree, path: str) -> list[bytes]:
    """The other lines are left empty, for they still keep one comment from the next."""
    return [line if b"#" in line else b"" for line in tree.source(path).split(b"\n")]
