"""Finds the source of an import the way `go build` would, straight from disk."""

import os
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from crddoc import limits
from crddoc.errors import ReadError
from crddoc.files.directory import Directory
from crddoc.files.module_cache import KUBERNETES_HOSTS, RUN_GO, Checksums, ModuleCache
from crddoc.files.tree import Tree, ancestors, escapes, join, parent, shared_depth
from crddoc.readers.go.gomod import ModFile, Target, checksums_in, read_mod_file
from crddoc.readers.versions import version_order


class Location(NamedTuple):
    """A package's directory. `module` names a dependency, and is empty for the repository."""

    tree: Tree
    directory: str
    module: str = ""


class Absent(NamedTuple):
    """A package whose source is not on disk."""

    module: str  # `path@version`, or the import path where no required module holds it
    reason: str
    download: Checksums | None = None  # set while a download may still bring it


class _Module(NamedTuple):
    tree: Tree
    directory: str
    file: ModFile


class _Dependency(NamedTuple):
    """A required module, after `replace` lines."""

    path: str  # as it is imported
    target: Target
    owner: _Module | None = None  # whose `replace` line gave the target

    @property
    def label(self) -> str:
        return f"{self.target.path}@{self.target.version}"


@cache
def _outside(directory: str) -> Directory:
    return Directory(directory)


class Build:
    """Resolves imports for the packages of one main module."""

    def __init__(self, tree: Tree, root: str, directory: str | None, modules: ModuleCache) -> None:
        """`root` is where the tree lies on disk, and `directory` holds the module's `go.mod`."""
        self._tree = tree
        self._root = root
        self._directory = directory or ""
        self._cache = modules
        main = None if directory is None else self._module(tree, directory)
        self._mains = [main] if main else []
        self._replacers = list(self._mains)
        self._vendor = join(self._directory, "vendor")
        self._checksums = cache(self._read_checksums)
        if main:
            self._join_workspace(main)

    def _module(self, tree: Tree, directory: str, name: str = "go.mod") -> _Module | None:
        path = join(directory, name)
        if not tree.is_file(path):
            return None
        return _Module(tree, directory, tree.memo(read_mod_file, path))

    def _join_workspace(self, main: _Module) -> None:
        if os.environ.get("GOWORK") == "off":
            return
        found = (self._module(self._tree, above, "go.work") for above in ancestors(main.directory))
        if not (work := next(filter(None, found), None)):
            return
        members = list(filter(None, (self._member(work, use) for use in work.file.uses)))
        if main in members:
            self._mains, self._replacers = members, [work, *members]
            self._vendor = join(work.directory, "vendor")

    def _member(self, work: _Module, use: str) -> _Module | None:
        directory = join(work.directory, use)
        if "\0" in directory:
            return None
        if escapes(directory):  # the one way in which a repository may point outside itself
            return self._module(_outside(os.path.join(self._root, directory)), "")
        return self._module(self._tree, directory)

    def locate(self, import_path: str) -> Location | Absent:
        """Raises ReadError for a module that is not the one in `go.sum`."""
        if import_path.count("/") > limits.NESTING:
            return Absent(import_path[:100], "an import path is too long to follow")
        # Each way to split the path into a module and a package, the longest module first.
        splits = [
            (module, import_path[len(module) + 1 :]) for module in ancestors(import_path)[:-1]
        ]
        if found := _first_with_files(self._declared_places(splits)):
            return found
        absent = self._absent(import_path)
        if absent.download:
            return absent
        return _first_with_files(self._likely_places(splits)) or absent

    def download(self, wanted: Collection[Checksums]) -> None:
        self._cache.download(wanted, self._root)

    def _declared_places(self, splits: list[tuple[str, str]]) -> Iterator[Location]:
        """Where go would look."""
        for module, package in splits:
            for main in self._mains:
                if main.file.module == module:
                    yield self._local(main, package, module)
            if dependency := self._dependency(module):
                yield from self._places_of(dependency, package)

    def _places_of(self, dependency: _Dependency, package: str) -> Iterator[Location]:
        path, target, owner = dependency
        if owner and not target.version:
            replaced = self._local(owner, join(target.path, package), path)
            if not escapes(replaced.directory):
                yield replaced
                return
        label = dependency.label
        yield Location(self._tree, join(join(self._vendor, path), package), label)
        if checksums := self._checksums(label):
            self._cache.verify(checksums)
        if self._cache.holds(label):
            yield Location(self._cache.tree, join(self._cache.directory_of(label), package), label)

    def _local(self, owner: _Module, relative: str, module: str) -> Location:
        label = "" if owner.tree is self._tree else module
        return Location(owner.tree, join(owner.directory, relative), label)

    def _likely_places(self, splits: list[tuple[str, str]]) -> Iterator[Location]:
        """Where the repository itself has a package of that name."""
        for module, package in splits:
            if module in self._modules_in_tree:
                yield Location(self._tree, join(self._modules_in_tree[module], package))
        if self._mains:
            return
        # With no go.mod, only the end of an import path can say which directory it is.
        # Kubernetes' own packages have the same endings as an operator's.
        for module, package in reversed(splits):
            if package and "." in module and not module.startswith(KUBERNETES_HOSTS):
                yield Location(self._tree, package)

    def _absent(self, import_path: str) -> Absent:
        modules = ancestors(import_path)[:-1]
        dependencies = filter(None, map(self._dependency, modules))
        missing = [self._missing(one) for one in dependencies if not self._cache.holds(one.label)]
        if missing:
            return next((absent for absent in missing if absent.download), missing[0])
        if any(main.file.module in modules for main in self._mains):
            return Absent(import_path, f"the package {import_path} is not in this checkout")
        if "." not in import_path.partition("/")[0]:
            reason = f"the package {import_path} is part of Go itself, whose source is not read"
            return Absent(import_path, reason)
        reason = f"the source of {import_path} is absent; go.mod requires no module that has it"
        return Absent(import_path, reason)

    def _missing(self, dependency: _Dependency) -> Absent:
        label = dependency.label
        if not dependency.target.version:
            where = f"{dependency.target.path}, which is not in this checkout"
            return Absent(dependency.path, f"go.mod replaces {dependency.path} with {where}")
        absent = f"the source of {label} is absent"
        if refusal := self._cache.refusal(label):
            return Absent(label, f"{absent}; {refusal}")
        if checksums := self._checksums(label):
            return Absent(label, f"{absent}; {RUN_GO}", checksums)
        return Absent(label, f"{absent}; {RUN_GO} (go.sum does not list it)")

    def _dependency(self, module: str) -> _Dependency | None:
        asked = [main.file.requires[module] for main in self._mains if module in main.file.requires]
        if not asked:
            return None
        required = max(asked, key=lambda target: version_order(target.version))
        for owner in self._replacers:
            if replaced := owner.file.replacement(module, required.version):
                return _Dependency(module, replaced, owner)
        return _Dependency(module, required)

    def _read_checksums(self, label: str) -> Checksums | None:
        for owner in self._replacers:
            name = "go.sum" if owner.file.module else "go.work.sum"
            path = join(owner.directory, name)
            if owner.tree.is_file(path) and (found := checksums_in(owner.tree, path, label)):
                return found
        return None

    @cached_property
    def _modules_in_tree(self) -> dict[str, str]:
        """The repository's other modules by name; of two with one name, the nearer."""
        found: dict[str, str] = {}
        paths = [path for path in self._tree.paths() if path.rpartition("/")[2] == "go.mod"]
        for path in sorted(paths, key=lambda path: shared_depth(path, self._directory)):
            try:
                found[self._tree.memo(read_mod_file, path).module] = parent(path)
            except ReadError:
                continue  # some other module's trouble
        return found


def _first_with_files(places: Iterator[Location]) -> Location | None:
    return next((place for place in places if place.tree.files_in(place.directory)), None)
