"""The kinds that are meant to have a CRD."""

from functools import cached_property

from crddoc.controllergen.options import Options
from crddoc.controllergen.plurals import plural_of
from crddoc.controllergen.release import NEWEST
from crddoc.errors import ReadError
from crddoc.reach import Reach
from crddoc.readers.crd.model import Crd
from crddoc.rules.crds.comparer import Comparer
from crddoc.rules.crds.comparison import Comparison, Results
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.crds.kinds.intent import Intent
from crddoc.rules.crds.kinds.model import KindKey, ServedKind
from crddoc.rules.crds.model import GoKind, LiveCopy, Standing, standing_of


class ServedKinds:
    def __init__(
        self,
        inventory: Inventory,
        comparer: Comparer,
        results: Results,
        comparison: Comparison,
        intent: Intent,
        reach: Reach,
    ) -> None:
        self._reach = reach
        self._inventory = inventory
        self._project = inventory.project
        self._comparer = comparer
        self._results = results
        self._comparison = comparison
        self._intent = intent

    @cached_property
    def declared(self) -> list[GoKind]:
        """Every version of every kind in the Go, served or not."""
        if not self._reach.is_everything:
            return []  # a change that adds or removes a kind or a CRD reaches everything
        return [kind for group in self._inventory.groups for kind in self._results.go_kinds(group)]

    @cached_property
    def by_key(self) -> dict[KindKey, ServedKind]:
        """The kinds that have a live CRD, and those that have none and are meant to."""
        declared: dict[KindKey, list[GoKind]] = {}
        for kind in self.declared:
            declared.setdefault(self._key(kind.group, kind.name, kind.directory), []).append(kind)
        copies: dict[KindKey, list[LiveCopy]] = {}
        for copy in self._comparison.copies:
            copies.setdefault(self.key_of(copy), []).append(copy)
        served = {}
        for key, versions in declared.items():
            if key in copies:
                served[key] = ServedKind(versions, copies[key][0].crd.name, copies[key])
            elif not self._has_crd_elsewhere(key.group, key.lower_name):
                lacking = ServedKind(versions, self._crd_name(versions), [])
                if self._intent.is_to_serve(lacking):
                    served[key] = lacking
        return served

    def key_of(self, copy: LiveCopy) -> KindKey:
        return self._key(copy.crd.group, copy.crd.kind, min(copy.packages.values()))

    def _key(self, group: str, name: str, directory: str) -> KindKey:
        return KindKey(group, name.lower(), self._project.go.module_directory(directory))

    def files_of(self, kind: ServedKind) -> list[str]:
        """The files that hold a CRD of a kind, compared or not."""
        return [crd.file for crd in self._crds_everywhere.get((kind.group, kind.name.lower()), ())]

    def _crd_name(self, versions: list[GoKind]) -> str:
        kind = versions[0]
        options = Options(NEWEST, allow_dangerous_types=True)
        try:
            run = self._comparer.generator.generate(options, [one.directory for one in versions])
            if generated := run.crd(kind.group, kind.name):
                return generated.name
        except ReadError:
            pass  # regenerating will name the fault
        return f"{plural_of(kind.name, NEWEST)}.{kind.group}"

    def _has_crd_elsewhere(self, group: str, lower_name: str) -> bool:
        """Whether there is one that was not compared: frozen, excluded, broken or out of sight."""
        if any(map(self._may_serve, self._crds_everywhere.get((group, lower_name), ()))):
            return True
        stem = f"_{lower_name[:-1]}"  # of the file's name, whatever the plural ends in
        broken = self._inventory.everywhere.found.broken
        unread = [*self._project.tree.not_checked_out(), *(one.error.file for one in broken)]
        is_named = any(stem in path and not path.endswith(".go") for path in unread)
        return is_named or any(lower_name.encode() in one.source.lower() for one in broken)

    def _may_serve(self, crd: Crd) -> bool:
        """Whether an uncompared CRD may be the one that clusters get for its kind.

        One for other versions is not, nor is a frozen or hand-written one that lies aside or in
        an archive.
        """
        standing = standing_of(self._comparison.results.get(crd))
        if standing in (Standing.FROZEN, Standing.BY_HAND):
            return self._inventory.is_shipped(crd)
        return standing is not Standing.NO_GO

    @cached_property
    def _crds_everywhere(self) -> dict[tuple[str, str], list[Crd]]:
        found: dict[tuple[str, str], list[Crd]] = {}
        for crd in self._inventory.everywhere.crds:
            found.setdefault((crd.group, crd.kind.lower()), []).append(crd)
        return found
