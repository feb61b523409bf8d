"""Which comments a change can bear on, so that `--since` need not read the rest."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import TypeVar

from crddoc.analyses import After
from crddoc.errors import ReadError
from crddoc.files.tree import Tree
from crddoc.project import Project
from crddoc.reach import EVERYTHING, Input, Reach
from crddoc.readers.go.outline import outline
from crddoc.rules.charts import VALUES_GEN_BANNER
from crddoc.rules.stamps.components import Components
from crddoc.rules.stamps.pins.variables import pinned_by
from crddoc.rules.stamps.sifting import comments_in

T = TypeVar("T")


class CommentReach:
    """Both sides go by the head's, so that they read the same comments."""

    def __init__(self, head: After[Project], components: After[Components], reach: Reach) -> None:
        self._head = head.get()
        self._components = components.get()
        self._reach = reach

    @cached_property
    def reach(self) -> Reach:
        tests = self._is_copied, self._changes_names, self._moves_pin
        try:
            bears_on_all = any(test(path) for path in self._reach.files for test in tests)
        except ReadError:
            return EVERYTHING
        return EVERYTHING if bears_on_all else self._reach

    def _is_copied(self, path: str) -> bool:
        """Whether its comments may stand both in a chart and in Go generated from one."""
        generated = self._head.go_files_containing(VALUES_GEN_BANNER)
        is_source = bool(generated) and path.endswith("values.yaml")
        return is_source or path in generated or VALUES_GEN_BANNER in self._reach.needles

    def _changes_names(self, path: str) -> bool:
        """A file's comments make its products known, and the name of a type is no component."""
        if not (path.endswith(".go") and self._reach.has_input(Input.API)):
            return False
        types_before, types_now = self._on_both_sides(_type_names, path)
        products_before, products_now = self._on_both_sides(self._products, path)
        return products_before != products_now or not set(types_before) <= set(types_now)

    def _moves_pin(self, path: str) -> bool:
        if not self._reach.has_input(Input.VERSIONS):
            return False
        before, now = self._on_both_sides(pinned_by, path)
        return before != now

    def _on_both_sides(
        self, reader: Callable[[Tree, str], Collection[T]], path: str
    ) -> list[list[T]]:
        assert self._head.changes
        trees = self._head.changes.base_tree, self._head.tree
        return [list(reader(tree, path)) if tree.is_file(path) else [] for tree in trees]

    def _products(self, tree: Tree, path: str) -> list[str]:
        return sorted(self._components.products_in(tree.memo(comments_in, path).prose))


def _type_names(tree: Tree, path: str) -> Collection[str]:
    return tree.memo(outline, path).type_names
