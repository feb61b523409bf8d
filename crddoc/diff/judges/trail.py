"""A schema node with the nodes above it, which decide much of what a change to it does."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from crddoc.diff.result import Change, Kind, Verdict, edited, no_effect
from crddoc.readers.yaml import Keys, dig
from crddoc.schema.keywords import EMBEDDED, IMPLICIT_FIELDS, PRESERVE_UNKNOWN, is_on
from crddoc.schema.walk import Schema, subschemas

# For each keyword that holds the schema of many values, the one that limits their number.
COUNT_LIMITS = {"items": "maxItems", "additionalProperties": "maxProperties"}


class Trail(NamedTuple):
    node: Schema
    keys: Keys = ()  # from the root
    parent: "Trail | None" = None

    def step(self, step: Keys, node: Schema) -> "Trail":
        return Trail(node, self.keys + step, self)

    def follow(self, keys: Keys) -> "Trail":
        if not keys:
            return self
        step = keys[:2] if keys[0] == "properties" else keys[:1]
        return self.step(step, dig(self.node, *step)).follow(keys[len(step) :])

    def upward(self) -> Iterator["Trail"]:
        """This node, and each above it."""
        trail: Trail | None = self
        while trail:
            yield trail
            trail = trail.parent

    def downward(self) -> Iterator["Trail"]:
        """This node, and each below it."""
        pending = [self]
        while pending:
            trail = pending.pop()
            yield trail
            pending += [trail.step(*below) for below in subschemas(trail.node)]

    @property
    def last_step(self) -> Keys:
        return self.keys[len(self.parent.keys) :] if self.parent else ()

    @property
    def is_resource(self) -> bool:
        return self.parent is None or is_on(self.node, EMBEDDED)

    @property
    def preserves_unknown(self) -> bool:
        """A list that preserves unknown fields does so for its items too."""
        if is_on(self.node, PRESERVE_UNKNOWN):
            return True
        return bool(self.parent and self.last_step == ("items",) and self.parent.preserves_unknown)

    @property
    def most_values(self) -> float:
        """How many values of one object this node can apply to."""
        if self.parent is None:
            return 1
        keyword = COUNT_LIMITS.get(str(self.last_step[0]))
        limit = self.parent.node.get(keyword) if keyword else 1
        return self.parent.most_values * (limit if type(limit) is int and limit > 0 else math.inf)

    def implicit_field(self, name: str) -> Schema | None:
        """The schema that a field of this node has without being stated, as `metadata.name` has."""
        resource = next(trail for trail in self.upward() if trail.is_resource)
        keys = (*self.keys[len(resource.keys) :], "properties", name)
        implicit = dig({"properties": IMPLICIT_FIELDS}, *keys)
        return implicit and {key: value for key, value in implicit.items() if key != "properties"}


class Spot(NamedTuple):
    """One keyword that differs at one node, or one field of it that only one side has."""

    keyword: str
    old: Any
    new: Any
    before: Trail
    after: Trail
    field: str = ""

    def edited(self, kind: Kind, verdict: Verdict, so: str = "") -> Change:
        return edited(kind, verdict, self.keyword, self.old, self.new, so)

    def no_effect(self) -> Change:
        return no_effect(self.keyword, self.old, self.new)
