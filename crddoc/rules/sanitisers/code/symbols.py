"""Finds what a name at package level stands for. A file is parsed only if it may declare it."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from crddoc.errors import ReadError
from crddoc.files.tree import parent
from crddoc.project import Project
from crddoc.readers.go.packages import Package
from crddoc.rules.sanitisers.code.declarations import Declarations, Function, read_declarations

# What may stand before a name that is declared, from the start of its line or group.
_DECLARING = re.compile(rb"\s*+(?:func\s*+(?:\([^()]*+\))?|(?:var|const|type)\b\s*+\(?)?[\w\s,]*+")
_LONGEST_PREFIX = 400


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
            self._mentions[name] = [
                path for path in self._paths if _may_declare(self._sources[path], name.encode())
            ]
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

    def is_qualifier(self, file: str, name: str) -> bool:
        """Whether a name that is not local stands for a package."""
        declarations = self._package.tree.memo(read_declarations, file)
        return name in declarations.qualifiers or not self.value(name)

    def imported(self, file: str, qualifier: str) -> "Symbols | None":
        """The package behind a qualifier, if it is the repository's own."""
        try:
            path = self._package.import_path_of(self._package.file(file), qualifier)
            package = self._package.imported(path or "")
            return Symbols(package) if isinstance(package, Package) and not package.module else None
        except ReadError:
            return None


def _may_declare(source: bytes, name: bytes) -> bool:
    start = 0
    while (at := source.find(name, start)) >= 0:
        start = at + len(name)
        line = source[max(0, at - _LONGEST_PREFIX) : at].rpartition(b"\n")[2]
        prefix = line.rpartition(b";")[2].rpartition(b"*/")[2]
        follower = source[start : start + 1]
        is_whole = not (prefix[-1:].isalnum() or follower.isalnum() or follower == b".")
        if is_whole and _DECLARING.fullmatch(prefix):
            return True
    return False
