"""Judges the differences between two stripped schemas.

A change is compatible when every object that was valid still is, and is stored as it was.
"""

import marshal
from collections.abc import Iterator
from typing import Any

from crddoc.diff.judges import fields
from crddoc.diff.judges.cel import doubt_about
from crddoc.diff.judges.flatten import flattened
from crddoc.diff.judges.keywords import judge_keyword
from crddoc.diff.judges.trail import Spot, Trail
from crddoc.diff.matching import are
from crddoc.diff.result import Change, no_effect, unrecognised
from crddoc.readers.yaml import Keys
from crddoc.schema.compare import ABSENT, FIELD, Difference, differences
from crddoc.schema.keywords import fields_of
from crddoc.schema.walk import ELEMENTS, Schema, schema_path

_STRUCTURE = {FIELD, "properties", "required", *ELEMENTS}


def schema_changes(old: Schema, new: Schema) -> Iterator[Change]:
    """Every change, with keys that count from the schema's root."""
    return _changes(Trail(old), Trail(new))


def _changes(before: Trail, after: Trail) -> Iterator[Change]:
    found = differences(before.node, after.node, _same_subtree)
    regrouped = {difference.keys for difference in found if difference.keyword == "allOf"}
    for difference in found:
        spot = _spot(difference, before, after)
        if difference.keyword == "allOf":
            yield from _regrouping(spot)
        elif difference.keyword == FIELD or difference.keys not in regrouped:
            yield from _judged(spot)


def _same_subtree(old: Any, new: Any) -> bool:
    """Equal bytes tell `true` from `1`. Another key order only costs a closer look."""
    return old is new or (old == new and marshal.dumps(old, 2) == marshal.dumps(new, 2))


def _spot(difference: Difference, before: Trail, after: Trail) -> Spot:
    keys, keyword, old, new, _, _ = difference
    holder, field = (keys[:-2], str(keys[-1])) if keyword == FIELD else (keys, "")
    return Spot(keyword, old, new, before.follow(holder), after.follow(holder), field)


def _regrouping(spot: Spot) -> Iterator[Change]:
    """The changes to a node's own keywords, which may only have moved into or out of `allOf`."""
    before, after = (
        trail._replace(node=flattened(trail.node)) for trail in (spot.before, spot.after)
    )
    own = [
        _spot(difference, before, after)
        for difference in differences(before.node, after.node, _same_subtree)
        if not difference.keys
    ]
    changes = [change for inner in own for change in _judged(inner)]
    if not changes:
        yield _placed(spot, spot.no_effect())
    yield from (change.doubted(doubt_about(spot)) for change in changes)


def _judged(spot: Spot) -> Iterator[Change]:
    if spot.keyword in _STRUCTURE and _is_told_by_the_type(spot):
        return
    if spot.keyword != FIELD:
        yield from (_placed(spot, change) for change in judge_keyword(spot))
    elif not are(dict, spot.old, spot.new):
        yield _placed(spot, unrecognised("the field", spot.old, spot.new))
    elif implicit := spot.after.implicit_field(spot.field):
        yield from _implicit_field(spot, implicit)
    elif spot.new is ABSENT and _became_map(spot):
        yield from _field_as_map_value(spot)
    else:
        yield _placed(spot, fields.judge_field(spot))


def _is_told_by_the_type(spot: Spot) -> bool:
    old, new = spot.before.node, spot.after.node
    return "type" in old and "type" in new and old["type"] != new["type"]


def _implicit_field(spot: Spot, implicit: Schema) -> Iterator[Change]:
    """The field is there whether or not it is stated, so only its constraints count."""
    step = ("properties", spot.field)
    old, new = (implicit if node is ABSENT else node for node in (spot.old, spot.new))
    changes = list(_changes(spot.before.step(step, old), spot.after.step(step, new)))
    return iter(changes or [_placed(spot, no_effect("the implicit field", spot.old, spot.new))])


def _became_map(spot: Spot) -> bool:
    values = spot.after.node.get("additionalProperties")
    return isinstance(values, dict) and not fields_of(spot.after.node)


def _field_as_map_value(spot: Spot) -> Iterator[Change]:
    """What was stored in a field is now an entry of a map. That the map is new is told apart."""
    step, values = ("properties", spot.field), spot.after.node["additionalProperties"]
    changes = _changes(spot.before.step(step, spot.old), spot.after.step(step, values))
    return (change for change in changes if change.verdict != "compatible")


def _placed(spot: Spot, change: Change) -> Change:
    """A judge's keys count from the node, and may lead to one of its fields."""
    own: Keys = ("properties", spot.field) if spot.keyword == FIELD else (spot.keyword,)
    keys = change.keys or own
    node = spot.after.keys + (keys if keys[0] == "properties" and keys[1:] else ())
    change = change._replace(path=schema_path(node), keys=spot.after.keys + keys)
    return change.doubted(doubt_about(spot)) if change.verdict == "compatible" else change
