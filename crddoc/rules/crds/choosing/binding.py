"""Which Go package each version of a CRD comes from."""

from collections.abc import Collection, Sequence
from itertools import compress, zip_longest

from crddoc.controllergen.kinds import find_kind, is_skipped
from crddoc.errors import CrddocError
from crddoc.files.tree import is_within, parent, shared_depth
from crddoc.readers.crd.model import Crd
from crddoc.readers.go.packages import Declared, Package
from crddoc.regexes import lazy_regex
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.crds.recipes.model import GeneratorRun
from crddoc.rules.crds.recipes.recipes import Recipes

API_VERSION = lazy_regex(r"v[0-9]+(?:[a-z]+[0-9]*)?")

Binding = dict[str, Declared]  # the Go kind of each version


class Binder:
    def __init__(self, inventory: Inventory, recipes: Recipes) -> None:
        self._inventory = inventory
        self._project = inventory.project
        self._recipes = recipes

    def packages_of(self, group: str) -> list[Package]:
        """A group's packages, each under the build tags of the run that reads it."""
        return list(map(self._as_generator_sees, self._inventory.groups.get(group, [])))

    def _as_generator_sees(self, package: Package) -> Package:
        for run in self._recipes.runs:
            if run.build_tags is not None and run.covers(package.directory):
                return self._project.go.package(package.directory, frozenset(run.build_tags))
        return package

    def candidates(self, crd: Crd) -> list[Declared]:
        """The Go kinds that a CRD could come from, in any version. Raises ReadError."""
        packages = self.packages_of(crd.group)
        if configured := self._inventory.setting_for(crd).package:
            return self._configured(configured, packages, crd.kind)
        kinds = kinds_named(packages, crd.kind)
        self._refuse_broken_versions(kinds)
        return [] if all(map(is_skipped, kinds)) else kinds

    def _configured(self, configured: str, packages: list[Package], name: str) -> list[Declared]:
        """The named package's kind, and its other versions beside it."""
        config = self._project.config
        named = self._project.go.package(config.resolve(configured))
        if not kinds_named([named], name):
            raise CrddocError(f"{config.file}: the package {configured} has no kind {name}")
        siblings = [
            package
            for package in packages
            if parent(package.directory) == parent(named.directory)
            and package.version != named.version
        ]
        kinds = kinds_named([named, *siblings], name)
        return [] if all(map(is_skipped, kinds)) else kinds

    def _refuse_broken_versions(self, kinds: Sequence[Declared]) -> None:
        """A version whose package cannot be read would look like one that the Go has dropped."""
        homes = {parent(kind.package.directory) for kind in kinds}
        for error in self._project.api.broken:
            home, _, version = parent(error.file).rpartition("/")
            if home in homes and API_VERSION.fullmatch(version):
                raise error

    def bindings(
        self, crd: Crd, listed: Collection[str], kinds: list[Declared], run: GeneratorRun | None
    ) -> list[Binding]:
        """The versions that a copy should have. There is one answer for each twin package."""
        chosen = _read_by(run, kinds) or self._generated_together(crd, listed, kinds)
        namesakes = [one for one in self.namesakes(kinds) if _is_read(one.package, run, listed)]
        by_version: dict[str, list[Declared]] = {}
        for kind in chosen + namesakes if chosen else ():
            by_version.setdefault(kind.package.version, []).append(kind)
        rivals = [self._likeliest(twins, crd) for twins in by_version.values()]
        first = {twins[0].package.version: twins[0] for twins in rivals}
        bindings = [
            first | {kind.package.version: kind for kind in choice if kind}
            for choice in zip_longest(*rivals)
        ]
        return [binding for binding in bindings if served_versions(binding)]

    def namesakes(self, kinds: list[Declared]) -> list[Declared]:
        """Plain types with a kind's name in other versions. The generator takes them for it too."""
        group, name = kinds[0].package.group, kinds[0].decl.name
        taken = {kind.package.version for kind in kinds}
        others = (one for one in self.packages_of(group) if one.version not in taken)
        types = (package.find(name, thorough=False) for package in others)
        return [one for one in types if one and not find_kind(one.package, name)]

    def _likeliest(self, twins: list[Declared], crd: Crd) -> list[Declared]:
        """Of packages with one group and version, those that no evidence tells apart."""
        if len(twins) == 1:
            return twins
        module_of = self._project.go.module_directory
        runs = self._recipes.runs
        packages = nearest([kind.package for kind in twins], crd)
        generated = [one for one in packages if any(run.covers(one.directory) for run in runs)]
        packages = generated or packages
        home = module_of(parent(crd.file))
        packages = [one for one in packages if module_of(one.directory) == home] or packages
        return [kind for kind in twins if kind.package in packages]

    def _generated_together(
        self, crd: Crd, listed: Collection[str], kinds: list[Declared]
    ) -> list[Declared]:
        """Where the build does not say: the versions that a copy has, and those beside them."""
        present = [kind for kind in kinds if kind.package.version in listed]
        others = self._versions_beside(present, kinds, crd)
        is_apart = present and others and self._are_generated_apart(crd, present + others)
        return present if is_apart else present + others

    def _versions_beside(
        self, present: list[Declared], kinds: list[Declared], crd: Crd
    ) -> list[Declared]:
        """Those that a copy lacks, and that the run which made it would have read too."""
        near = nearest([kind.package for kind in kinds], crd)
        homes = set(map(self._home, [kind.package for kind in present] or near))
        lacking = (kind for kind in kinds if kind not in present and kind.package in near)
        versioned = (kind for kind in lacking if API_VERSION.fullmatch(kind.package.version))
        return [kind for kind in versioned if self._home(kind.package) in homes]

    def _are_generated_apart(self, crd: Crd, kinds: list[Declared]) -> bool:
        """Whether each version has a CRD of its own, in its package's directory."""
        files = [copy.file for copy in self._inventory.units[crd.group, crd.kind].copies]
        directories = [kind.package.directory for kind in kinds]
        return all(any(is_within(file, one) for file in files) for one in directories)

    def _home(self, package: Package) -> tuple[str | None, bool]:
        """Versions are generated together within a module, but not with its internal ones."""
        is_internal = "internal" in package.directory.split("/")
        return self._project.go.module_directory(package.directory), is_internal


def _read_by(run: GeneratorRun | None, kinds: list[Declared]) -> list[Declared]:
    """The kinds that a run reads. Empty unless its `paths=` settle that for each of them."""
    verdicts = [run.covers(kind.package.directory) if run else None for kind in kinds]
    return [] if None in verdicts else list(compress(kinds, verdicts))


def _is_read(package: Package, run: GeneratorRun | None, listed: Collection[str]) -> bool:
    """Whether a run reads a package. Where the build does not say, the copy's versions do."""
    verdict = run.covers(package.directory) if run else None
    return package.version in listed if verdict is None else verdict


def served_versions(binding: Binding) -> set[str]:
    """Those that are not skipped. A skipped one is bound, for its markers may name the CRD."""
    return {version for version, kind in binding.items() if not is_skipped(kind)}


def kinds_named(packages: Sequence[Package], name: str) -> list[Declared]:
    """The packages' kinds of that name, or else of that name in another case."""
    for package in packages:
        _refuse_broken_declaration(package, name)
    kinds = [find_kind(package, name) for package in packages]
    if not any(kinds):
        kinds = [
            find_kind(package, spelling)
            for package in packages
            for spelling in package.type_names
            if spelling.lower() == name.lower()
        ]
    return list(filter(None, kinds))


def _refuse_broken_declaration(package: Package, name: str) -> None:
    """Without this, a declaration that no longer parses would make its CRD look orphaned."""
    if not package.declares(name) and name in package.named_like_structs:
        package.find(name)  # raises ReadError at the broken declaration


def nearest(packages: Sequence[Package], crd: Crd) -> list[Package]:
    """The packages that share the longest path with a CRD's file."""
    if len(packages) < 2:
        return list(packages)
    depths = {package: shared_depth(package.directory, parent(crd.file)) for package in packages}
    deepest = max(depths.values())
    return [package for package, depth in depths.items() if depth == deepest]
