"""Finds the source of an import the way `go build` would, straight from disk."""

import os
import re
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from crddoc import limits
from crddoc.errors import ReadError
from crddoc.files.directory import Directory
from crddoc.files.tree import Tree, ancestors, escapes, join, shared_depth
from crddoc.readers.go.gomod import ModFile, Target, read_mod_file
from crddoc.readers.versions import version_order

_KUBERNETES = ("k8s.io", "sigs.k8s.io")  # whose packages have the same endings as an operator's


class Location(NamedTuple):
    """A package's directory. `module` names a dependency, and is empty for the repository."""

    tree: Tree
    directory: str
    module: str = ""


class Absent(NamedTuple):
    module: str
    is_own: bool = False  # a package of the repository's module, which no download brings


class _Module(NamedTuple):
    tree: Tree
    directory: str
    file: ModFile


@cache
def module_cache() -> str:
    """GOMODCACHE as the go command would work it out, `go env -w` included."""
    settings: dict[str, str] = {}
    config_home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    homes = (config_home, os.path.expanduser("~/Library/Application Support"))
    for path in (os.path.join(home, "go", "env") for home in homes):
        with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
            settings |= dict(line.strip().split("=", 1) for line in file if "=" in line)
    settings |= {key: value for key, value in os.environ.items() if value}
    gopath = settings.get("GOPATH", os.path.expanduser("~/go")).split(os.pathsep)[0]
    return settings.get("GOMODCACHE") or os.path.join(gopath, "pkg", "mod")


@cache
def _outside(directory: str) -> Directory:
    return Directory(directory)


class Build:
    """Resolves imports for the packages of one main module."""

    def __init__(self, tree: Tree, root: str, directory: str | None) -> None:
        """`root` is where the tree lies on disk, and `directory` holds the module's `go.mod`."""
        self._tree = tree
        self._root = root
        self._directory = directory or ""
        main = None if directory is None else self._module(tree, directory)
        self._mains = [main] if main else []
        self._replacers = list(self._mains)
        self._vendor = join(self._directory, "vendor")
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
        found = (self._module(self._tree, at, "go.work") for at in ancestors(main.directory))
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
        if import_path.count("/") > limits.NESTING:
            return Absent(import_path[:100])
        modules = ancestors(import_path)[:-1]
        for module in modules:
            if found := self._in_module(module, import_path[len(module) + 1 :]):
                return found
        for module in modules:
            if module in self._in_tree:
                directory = join(self._in_tree[module], import_path[len(module) + 1 :])
                if self._tree.files_in(directory):
                    return Location(self._tree, directory)
        # With no go.mod, only the end of an import path can say which directory it is.
        for module in reversed(modules) if not self._mains else ():
            directory = import_path[len(module) + 1 :]
            if (
                directory
                and "." in module
                and not module.startswith(_KUBERNETES)
                and self._tree.files_in(directory)
            ):
                return Location(self._tree, directory)
        if target := next(filter(None, map(self._required, modules)), None):
            return Absent(f"{target.path}@{target.version}")
        return Absent(import_path, any(main.file.module in modules for main in self._mains))

    def _in_module(self, module: str, package: str) -> Location | None:
        candidates = [
            Location(main.tree, join(main.directory, package), self._label(main.tree, module))
            for main in self._mains
            if main.file.module == module
        ]
        if required := self._required(module):
            candidates += self._dependency(required, package)
        return next((at for at in candidates if at.tree.files_in(at.directory)), None)

    def _label(self, tree: Tree, module: str) -> str:
        return "" if tree is self._tree else module

    def _required(self, module: str) -> Target | None:
        asked = [main.file.requires[module] for main in self._mains if module in main.file.requires]
        return max(asked, key=lambda target: version_order(target.version), default=None)

    def _dependency(self, required: Target, package: str) -> list[Location]:
        target = required
        for owner in self._replacers:
            if replaced := owner.file.replacement(required.path, required.version):
                if not replaced.version:
                    directory = join(join(owner.directory, replaced.path), package)
                    if not escapes(directory):
                        label = self._label(owner.tree, required.path)
                        return [Location(owner.tree, directory, label)]
                target = replaced
                break
        label = f"{target.path}@{target.version}"
        vendored = Location(self._tree, join(join(self._vendor, required.path), package), label)
        # The cache spells a capital as `!` and the small letter.
        escaped = re.sub("[A-Z]", lambda capital: "!" + capital[0].lower(), label)
        return [vendored, Location(_outside(module_cache()), join(escaped, package), label)]

    @cached_property
    def _in_tree(self) -> dict[str, str]:
        """The repository's other modules by name; of two with one name, the nearer."""
        found: dict[str, str] = {}
        paths = [path for path in self._tree.paths() if path.rpartition("/")[2] == "go.mod"]
        for path in sorted(paths, key=lambda at: shared_depth(at, self._directory)):
            try:
                found[self._tree.memo(read_mod_file, path).module] = path.rpartition("/")[0]
            except ReadError:
                continue  # some other module's trouble
        return found
