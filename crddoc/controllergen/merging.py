"""How the generator merges a field into its type, and a struct into those that it inlines."""

from collections.abc import Callable
from typing import Any

from crddoc.controllergen.nodes import DOCUMENTATION, Doubts, Node, make_node
from crddoc.controllergen.release import ALWAYS, NEVER, Behaviour, Release
from crddoc.readers.go.declarations import TypeDecl
from crddoc.schema.keywords import (
    EMBEDDED,
    INT_OR_STRING,
    LIST_KEYS,
    LIST_TYPE,
    MAP_TYPE,
    PRESERVE_UNKNOWN,
    RULES,
)
from crddoc.schema.walk import Schema


def _first(first: Any, second: Any) -> Any:
    return first


def _second(first: Any, second: Any) -> Any:
    return second


def _if_equal(first: Any, second: Any) -> Any:
    return first if first == second else None


_COMPARED_BY_VALUE = (
    *("format", "pattern", "nullable", "uniqueItems", "exclusiveMaximum", "exclusiveMinimum"),
    *(INT_OR_STRING, EMBEDDED),
)
# Which releases settle a keyword that both sides have, and how.
_SETTLEMENTS: dict[str, tuple[Behaviour, Callable[[Any, Any], Any]]] = {
    "required": (ALWAYS, lambda first, second: sorted({*first, *second})),
    "enum": (Release.type_enum_wins, _first),
    RULES: (Release.joins_cel_rules, lambda first, second: second + first),
    MAP_TYPE: (Release.field_map_type_wins, _second),
    PRESERVE_UNKNOWN: (Release.field_pruning_wins, _second),
    LIST_TYPE: (Release.field_list_type_wins, _second),
    LIST_KEYS: (Release.field_list_type_wins, _second),
    "minProperties": (Release.merges_equal_property_counts, _if_equal),
    "maxProperties": (Release.merges_equal_property_counts, _if_equal),
    **dict.fromkeys(_COMPARED_BY_VALUE, (ALWAYS, _if_equal)),
}


class Merge:
    """The making of one node from several schemas."""

    def __init__(self, release: Release) -> None:
        self._release = release
        self.conflicting_types: list[tuple[str, str]] = []

    def into(self, merged: Schema, later: Schema) -> None:
        """Keywords that both have, and that cannot be settled, move to `allOf`."""
        for part in later.get("allOf", ()):
            self.into(merged, part)
        conflicts: tuple[Schema, Schema] = ({}, {})
        for keyword, value in later.items():
            if keyword in DOCUMENTATION or keyword == "allOf":
                continue
            if keyword not in merged:
                merged[keyword] = value
            elif (settled := self._settle(keyword, merged[keyword], value)) is not None:
                merged[keyword] = settled
            else:
                conflicts[0][keyword], conflicts[1][keyword] = merged.pop(keyword), value
        if conflicts[0]:
            merged["allOf"] = [*merged.get("allOf", ()), *conflicts]

    def _settle(self, keyword: str, first: Any, second: Any) -> Any:
        """The one value that two merge into, if there is one."""
        match keyword:
            case "type":
                if first != second:
                    self.conflicting_types.append((first, second))
                return first
            case "properties":
                names = first.keys() & second
                twins = {name: self._twins(first[name], second[name]) for name in names}
                return first | second | twins
            case "additionalProperties":
                are_schemas = isinstance(first, Node) and isinstance(second, Node)
                return self._twins(first, second) if are_schemas else first
        applies, settle = _SETTLEMENTS.get(keyword, (NEVER, _if_equal))
        if applies(self._release):
            return settle(first, second)
        # The generator compares all others by address, which only copies of one marker share.
        return first if keyword in ("default", LIST_TYPE) and first is second else None

    def _twins(self, first: Node, second: Node) -> Node:
        """One property declared twice. The first keeps its description, even an empty one."""
        merged: Schema = {key: first[key] for key in DOCUMENTATION if key in first}
        # A named type is expanded only after its twin has been merged in.
        is_named = any(isinstance(origin.decl, TypeDecl) for origin in first.origins)
        for twin in (second, first) if is_named else (first, second):
            self.into(merged, twin)
        doubts = first.doubts.plus(second.doubts)
        if "allOf" in merged:
            reason = "a field is declared twice, and the generator's merge of the two is erratic"
            clashing = ["allOf", *(keyword for part in merged["allOf"] for keyword in part)]
            doubts = doubts.plus(Doubts(keywords=dict.fromkeys(clashing, reason)))
        return make_node(merged, first.origins, doubts, first.inlined + second.origins)
