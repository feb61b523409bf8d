"""Which of a repository's Go types hold which.

It goes by names alone, and ignores build tags, so it may see links that are not there.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from itertools import product
from typing import TypeVar

from crddoc.files.layout import go_sources, is_among_apis
from crddoc.files.tree import parent
from crddoc.project import Project
from crddoc.reach import Input, Reach
from crddoc.reach.declarations import Touched, names_in
from crddoc.readers.go.declarations import read_go_file
from crddoc.readers.go.outline import GROUP_OF_TYPES, imported_paths, outline
from crddoc.readers.go.packages import Package

T = TypeVar("T")
TypeName = tuple[str, str]  # a directory and a name


class TypeGraph:
    """Methods raise ReadError."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._tree = project.tree
        stated = (table.package for table in project.config.settings.crd if table.package)
        self._configured = set(map(project.config.resolve, stated))
        self._type_files = cache(self._find_type_files)
        self._imports = cache(self._find_imports)
        self._source = cache(self._tree.source)
        self._holders = cache(lambda held: set(self._holders_of(held)))
        self._parts = cache(lambda holder: set(self._parts_of(holder)))

    def has_directory(self, directory: str) -> bool:
        """Whether API types may be made of a package."""
        return self._is_api(directory) or directory in self._importers

    def _is_api(self, directory: str) -> bool:
        is_named = is_among_apis(directory) or directory in self._configured
        return is_named or bool(self._group_of(directory))

    def reach_of(self, path: str, touched: Touched) -> Reach:
        """The types, packages and kinds on which the change to one file may bear."""
        directory = parent(path)
        changed = {(directory, name) for name in touched.names}
        if not any(self._is_api(home) for home, _ in _closure(changed, self._holders)):
            return Reach()
        # What is wrong in a type that a kind has just taken in is old, if other kinds had it.
        taken_in = _closure(self._seen_from(directory, touched.newly_held), self._parts)
        holders = _closure(changed | taken_in, self._holders)
        is_reworded = Input.STRUCTURE not in touched.sorts
        related = set() if is_reworded else holders | _closure(changed, self._parts)
        types = {(file, name) for at, name in related for file in self._files_declaring(at, name)}
        types |= {(path, name) for name in touched.names}
        return Reach(
            touched.sorts,
            types=frozenset(types),
            related=frozenset(file for file, _ in types),
            packages=frozenset(home for home, _ in holders),
            kinds=frozenset(kind for holder in holders for kind in self._as_kinds(*holder)),
        )

    def _as_kinds(self, directory: str, name: str) -> Iterator[tuple[str, str]]:
        if group := self._group_of(directory):
            yield group, name.lower()
        if directory in self._configured:
            yield "", name.lower()

    def _group_of(self, directory: str) -> str:
        return self._project.go.package(directory).group

    def _holders_of(self, held: TypeName) -> Iterator[TypeName]:
        home, name = held
        for directory in {home, *self._importers.get(home, ())}:
            for path in self._type_files(directory):
                if _has_in_code(self._source(path), name):
                    types = self._tree.memo(read_go_file, path).types.values()
                    yield from ((directory, one.name) for one in types if name in names_in(one))

    def _parts_of(self, holder: TypeName) -> Iterator[TypeName]:
        home, name = holder
        for path in self._files_declaring(home, name):
            if decl := self._tree.memo(read_go_file, path).types.get(name):
                yield from self._seen_from(home, names_in(decl))

    def _seen_from(self, directory: str, names: set[str]) -> set[TypeName]:
        """The types that some names may stand for in a package."""
        places = product({directory, *self._imports(directory)}, names)
        return {place for place in places if self._files_declaring(*place)}

    def _files_declaring(self, directory: str, name: str) -> list[str]:
        files = self._type_files(directory).items()
        return [path for path, names in files if name in names or GROUP_OF_TYPES in names]

    def _find_type_files(self, directory: str) -> dict[str, set[str]]:
        """The files of a directory that declare types, each with their names."""
        paths = go_sources(self._tree.files_in(directory))
        names = {path: self._tree.memo(outline, path).type_names for path in paths}
        return {path: set(found) for path, found in names.items() if found}

    def _find_imports(self, directory: str) -> set[str]:
        """The repository's own packages that one imports."""
        files = go_sources(self._tree.files_in(directory))
        paths = {found for path in files for found in self._tree.memo(imported_paths, path)}
        packages = map(self._project.go.package(directory).imported, paths)
        return {one.directory for one in packages if isinstance(one, Package) and not one.module}

    @cached_property
    def _importers(self) -> dict[str, set[str]]:
        """For each package that kinds may be made of, the others of those that import it."""
        roots = {*self._project.api_directories, *self._configured}
        importers = defaultdict(set, {directory: set[str]() for directory in roots})
        for directory in _closure(roots, self._imports):
            for imported in self._imports(directory):
                importers[imported].add(directory)
        return dict(importers)


def _has_in_code(source: bytes, name: str) -> bool:
    """Whether a name stands on some line that is more than a comment."""
    for found in re.finditer(rb"%b\b" % re.escape(name.encode()), source):
        before = source[source.rfind(b"\n", 0, found.start()) + 1 : found.start()]
        if not (before.lstrip().startswith(b"//") or before[-1:].isalnum()):
            return True
    return False


def _closure(start: set[T], neighbours: Callable[[T], Iterable[T]]) -> set[T]:
    """All that can be reached from a start, the start included."""
    found, pending = set(start), list(start)
    while pending:
        new = set(neighbours(pending.pop())) - found
        found |= new
        pending += new
    return found
