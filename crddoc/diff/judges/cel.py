"""Finds the CEL rules that a harmless change to a schema may upset.

The server compiles each rule against the types around it, and refuses one whose estimated cost
is too high. That estimate grows with the bounds of what the rule reads, and of the lists above it.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from crddoc.diff.judges.trail import COUNT_LIMITS, Spot, Trail
from crddoc.phrasing import quote
from crddoc.readers.yaml import as_list, as_mapping
from crddoc.schema.compare import ABSENT, FIELD
from crddoc.schema.keywords import EMBEDDED, RULES
from crddoc.schema.server.cel import TYPED_FORMATS, is_plainly_valid, names_read
from crddoc.schema.walk import Schema

_ONLY_A_COMPILER = "only a CEL compiler can tell"


class PlacedRule(NamedTuple):
    """One entry of `x-kubernetes-validations`, and the node that has it."""

    entry: dict[str, Any]
    trail: Trail

    @property
    def text(self) -> str:
        return str(self.entry.get("rule"))

    @property
    def is_plain(self) -> bool:
        """Whether it surely compiles, and within the budget."""
        trail = self.trail
        node = trail.node | {EMBEDDED: True} if trail.is_resource else trail.node
        if self.entry.get("messageExpression"):
            return False
        return is_plainly_valid(self.text, node, trail.most_values)

    @property
    def meets_default(self) -> bool:
        """Whether a default is held to it, which the server does as it installs the CRD."""
        return any(trail.node.get("default") is not None for trail in self.trail.upward())

    def may_read(self, below: Trail) -> bool:
        steps = (
            trail.last_step for trail in below.upward() if len(trail.keys) > len(self.trail.keys)
        )
        fields = {step[1] for step in steps if step[0] == "properties"}
        return fields <= names_read(f"{self.text} {self.entry.get('messageExpression')}")


def doubt_about_new(trail: Trail) -> str:
    """Why the server may refuse a part of a schema that is new, or nothing."""
    doubted = (rule for rule in _rules(trail.downward()) if rule.meets_default or not rule.is_plain)
    return _doubt(doubted, "whether the server accepts the rule {}")


def doubt_about(spot: Spot) -> str:
    """Why a change that is harmless in itself may not be so under the rules around it."""
    if spot.keyword == FIELD:
        if not isinstance(spot.new, dict):
            return ""
        return doubt_about_new(spot.after.step(("properties", spot.field), spot.new))
    if _changes_type(spot) and any(_readers(spot.after)):
        return _doubt(_readers(spot.after), "what the rule {} makes of the value's new type")
    costly = (rule for rule in _made_costlier(spot) if not rule.is_plain)
    return _doubt(costly, "whether the rule {} stays within the server's cost budget")


def _doubt(rules: Iterator[PlacedRule], question: str) -> str:
    rule = next(rules, None)
    return f"{_ONLY_A_COMPILER} {question.format(quote(rule.text))}" if rule else ""


def _rules(trails: Iterable[Trail]) -> Iterator[PlacedRule]:
    for trail in trails:
        for entry in as_list(trail.node.get(RULES)):
            yield PlacedRule(as_mapping(entry), trail)


def _readers(trail: Trail) -> Iterator[PlacedRule]:
    return (rule for rule in _rules(trail.upward()) if rule.may_read(trail))


def _changes_type(spot: Spot) -> bool:
    return spot.keyword == "format" and (spot.old in TYPED_FORMATS or spot.new in TYPED_FORMATS)


def _made_costlier(spot: Spot) -> Iterator[PlacedRule]:
    old, new = spot.before.node, spot.after.node
    if spot.keyword in ("maxLength", "enum", "allOf") and _longest(new) > _longest(old):
        yield from _readers(spot.after)
    for limit in COUNT_LIMITS.values():
        if spot.keyword in (limit, "allOf") and _bound(new, limit) > _bound(old, limit):
            yield from _readers(spot.after)
            yield from (
                rule for rule in _rules(spot.after.downward()) if rule.trail.keys != spot.after.keys
            )
    # Of a list with no bound, the server assumes as many of the smallest items as fit a request.
    may_shrink = _changes_type(spot) or (spot.keyword == "required" and spot.old is not ABSENT)
    if may_shrink and spot.after.most_values == math.inf:
        yield from _rules(spot.after.upward())


def _bound(node: Schema, keyword: str) -> float:
    value = node.get(keyword)
    return value if type(value) is int else math.inf


def _longest(node: Schema) -> float:
    """The length that the server assumes of a string. A character may take four bytes."""
    if node.get("type", "string") != "string":
        return 0
    if "maxLength" in node:
        return 4 * _bound(node, "maxLength")
    return max((len(str(value)) for value in as_list(node.get("enum"))), default=math.inf)
