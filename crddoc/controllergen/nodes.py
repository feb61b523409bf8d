"""Nodes of a generated schema, which remember their Go."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from crddoc.readers.go.declarations import Field, TypeDecl
from crddoc.readers.go.packages import Declared
from crddoc.readers.go.types import Unresolved
from crddoc.schema.walk import ELEMENTS, Schema

# The nearest declaration that has one of these wins. They are never merged.
DOCUMENTATION = ("description", "title", "example", "externalDocs")


class Origin(NamedTuple):
    """A field or a type that contributes to a node."""

    owner: Declared
    decl: Field | TypeDecl

    @property
    def label(self) -> str:
        """`Type` or `Type.Field`."""
        name = self.owner.decl.name
        return f"{name}.{self.decl.label}" if isinstance(self.decl, Field) else name


class Doubts(NamedTuple):
    """What the source does not settle about a node. Each text is the reason."""

    unknown_type: str = ""
    unknown_fields: str = ""  # an inlined type or a marker may add fields and keywords
    keywords: Mapping[str, str] = MappingProxyType({})
    unresolved: tuple[Unresolved, ...] = ()  # the types behind those reasons
    may_be_absent: bool = False  # a feature gate decides
    # What the generator itself does differently from run to run.
    other_form: Callable[[], "Node"] | None = None  # a cycle of types, cut elsewhere
    shuffled: tuple[str, ...] = ()  # the keywords whose list comes in any order

    @property
    def unknown(self) -> str:
        """Why the node's type or its fields are not known, or nothing."""
        return self.unknown_type or self.unknown_fields

    def plus(self, other: "Doubts") -> "Doubts":
        if other is NO_DOUBTS or self is NO_DOUBTS:
            return self if other is NO_DOUBTS else other
        return Doubts(
            self.unknown_type or other.unknown_type,
            self.unknown_fields or other.unknown_fields,
            {**self.keywords, **other.keywords},
            tuple(dict.fromkeys(self.unresolved + other.unresolved)),
            self.may_be_absent or other.may_be_absent,
            self.other_form or other.other_form,
            self.shuffled + other.shuffled,
        )

    def without(self, keyword: str) -> "Doubts":
        if keyword not in self.keywords:
            return self
        others = {other: reason for other, reason in self.keywords.items() if other != keyword}
        return self._replace(keywords=others)


NO_DOUBTS = Doubts()


def unknown_type(cause: Unresolved) -> Doubts:
    return Doubts(unknown_type=cause.reason, unresolved=(cause,))


class Node(dict[str, Any]):
    """Equal to the plain data that the CRD should hold. Nodes are shared, so never change one."""

    __slots__ = ("doubts", "inlined", "origins", "size")

    origins: tuple[Origin, ...]  # the field, its type, the type that one is defined from ...
    inlined: tuple[Origin, ...]
    doubts: Doubts
    size: int  # itself and the nodes below it

    def declared_by(self, origins: tuple[Origin, ...], description: str = "") -> "Node":
        """A copy for declarations that add nothing to it, or only a description."""
        node = Node(self)
        node.origins = origins + self.origins
        node.doubts, node.inlined, node.size = self.doubts, self.inlined, self.size
        if description:
            node["description"] = description
        if self.doubts is NO_DOUBTS:
            return node
        if description:
            node.doubts = node.doubts.without("description")
        if other_form := self.doubts.other_form:
            node.doubts = node.doubts._replace(
                other_form=lambda: other_form().declared_by(origins, description)
            )
        return node

    def with_keywords(self, keywords: Schema) -> "Node":
        return make_node(self | keywords, self.origins, self.doubts, self.inlined)

    def with_doubts(self, doubts: Doubts) -> "Node":
        return make_node(self, self.origins, self.doubts.plus(doubts), self.inlined)


def make_node(
    keywords: Schema,
    origins: tuple[Origin, ...] = (),
    doubts: Doubts = NO_DOUBTS,
    inlined: tuple[Origin, ...] = (),
) -> Node:
    node = Node(keywords)
    node.origins, node.doubts, node.inlined, node.size = origins, doubts, inlined, 1
    if "properties" in node:
        node.size += sum([child.size for child in node["properties"].values()])
    for keyword in ELEMENTS:
        if type(node.get(keyword)) is Node:
            node.size += node[keyword].size
    return node


def children(node: Node) -> list[Node]:
    elements = [node[keyword] for keyword in ELEMENTS if type(node.get(keyword)) is Node]
    return [*node.get("properties", {}).values(), *elements]
