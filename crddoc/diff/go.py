"""What the Go beside the CRDs adds to a diff. Nothing is read, or imported, until it is needed."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from crddoc.diff.crd import NameGroup
from crddoc.diff.documents import SideDocument
from crddoc.diff.result import CrdDiff, Drift, FrozenCopy
from crddoc.diff.sides import Side, Sides
from crddoc.errors import CrddocError
from crddoc.files.layout import go_sources
from crddoc.files.tree import join
from crddoc.readers.crd.model import Crd

if TYPE_CHECKING:
    from crddoc.diff.go_side import GoSide

T = TypeVar("T")


class Go:
    """The Go of both sides. If it cannot be read, `failure` says why and the diff goes on."""

    def __init__(self, sides: Sides, is_wanted: bool) -> None:
        self._sides = sides
        self._is_wanted = is_wanted
        self._opened: dict[bool, GoSide | None] = {}  # the head's under True
        self.frozen: list[FrozenCopy] = []
        self.failure = ""

    def sets_aside(self, source: SideDocument, crd: Crd) -> bool:
        """Whether a copy is frozen. The head decides, unless it has lost the file."""
        head = self._sides.head
        is_in_head = source.side is head or head.tree.is_file(join(head.scope, source.key))
        side = head if is_in_head else source.side
        file = crd.file if side is source.side else join(head.scope, source.key)
        reason = self._ask(side, lambda go: go.why_frozen((crd.group, crd.kind), file))
        if reason and (copy := FrozenCopy(crd.name, side.shown(file), reason)) not in self.frozen:
            self.frozen.append(copy)
        return bool(reason)

    def prepare(self, groups: list[NameGroup]) -> None:
        """Do most of the work of `drift` early, on a guess at the copies that it will be given."""
        head = self._sides.head
        shown = {(group.name, head.shown(file)) for group in groups for file in _first_files(group)}
        if shown and (go := self._opened.get(True)):
            with suppress(CrddocError):  # `drift` meets it again, if it matters
                go.prepare(shown, self._changed_go)

    def drift(self, crds: list[CrdDiff]) -> list[Drift]:
        if not (crds or self._changed_go):
            return []
        shown = {(crd.name, crd.file) for crd in crds if crd.head_files}
        return self._ask(self._sides.head, lambda go: go.drift(shown, self._changed_go)) or []

    @cached_property
    def _changed_go(self) -> list[str]:
        return go_sources(self._sides.changed or ())

    def traced(self, crd: CrdDiff) -> CrdDiff:
        return self._ask(self._sides.head, lambda go: go.traced(crd)) or crd

    def _ask(self, side: Side, question: Callable[["GoSide"], T]) -> T | None:
        try:
            go = self._open(side)
            return question(go) if go else None
        except CrddocError as error:
            self.failure = self.failure or str(error)
            return None

    def _open(self, side: Side) -> "GoSide | None":
        is_head = side is self._sides.head
        if is_head not in self._opened:
            self._opened[is_head] = None
            if self._is_wanted and side.has_go:
                from crddoc.diff.go_side import GoSide

                self._opened[is_head] = GoSide(side, self._sides)
        return self._opened[is_head]


def _first_files(group: NameGroup) -> list[str]:
    """Plain copies tend to change alike, and so do templates. The first of each is shown."""
    first = {source.is_template: crd.file for source, crd in reversed(group.head)}
    return list(first.values())
