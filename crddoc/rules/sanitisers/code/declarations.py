"""The functions, constants and variables of Go files, as syntax."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from crddoc.files.tree import Tree
from crddoc.readers.go.syntax import Syntax, parse


class Function(NamedTuple):
    name: str
    receiver: str  # the type, for a method
    file: str
    node: Node

    @property
    def label(self) -> str:
        return f"{self.receiver}.{self.name}" if self.receiver else self.name

    def is_called(self, name: str) -> bool:
        """Whether `Name`, `Type.Name` or `(*Type).Name` means this function."""
        return name.translate(str.maketrans("", "", "(*)")) in (self.name, self.label)


class Declarations(NamedTuple):
    syntax: Syntax
    package: str
    functions: dict[str, list[Function]]
    values: dict[str, Node]  # the initial value of each constant and variable
    types: dict[str, Node]
    qualifiers: set[str]  # the name given to each import, or else the end of its path


def read_declarations(tree: Tree, path: str) -> Declarations:
    found = Declarations(tree.memo(parse, path), "", {}, {}, {}, set())
    for node in found.syntax.root.named_children:
        if node.type == "package_clause":
            found = found._replace(package=text(children(node)[-1]))
        elif node.type in ("function_declaration", "method_declaration"):
            receivers = children(field(node, "receiver"))
            receiver = type_name(field(receivers[0], "type")) if receivers else ""
            name = text(field(node, "name"))
            found.functions.setdefault(name, []).append(Function(name, receiver, path, node))
        elif node.type in ("const_declaration", "var_declaration"):
            for spec in specs(node):
                names = map(text, names_of(spec))
                found.values.update(zip(names, children(field(spec, "value")), strict=False))
        elif node.type == "import_declaration":
            written = (text(children(spec)[0]).strip('"`') for spec in specs(node))
            found.qualifiers.update(name.rpartition("/")[2] for name in written)
        elif node.type == "type_declaration":
            found.types.update(
                (text(field(spec, "name")), children(spec)[-1]) for spec in specs(node)
            )
    return found


def specs(declaration: Node) -> Iterator[Node]:
    for child in children(declaration):
        yield from children(child) if child.type.endswith("_spec_list") else [child]


def names_of(declaration: Node) -> list[Node]:
    """The grammar counts the commas of `const a, b` among its names."""
    return [node for node in declaration.children_by_field_name("name") if node.is_named]


def struct_fields(kind: Node | None) -> dict[str, Node | None]:
    """The type of each named field, if a type is a struct."""
    declared = children(children(kind)[0]) if kind and kind.type == "struct_type" else []
    return {text(name): field(one, "type") for one in declared for name in names_of(one)}


def text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra] if node else []


def type_name(node: Node | None) -> str:
    """The bare name of a named type or a pointer to one, or nothing."""
    name = text(node).partition("[")[0].strip("*() ").rpartition(".")[2]
    return name if name.isidentifier() and name not in ("map", "any") else ""
