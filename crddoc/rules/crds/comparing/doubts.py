"""Differences between two schemas that are not drift: unsettled ones, and empty ones."""

from crddoc.controllergen.nodes import DOCUMENTATION, Node
from crddoc.rules.crds.comparing.repairs import doubts_of, names_in
from crddoc.schema.compare import ABSENT, Difference
from crddoc.schema.keywords import RULES
from crddoc.schema.walk import Schema

_BEYOND_MARKERS = ("oneOf", "anyOf", "not")
_MEANINGFUL_WHEN_EMPTY = ("default", "example", "additionalProperties")


def why_unsettled(difference: Difference) -> str:
    """Why the source cannot settle a difference, or nothing if it can."""
    keyword, node = difference.keyword, difference.old_node
    doubts = doubts_of(node)
    if keyword in doubts.keywords:
        return doubts.keywords[keyword]
    # An inlined type gives fields and rules, but never documentation.
    unknown_fields = "" if keyword in DOCUMENTATION else doubts.unknown_fields
    unknown = doubts.unknown_type or unknown_fields
    if unknown and not _stands_regardless(difference):
        return unknown
    if difference.old is not ABSENT:
        return ""
    if keyword in _BEYOND_MARKERS and _has_marker_for(node, keyword):
        return f"{keyword} comes from a marker that controller-gen does not have"
    if keyword == "allOf":  # it may hold a keyword that is in doubt
        return next(iter(doubts.keywords.values()), "")
    return ""


def _stands_regardless(difference: Difference) -> bool:
    """Whether a difference stands whatever a type with no source adds to the node."""
    keyword, expected, actual = difference.keyword, difference.old, difference.new
    if expected is ABSENT or "allOf" in difference.new_node:
        return False
    if keyword == "required":
        known = names_in(difference.old_node.get("properties"))
        return names_in(expected) != names_in(actual) & known
    if keyword == RULES and isinstance(actual, list):
        return any(rule not in actual for rule in expected)
    return actual is ABSENT or keyword not in ("enum", "type")


def _has_marker_for(node: Schema, keyword: str) -> bool:
    if not isinstance(node, Node):
        return False
    texts = (text for origin in node.origins + node.inlined for text, _ in origin.decl.doc.markers)
    names = (text.partition("=")[0].lower() for text in texts)
    return any(keyword.lower() in name.split(":") for name in names)


def says_nothing(difference: Difference) -> bool:
    """Whether the CRD only spells out a default, as tools that rewrite one do."""
    if difference.old is not ABSENT or difference.keyword in _MEANINGFUL_WHEN_EMPTY:
        return False
    return is_empty(difference.new)


def is_empty(value: object) -> bool:
    """Whether a value says no more than its absence would. The number 0 does."""
    return value is ABSENT or value is False or value in (None, "", {}, [])


def moved_into_all_of(node: Schema) -> list[str]:
    """The keywords that a field and its type both set, which the generator moves into `allOf`."""
    parts = node.get("allOf")
    if not isinstance(parts, list):
        return []
    return [keyword for part in parts if isinstance(part, dict) for keyword in part]
