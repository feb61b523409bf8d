"""Finds what a name at package level stands for. A file is parsed only if it has the name."""

from collections.abc import Iterator

from tree_sitter import Node

from crddoc.errors import ReadError
from crddoc.files.tree import parent
from crddoc.golang.packages import Package
from crddoc.project import Project
from crddoc.sanitisers.code.functions import Declarations, Function, read_declarations


class Symbols:
    """The declarations of one package."""

    def __init__(self, package: Package, first: str = "") -> None:
        self._package = package
        # The sanitiser's own file counts even where a build constraint excludes it.
        self._paths = list(dict.fromkeys(filter(None, [first, *package.paths])))
        self._sources = {path: package.tree.source(path) for path in self._paths}
        self._mentions: dict[str, list[str]] = {}

    @classmethod
    def around(cls, project: Project, path: str) -> "Symbols":
        return cls(project.go.package(parent(path)), path)

    def _files(self, name: str) -> Iterator[tuple[str, Declarations]]:
        if name not in self._mentions:
            needle = name.encode()
            self._mentions[name] = [path for path in self._paths if needle in self._sources[path]]
        for path in self._mentions[name]:
            yield path, self._package.tree.memo(read_declarations, path)

    def functions(self, name: str) -> Iterator[Function]:
        for _, declarations in self._files(name):
            yield from declarations.functions.get(name, ())

    def value(self, name: str) -> tuple[str, Node] | None:
        """The file and initial value of a constant or variable."""
        found = ((path, one.values[name]) for path, one in self._files(name) if name in one.values)
        return next(found, None)

    def definition(self, name: str) -> Node | None:
        """What a named type is declared as."""
        return next((one.types[name] for _, one in self._files(name) if name in one.types), None)

    def is_import(self, file: str, qualifier: str) -> bool:
        return self._import_path(file, qualifier) is not None

    def _import_path(self, file: str, qualifier: str) -> str | None:
        return self._package.import_path_of(self._package.file(file), qualifier)

    def imported(self, file: str, qualifier: str) -> "Symbols | None":
        """The package behind a qualifier, if it is the repository's own."""
        try:
            package = self._package.imported(self._import_path(file, qualifier) or "")
            return Symbols(package) if isinstance(package, Package) and not package.module else None
        except ReadError:
            return None
