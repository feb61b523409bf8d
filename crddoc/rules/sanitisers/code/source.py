"""Pieces of Go, and the declarations that their names lead to."""

import re
from collections import ChainMap
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from tree_sitter import Node, Parser

from crddoc.readers.go.packages import Package
from crddoc.readers.go.syntax import language
from crddoc.readers.go.toplevel import top_level

if TYPE_CHECKING:
    from crddoc.rules.sanitisers.code.values import Value

_ABSENT = Parser(language()).parse(b"").root_node
_DECLARES = rb"\n[ \t]*+(?:(?:func|var|const|type)\b.*|[\w, ]*)\b%b\b(?!\.)"


@dataclass(slots=True)
class Code:
    """A node of the syntax tree with the names that it can see. One that is absent has no text."""

    node: Node
    file: str  # empty in the meaning of a library function
    symbols: "Symbols"
    variables: "ChainMap[str, Value]"

    def __getitem__(self, field: str) -> "Code":
        return self._beside(self.node.child_by_field_name(field) or _ABSENT)

    def all(self, field: str) -> "list[Code]":
        nodes = self.node.children_by_field_name(field)
        return [self._beside(node) for node in nodes if node.is_named]

    @property
    def children(self) -> "list[Code]":
        """Without comments and punctuation."""
        return [self._beside(node) for node in self.node.named_children if not node.is_extra]

    @property
    def kind(self) -> str:
        return self.node.type

    @property
    def text(self) -> str:
        return (self.node.text or b"").decode()

    @property
    def type_name(self) -> str:
        """The bare name of the type that it is, or points to."""
        return self.text.partition("[")[0].strip("*() ").rpartition(".")[2]

    def in_new_scope(self) -> "Code":
        return Code(self.node, self.file, self.symbols, self.variables.new_child())

    def _beside(self, node: Node) -> "Code":
        return Code(node, self.file, self.symbols, self.variables)


class Symbols:
    """The declarations of one package. A file is parsed only if it may hold one that is needed."""

    def __init__(self, package: Package, *own_file: str) -> None:
        """The sanitiser's own file counts even where a build constraint excludes it."""
        self._package = package
        self._sources = {path: package.tree.source(path) for path in (*own_file, *package.paths)}
        self.named = cache(self._named)
        self.imported = cache(self._imported)

    def struct_fields(self, name: str) -> list[str]:
        bodies = [body for struct in self.named(name) for body in struct["type"].children]
        return [one.text for body in bodies for entry in body.children for one in entry.all("name")]

    def _named(self, name: str, is_method: bool = False) -> list[Code]:
        word = name.encode()
        return [
            Code(declaration.node, path, self, ChainMap())
            for path, source in self._sources.items()
            if word and word in source and re.search(_DECLARES % re.escape(word), source)
            for declaration in self._package.tree.memo(top_level, path).declarations
            if name in declaration.names and is_method == bool(declaration.receiver)
        ]

    def _imported(self, file: str, qualifier: str) -> "Symbols | None":
        """The package behind a qualifier, if it is the repository's own."""
        path = self._package.import_path_of(self._package.file(file), qualifier)
        package = self._package.imported(path or "")
        return Symbols(package) if isinstance(package, Package) and not package.module else None
