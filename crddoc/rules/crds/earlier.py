"""What the base of `--since` made of the same CRDs. Without `--since` it knows nothing."""

from collections.abc import Collection
from functools import cache, cached_property
from typing import NamedTuple

from crddoc.analyses import Analyses, Before, Selection
from crddoc.controllergen.generate import GeneratedCrd
from crddoc.errors import CrddocError, ReadError
from crddoc.files.directory import WorkTree
from crddoc.files.git import last_change
from crddoc.project import Project
from crddoc.readers.crd.model import Crd
from crddoc.rules.crds.choosing.binding import kinds_named
from crddoc.rules.crds.choosing.frozen import Frozen
from crddoc.rules.crds.comparer import Comparer
from crddoc.rules.crds.comparison import Results
from crddoc.rules.crds.inventory import Inventory, Unit
from crddoc.rules.crds.model import CopyResult, GoKind, LiveCopy


class BaseComparison:
    """The analyses of one side, gathered so that one `Before` gives them all."""

    def __init__(
        self, inventory: Inventory, frozen: Frozen, comparer: Comparer, results: Results
    ) -> None:
        self.inventory = inventory
        self.frozen = frozen
        self.comparer = comparer
        self.results = results


class _Counterpart(NamedTuple):
    """A copy as the base has it."""

    base: BaseComparison
    unit: Unit
    crd: Crd


class Earlier:
    """The base is read, and a unit of it compared, only when a question needs it."""

    def __init__(self, project: Project, before: Before[BaseComparison]) -> None:
        self._project = project
        self._changes = project.changes
        self._before = before
        self._directories_of = cache(self._find_directories)

    def or_last_change_of(self, files: Collection[str]) -> "Earlier":
        """Without `--since`, the commit that last changed some files takes the base's place."""
        project = self._project
        if self._changes or not files or not isinstance(project.tree, WorkTree):
            return self
        from crddoc.files.changes import Changes

        try:
            commit = last_change(project.root, files)
            changes = Changes(project.tree, commit) if commit else None
        except CrddocError:  # a partial clone may lack the commit's files
            return self
        if not (changes and changes.paths):
            return self
        since = project.since(changes)
        return Earlier(since, Before(Analyses(since, Selection(())), BaseComparison))

    @property
    def changed_paths(self) -> set[str]:
        return self._changes.paths if self._changes else set()

    @cached_property
    def has_go_changes(self) -> bool:
        return any(path.endswith(".go") for path in self.changed_paths)

    def is_unchanged(self, crd: Crd) -> bool:
        """Whether there is a change, and it leaves a copy as it was."""
        if self._changes is None:
            return False
        if crd.file not in self._changes.paths:
            return True
        old = self._counterpart(crd)
        return old is not None and old.crd.document.source == crd.document.source

    def live_copy(self, crd: Crd) -> LiveCopy | None:
        """The same copy at the base, if it was compared there."""
        return self.live_copies([crd]).get(crd)

    def live_copies(self, crds: Collection[Crd]) -> dict[Crd, LiveCopy]:
        """The same for many at once, which lets them be compared side by side."""
        olds = {crd: old for crd in crds if (old := self._counterpart(crd))}
        if not olds or (base := self._before.get()) is None:
            return {}
        results = base.results.of(list(dict.fromkeys(old.unit for old in olds.values())))
        return {
            crd: LiveCopy(old.crd, result)
            for crd, old in olds.items()
            if isinstance(result := results[old.crd], CopyResult)
        }

    def generated(self, old: LiveCopy) -> GeneratedCrd:
        base = self._before.get()
        assert base is not None  # `old` came from it
        return base.comparer.regenerate(old)

    def was_not_frozen(self, crd: Crd) -> bool:
        old = self._counterpart(crd)
        return old is not None and old.crd not in old.base.frozen.copies_of(old.unit)

    def lacked_kind(self, group: str, name: str) -> bool:
        """Whether it is this change that adds a kind to the Go."""
        return self._directories_of(group, name) == []

    def lacked_version(self, kind: GoKind) -> bool:
        directories = self._directories_of(kind.group, kind.name)
        return directories is not None and kind.directory not in directories

    def _find_directories(self, group: str, name: str) -> list[str] | None:
        """The packages that declared a kind. None if no Go changed, or it cannot be told."""
        if not self.has_go_changes or (base := self._before.get()) is None:
            return None
        try:
            kinds = kinds_named(base.inventory.groups.get(group, []), name)
        except ReadError:
            return None
        return [kind.package.directory for kind in kinds]

    def files_with(self, group: str, name: str) -> list[str]:
        """The files that held a kind's CRD."""
        base = self._before.get()
        unit = base.inventory.units.get((group, name)) if base else None
        return [crd.file for crd in unit.copies] if unit else []

    def _counterpart(self, crd: Crd) -> _Counterpart | None:
        base = self._before.get()
        if base is None or self._changes is None:
            return None
        if (unit := base.inventory.units.get((crd.group, crd.kind))) is None:
            return None
        old_file = self._changes.old_path(crd.file)
        olds = (old for old in unit.copies if old.file == old_file)
        return next((_Counterpart(base, unit, old) for old in olds), None)
