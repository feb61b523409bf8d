"""Nodes of an expected schema, and how the generator merges two of them."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from crddoc.controllergen.markers import LIST_MAP_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE_UNKNOWN, RULES
from crddoc.controllergen.release import Release
from crddoc.readers.go.declarations import Field, TypeDecl
from crddoc.readers.go.packages import Declared
from crddoc.schema.walk import ELEMENTS, Schema

# The nearest declaration that has one of these wins. They are never merged.
DOCUMENTATION = ("description", "title", "example", "externalDocs")
_FIELD_WINS = {
    MAP_TYPE: Release.field_map_type_wins,
    PRESERVE_UNKNOWN: Release.field_pruning_wins,
    LIST_TYPE: Release.field_list_type_wins,
    LIST_MAP_KEYS: Release.field_list_type_wins,
}
# The generator compares the rest by address, so that even equal values conflict.
_COMPARED_BY_VALUE = (
    *("format", "pattern", "nullable", "uniqueItems", "exclusiveMaximum", "exclusiveMinimum"),
    *("x-kubernetes-int-or-string", "x-kubernetes-embedded-resource"),
)


class Origin(NamedTuple):
    """A field or a type that contributes to a node."""

    owner: Declared
    decl: Field | TypeDecl


class Doubts(NamedTuple):
    """What the source does not settle about a node. Each text is the reason."""

    unknown_type: str = ""
    unknown_fields: str = ""  # it inlines a type whose source is absent
    keywords: Mapping[str, str] = MappingProxyType({})
    may_be_absent: bool = False  # a feature gate decides
    # Another form that the generator writes, by an option or by the order it visits types in.
    other_form: Callable[[], "Node"] | None = None


NO_DOUBTS = Doubts()


class Node(dict[str, Any]):
    """Equal to the plain data that the CRD should hold. Nodes are shared, so never change one."""

    __slots__ = ("doubts", "inlined", "origins", "size")

    origins: tuple[Origin, ...]  # the field, its type, the type that one is defined from ...
    inlined: tuple[Origin, ...]
    doubts: Doubts
    size: int  # itself and the nodes below it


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


def redeclared(twin: Node, origin: Origin) -> Node:
    """The node of a field that repeats another's comment and type."""
    node = Node(twin)
    node.origins = (origin, *twin.origins[1:])
    node.doubts, node.inlined, node.size = twin.doubts, twin.inlined, twin.size
    return node


def merge_into(merged: Schema, later: Schema, release: Release) -> None:
    """Merge a field into its type, or a struct into the ones that it inlines."""
    for part in later.get("allOf", ()):
        merge_into(merged, part, release)
    conflicts: tuple[Schema, Schema] = ({}, {})
    for keyword, value in later.items():
        if keyword in DOCUMENTATION or keyword == "allOf":
            continue
        if keyword not in merged:
            merged[keyword] = value
        elif (settled := _settle(keyword, merged[keyword], value, release)) is not None:
            merged[keyword] = settled
        else:
            conflicts[0][keyword], conflicts[1][keyword] = merged.pop(keyword), value
    if conflicts[0]:
        merged["allOf"] = [*merged.get("allOf", ()), *conflicts]


def _settle(keyword: str, first: Any, second: Any, release: Release) -> Any:
    """The one value that two merge into, or None if both must go under `allOf`."""
    if keyword == "type" or (keyword == "enum" and release.type_enum_wins):
        return first
    if keyword == "properties":
        twice = {
            name: _merge_twins(first[name], second[name], release) for name in first.keys() & second
        }
        return first | second | twice
    if keyword == "additionalProperties":
        both = isinstance(first, Node) and isinstance(second, Node)
        return _merge_twins(first, second, release) if both else first
    if keyword == "required":
        return sorted({*first, *second})
    if keyword == RULES and release.joins_cel_rules:
        return second + first
    if keyword in _FIELD_WINS and _FIELD_WINS[keyword](release):
        return second
    if keyword in ("default", LIST_TYPE) and first is second:
        return first  # copies of one marker's value keep its address
    counts_properties = keyword.endswith("Properties") and release.merges_equal_property_counts
    return (
        first if first == second and (keyword in _COMPARED_BY_VALUE or counts_properties) else None
    )


def _merge_twins(first: Node, second: Node, release: Release) -> Node:
    """One property declared twice. The first keeps its description, even an empty one."""
    merged: Schema = {key: first[key] for key in DOCUMENTATION if key in first}
    # A named type is expanded only after its twin has been merged in.
    is_named = any(isinstance(origin.decl, TypeDecl) for origin in first.origins)
    for twin in (second, first) if is_named else (first, second):
        merge_into(merged, twin, release)
    doubts = second.doubts if first.doubts is NO_DOUBTS else first.doubts
    if "allOf" in merged:
        reason = "a field is declared twice, and the generator's merge of the two is erratic"
        clashing = ["allOf", *(keyword for part in merged["allOf"] for keyword in part)]
        doubts = doubts._replace(keywords={**doubts.keywords, **dict.fromkeys(clashing, reason)})
    return make_node(merged, first.origins, doubts, first.inlined + second.origins)
