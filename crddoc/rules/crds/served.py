"""The kinds that are meant to have a CRD, and the files that the build would put it in."""

import re
from functools import cached_property
from typing import NamedTuple

from crddoc.controllergen.plurals import plural_of
from crddoc.controllergen.release import NEWEST
from crddoc.errors import ReadError
from crddoc.files.layout import is_in_tests
from crddoc.files.tree import parent
from crddoc.reach import Reach
from crddoc.readers.crd.model import Crd
from crddoc.rules.crds.choosing.plans import Planner
from crddoc.rules.crds.comparer import Comparer
from crddoc.rules.crds.comparison import Comparison, Results
from crddoc.rules.crds.earlier import Earlier
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.crds.locations import generator_of
from crddoc.rules.crds.model import GoKind, LeftOut, LiveCopy, Standing
from crddoc.rules.crds.orphans import Orphans
from crddoc.rules.crds.recipes.model import GeneratorRun
from crddoc.rules.crds.recipes.recipes import Recipes, generated_name

_API_ROOT = re.compile(r"(?:^|.*/)apis?(?=/|$)")
_SCRATCH = re.compile(r"(?:^|[/._-])te?mp(?:$|[/._-])")

KindKey = tuple[str, str, str | None]  # group, name, and the directory of its Go module


class ServedKind(NamedTuple):
    versions: list[GoKind]
    crd_name: str
    copies: list[LiveCopy]  # the generator's own file first; none if it has no CRD at all

    @property
    def group(self) -> str:
        return self.versions[0].group

    @property
    def name(self) -> str:
        return self.versions[0].name

    @property
    def directories(self) -> list[str]:
        return [version.directory for version in self.versions]


class ServedKinds:
    def __init__(
        self,
        inventory: Inventory,
        recipes: Recipes,
        planner: Planner,
        comparer: Comparer,
        results: Results,
        comparison: Comparison,
        orphans: Orphans,
        earlier: Earlier,
        reach: Reach,
    ) -> None:
        self._reach = reach
        self._inventory = inventory
        self._project = inventory.project
        self._recipes = recipes
        self._planner = planner
        self._comparer = comparer
        self._results = results
        self._comparison = comparison
        self._orphans = orphans
        self._earlier = earlier

    @cached_property
    def by_key(self) -> dict[KindKey, ServedKind]:
        """A repository may hold several projects, each a module, with the same kinds."""
        if not self._reach.is_everything:
            return {}  # a change that adds or removes a kind or a CRD reaches everything
        declared: dict[KindKey, list[GoKind]] = {}
        for group in self._inventory.groups:
            for kind in self._results.go_kinds(group):
                declared.setdefault(self._key(group, kind.name, kind.directory), []).append(kind)
        copies: dict[KindKey, list[LiveCopy]] = {}
        for copy in self._comparison.copies:
            copies.setdefault(self.key_of(copy), []).append(copy)
        served = {}
        for key, versions in declared.items():
            if key in copies:
                served[key] = ServedKind(versions, copies[key][0].crd.name, copies[key])
            elif not self._has_crd_elsewhere(*key[:2]):
                lacking = ServedKind(versions, self._crd_name(versions), [])
                if self._is_meant_to_be_served(lacking):
                    served[key] = lacking
        return served

    def key_of(self, copy: LiveCopy) -> KindKey:
        return self._key(copy.crd.group, copy.crd.kind, min(copy.packages.values()))

    def _key(self, group: str, name: str, directory: str) -> KindKey:
        return group, name.lower(), self._project.go.module_directory(directory)

    def runs_for(self, kind: ServedKind) -> list[GeneratorRun]:
        runs = (run for run in self._recipes.runs if not run.is_schemapatch)
        return [run for run in runs if any(map(run.covers, kind.directories))]

    def destinations(self, kind: ServedKind) -> dict[str, GeneratorRun]:
        """The files in which the build is sure to leave a kind's CRD, each with the run."""
        file_name = generated_name(kind.crd_name)
        return {
            path: run
            for run in reversed(self.runs_for(kind))
            for path in self._recipes.destinations(run, file_name)
        }

    def emptied_output(self, kind: ServedKind) -> dict[str, GeneratorRun]:
        """The generator's own file of a kind that has only copies, if its directory has no CRD."""
        if not kind.copies or any(copy.is_source for copy in kind.copies):
            return {}
        runs = self.runs_for(kind)
        if any(run.output in self._crd_directories for run in runs):
            return {}
        for run in runs:
            path = self._recipes.own_file(run, generated_name(kind.crd_name))
            if path and self._would_be_committed(path) and not self._project.tree.is_file(path):
                return {path: run}
        return {}

    @cached_property
    def _crd_directories(self) -> set[str]:
        return {parent(crd.file) or "." for crd in self._inventory.everywhere.crds}

    def files_of(self, kind: ServedKind) -> list[str]:
        """The files that hold a CRD of a kind, compared or not."""
        return [crd.file for crd in self._crds_everywhere.get((kind.group, kind.name.lower()), ())]

    def _crd_name(self, versions: list[GoKind]) -> str:
        kind = versions[0]
        options = self._planner.options_of(None, NEWEST)._replace(allow_dangerous_types=True)
        try:
            run = self._comparer.generator.generate(options, [one.directory for one in versions])
            if generated := run.crd(kind.group, kind.name):
                return generated.name
        except ReadError:
            pass  # regenerating will name the fault
        return f"{plural_of(kind.name, NEWEST)}.{kind.group}"

    def _has_crd_elsewhere(self, group: str, lower_name: str) -> bool:
        """Whether there is one that was not compared: frozen, excluded, broken or out of sight."""
        for crd in self._crds_everywhere.get((group, lower_name), ()):
            if self._may_serve(crd):
                return True
        stem = f"_{lower_name[:-1]}"  # of the file's name, whatever the plural ends in
        broken = self._inventory.everywhere.found.broken
        unread = [*self._project.tree.not_checked_out(), *(one.error.file for one in broken)]
        is_named = any(stem in path and not path.endswith(".go") for path in unread)
        return is_named or any(lower_name.encode() in one.source.lower() for one in broken)

    def _may_serve(self, crd: Crd) -> bool:
        """One for other versions does not, nor does an old or hand-written one that is aside."""
        result = self._comparison.results.get(crd)
        standing = result.standing if isinstance(result, LeftOut) else None
        if standing in (Standing.FROZEN, Standing.BY_HAND):
            return not self._inventory.is_aside(crd)
        return standing is not Standing.NO_GO

    @cached_property
    def _crds_everywhere(self) -> dict[tuple[str, str], list[Crd]]:
        found: dict[tuple[str, str], list[Crd]] = {}
        for crd in self._inventory.everywhere.crds:
            found.setdefault((crd.group, crd.kind.lower()), []).append(crd)
        return found

    def _is_meant_to_be_served(self, kind: ServedKind) -> bool:
        """The build decides if it is understood. Otherwise the kinds around this one do."""
        kept = [path for path in self.destinations(kind) if self._would_be_committed(path)]
        if kept:
            return True
        neighbours = self._neighbours(kind)
        if any(map(self._is_seen_to_be_built, neighbours)):
            return False  # the build leaves it out, or deletes it
        return any(self._stands_among_served(version, neighbours) for version in kind.versions)

    def _would_be_committed(self, path: str) -> bool:
        return not (_SCRATCH.search(path) or self._project.tree.would_ignore(path))

    def _neighbours(self, kind: ServedKind) -> list[LiveCopy]:
        """The live copies of the kinds in the same package, or else under the same `api/`."""
        firsts = [copies[0] for copies in self._comparison.copies_by_kind.values()]
        directories = set(kind.directories)
        in_package = [copy for copy in firsts if not directories.isdisjoint(copy.packages.values())]
        roots = set(map(self._api_root, directories))
        return in_package or [
            copy
            for copy in firsts
            if not roots.isdisjoint(map(self._api_root, copy.packages.values()))
        ]

    def _api_root(self, directory: str) -> tuple[str | None, str]:
        match = _API_ROOT.match(directory)
        return self._project.go.module_directory(directory), match[0] if match else directory

    def _is_seen_to_be_built(self, copy: LiveCopy) -> bool:
        run = copy.result.making.run
        if run is None or run.has_unknown_packages:
            return False
        return copy.crd.file in self._recipes.destinations(run, generated_name(copy.crd.name))

    def _stands_among_served(self, kind: GoKind, neighbours: list[LiveCopy]) -> bool:
        if any(run.covers(kind.directory) is False for run in self._runs_of(neighbours)):
            return False
        in_package = [copy for copy in neighbours if kind.directory in copy.packages.values()]
        # controller-gen itself needs no marker, but a struct may be just a part of another kind.
        is_stock = any(generator_of(copy.crd) for copy in in_package)
        if not (kind.is_marked or (is_stock and not kind.is_field_type)):
            return False
        if in_package or self._takes_an_orphans_place(kind):
            return True
        if is_in_tests(kind.directory, self._project.scope):
            return False
        has_stock_neighbour = any(generator_of(copy.crd) for copy in neighbours)
        is_new = self._comparison.copies and self._earlier.lacked_kind(kind.group, kind.name)
        return has_stock_neighbour or bool(is_new and neighbours)

    def _runs_of(self, copies: list[LiveCopy]) -> set[GeneratorRun]:
        return {copy.result.making.run for copy in copies if copy.result.making.run}

    def _takes_an_orphans_place(self, kind: GoKind) -> bool:
        crds = (orphan.copies[0] for orphan in self._orphans.found if orphan.is_certain)
        return any(kind.group == crd.group or kind.name == crd.kind for crd in crds)
