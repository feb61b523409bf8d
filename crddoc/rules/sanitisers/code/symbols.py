"""Finds what a name at package level stands for. A file is parsed only if it may declare it."""

import re
from typing import NamedTuple

from tree_sitter import Node

from crddoc.errors import ReadError
from crddoc.readers.go.packages import Package
from crddoc.readers.go.toplevel import Declaration, top_level


class Symbol(NamedTuple):
    file: str
    declaration: Declaration


class Symbols:
    """The declarations of one package."""

    def __init__(self, package: Package, first: str = "") -> None:
        self._package = package
        # The sanitiser's own file counts even where a build constraint excludes it.
        paths = filter(None, [first, *package.paths])
        self._sources = {path: package.tree.source(path) for path in paths}
        self._found: dict[str, list[Symbol]] = {}

    def named(self, name: str) -> Symbol | None:
        """The function, constant, variable or type of that name."""
        return next((one for one in self._all(name) if not one.declaration.receiver), None)

    def methods(self, name: str) -> list[Symbol]:
        return [one for one in self._all(name) if one.declaration.receiver]

    def struct_fields(self, name: str) -> list[str]:
        """The named fields of a struct type, in order."""
        symbol = self.named(name)
        struct = symbol and symbol.declaration.node.child_by_field_name("type")
        if not struct or struct.type != "struct_type":
            return []
        return [field for entry in children(children(struct)[0]) for field in names_of(entry)]

    def imported(self, file: str, qualifier: str) -> "Symbols | None":
        """The package behind a qualifier, if it is the repository's own."""
        try:
            path = self._package.import_path_of(self._package.file(file), qualifier)
            package = self._package.imported(path or "")
            return Symbols(package) if isinstance(package, Package) and not package.module else None
        except ReadError:
            return None

    def _all(self, name: str) -> list[Symbol]:
        if name not in self._found:
            word = name.encode()
            declares = re.compile(
                rb"(?m)^[ \t]*(?:func\b.*|(?:var|const|type)\b.*|[\w, ]*)\b%b\b(?!\.)" % word
            )
            paths = [
                path
                for path, text in self._sources.items()
                if word in text and declares.search(text)
            ]
            self._found[name] = [
                Symbol(path, declaration)
                for path in paths
                for declaration in self._package.tree.memo(top_level, path).declarations
                if name in declaration.names
            ]
        return self._found[name]


def text_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def children(node: Node | None) -> list[Node]:
    """Without comments and punctuation."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def names_of(declaration: Node) -> list[str]:
    # The grammar counts the commas of `const a, b` among its names.
    return [text_of(name) for name in declaration.children_by_field_name("name") if name.is_named]


def type_name(node: Node | None) -> str:
    """The bare name of a named type or a pointer to one, or nothing."""
    name = text_of(node).partition("[")[0].strip("*() ").rpartition(".")[2]
    return name if name.isidentifier() and name not in ("map", "any") else ""
