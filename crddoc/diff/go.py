"""What the Go beside the CRDs adds to a diff. Nothing is parsed or imported until it is needed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from crddoc.config import load_config
from crddoc.diff.crd import NameGroup
from crddoc.diff.documents import SideDocument
from crddoc.diff.result import CrdDiff, Drift, FrozenCopy
from crddoc.diff.sides import Side, Sides
from crddoc.errors import CrddocError
from crddoc.files.changes import Changes
from crddoc.files.directory import Directory
from crddoc.files.layout import go_sources
from crddoc.files.revision import Revision
from crddoc.files.tree import Tree, join
from crddoc.parallel import in_background
from crddoc.readers.crd.discover import SUFFIXES
from crddoc.readers.crd.model import Crd

if TYPE_CHECKING:
    from crddoc.diff.go_change import GoChange
    from crddoc.diff.go_side import GoSide
    from crddoc.project import Project

_SETTINGS = ("go.mod", "Makefile")  # they choose the dependencies' types, and the generator


class Go:
    """The Go of both sides. If it cannot be read, `failure` says why and the diff goes on."""

    def __init__(self, sides: Sides, is_wanted: bool) -> None:
        self._sides = sides
        self._is_wanted = is_wanted
        self._head = self._start(sides.head)
        self.frozen: list[FrozenCopy] = []
        self.failure = ""

    def _start(self, side: Side) -> "_Reader | None":
        return _Reader(side, self._sides) if self._is_wanted and side.has_go else None

    @cached_property
    def _base(self) -> "_Reader | None":
        return self._start(self._sides.base)

    def sets_aside(self, source: SideDocument, crd: Crd) -> bool:
        """Whether a copy is frozen. The head decides, unless it has lost the file."""
        head = self._sides.head
        is_in_head = source.side is head or head.tree.is_file(join(head.scope, source.key))
        side = head if is_in_head else source.side
        file = crd.file if side is source.side else join(head.scope, source.key)
        with self._noting_failure():
            reader = self._head if is_in_head else self._base
            if reader and (reason := reader.go.why_frozen((crd.group, crd.kind), file)):
                if (copy := FrozenCopy(crd.name, side.shown(file), reason)) not in self.frozen:
                    self.frozen.append(copy)
                return True
        return False

    def prepare(self, groups: list[NameGroup]) -> None:
        """Do most of the work of `drift` early, on a guess at the copies that it will be given."""
        head = self._sides.head
        shown = {(group.name, head.shown(file)) for group in groups for file in _first_files(group)}
        if shown and self._head:
            with suppress(CrddocError):  # `drift` meets it again, if it matters
                self._head.go.prepare(shown, self._head.change)

    def drift(self, crds: list[CrdDiff]) -> list[Drift]:
        with self._noting_failure():
            if self._head and (crds or self._head.has_api_change):
                return self._head.go.drift(crds, self._head.change)
        return []

    def traced(self, crd: CrdDiff) -> CrdDiff:
        with self._noting_failure():
            if self._head:
                return self._head.go.traced(crd)
        return crd

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except CrddocError as error:
            self.failure = self.failure or str(error)


class _Reader:
    """Opens the Go of one side, step by step. Each step may raise CrddocError."""

    def __init__(self, side: Side, sides: Sides) -> None:
        self._side = side
        self._sides = sides
        changed = sides.changed or ()
        settings = [path for path in changed if path.rpartition("/")[2] in _SETTINGS]
        self._inputs = go_sources(changed) + settings
        # Most files of a revision lie on disk too. git says which, while the CRDs are read.
        work = side.commit and sides.work
        self._on_disk = work and in_background(lambda: Changes(work, side.commit).base_tree)

    @cached_property
    def go(self) -> "GoSide":
        from crddoc.diff.go_side import GoSide

        return GoSide(self._project, self._side, self._sides)

    @property
    def has_api_change(self) -> bool:
        return bool(self._inputs and (self.change.groups or self._project.api.broken))

    @cached_property
    def change(self) -> "GoChange":
        from crddoc.diff.go_change import GoChange

        return GoChange(self._project, self._sides.base, self._inputs)

    @cached_property
    def _project(self) -> "Project":
        """The Go lies outside the CRDs' directory, so all that is configured together counts."""
        from crddoc.engine.directives import NEEDLE
        from crddoc.project import Project

        side, sides = self._side, self._sides
        if sides.project and side is sides.head:
            return sides.project
        assert isinstance(side.tree, Directory | Revision)
        config = load_config(side.tree, side.scope) if side.typed else sides.config
        return Project(self._tree(), side.tree.root, config.directory, config, needles=[NEEDLE])

    def _tree(self) -> Tree:
        if self._on_disk:
            return self._on_disk()
        paths = self._side.tree.paths()
        self._side.prefetch(path for path in paths if path.endswith((".go", *SUFFIXES)))
        return self._side.tree


def _first_files(group: NameGroup) -> list[str]:
    """Plain copies tend to change alike, and so do templates. The first of each is shown."""
    first = {source.is_template: crd.file for source, crd in reversed(group.head)}
    return list(first.values())
