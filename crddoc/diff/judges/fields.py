"""Judges fields that come or go, or that become required or optional."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from crddoc.diff.judges.trail import Spot, Trail
from crddoc.diff.matching import only_in
from crddoc.diff.result import Change
from crddoc.readers.yaml import as_list, dig, key_path
from crddoc.schema.compare import ABSENT
from crddoc.schema.keywords import JUNCTORS, PRESERVE_UNKNOWN, fields_of
from crddoc.schema.strip import canonical
from crddoc.schema.values import default_violations, value_violations
from crddoc.schema.walk import Schema, schema_path


def judge_field(spot: Spot) -> Change:
    change = _removed(spot) if spot.new is ABSENT else _added(spot)
    return change._replace(old=spot.old, new=spot.new)


def _removed(spot: Spot) -> Change:
    if spot.after.preserves_unknown:
        message = "the field was removed, though its values are kept as unknown fields"
        return Change("field-removed", "review", message)
    return Change("field-removed", "breaking", "the field was removed")


def _added(spot: Spot) -> Change:
    of_type = f" of type {spot.new['type']}" if "type" in spot.new else ""
    if _is_required(spot.field, spot.after.node):
        return _now_required(f"a required field{of_type} was added", spot.new)
    message = f"an optional field{of_type} was added"
    if _takes_any_field(spot.before) and spot.new != {PRESERVE_UNKNOWN: True}:
        return Change("field-added", "review", f"{message} where any value was allowed before")
    change = Change("field-added", "compatible", message)
    if spot.new.get("default") is None:
        return change
    if fault := _default_fault(spot):
        message += f", and objects without it are rejected: {fault}"
        return Change("field-added", "breaking", message)
    return change.doubted(_default_doubt(spot))


def _is_required(name: str, node: Schema) -> bool:
    required = as_list(node.get("required"))  # stripping has sorted it
    index = bisect_left(required, name, key=str)
    return required[index : index + 1] == [name]


def _takes_any_field(trail: Trail) -> bool:
    return trail.preserves_unknown or trail.node.get("additionalProperties", False) is not False


def _default_fault(spot: Spot) -> str:
    """Why a default is invalid once it is filled in, although the server installs it."""
    in_map = any(trail.last_step == ("additionalProperties",) for trail in spot.after.upward())
    if default_violations(spot.new) and not in_map:
        return ""  # the CRD is refused, which is a change of its own
    violations = value_violations(spot.new["default"], spot.new)
    return (
        f"its default{key_path(violations[0].keys)} {violations[0].message}" if violations else ""
    )


def _default_doubt(spot: Spot) -> str:
    """A default is filled in before validation, so it counts for what is asked of its object."""
    keywords = [(spot.after, "maxProperties")] if "maxProperties" in spot.after.node else []
    keywords += [
        (trail, keyword)
        for trail in spot.after.upward()
        for keyword in ("enum", *JUNCTORS)
        if keyword in trail.node and _may_see(spot.field, {keyword: trail.node[keyword]})
    ]
    if not keywords:
        return ""
    trail, keyword = keywords[0]
    return (
        f"its default is filled in first, and may break the {keyword} of {schema_path(trail.keys)}"
    )


def _may_see(field: str, constraint: Schema) -> bool:
    text = canonical(constraint)
    words = (field, "enum", "minProperties", "maxProperties", "additionalProperties")
    return any(canonical(word) in text for word in words)


def _now_required(what: str, field: Any) -> Change:
    if dig(field, "default") is None:
        return Change("required-added", "breaking", f"{what}, so objects without it are rejected")
    return Change("required-added", "review", f"{what}; its default fills it in where it is absent")


def judge_required(spot: Spot) -> Iterator[Change]:
    gained = _names_that_matter(only_in(spot.new, spot.old), spot.after)
    lost = _names_that_matter(only_in(spot.old, spot.new), spot.after)
    for name in gained:
        if not _reports_itself(name, spot.after, spot.before):
            change = _now_required(
                "the field became required", fields_of(spot.after.node).get(name)
            )
            yield change._replace(old=False, new=True, keys=("properties", name))
    for name in lost:
        if not _reports_itself(name, spot.before, spot.after):
            change = Change("required-removed", "compatible", "the field became optional")
            yield change._replace(old=True, new=False, keys=("properties", name))
    if not gained and not lost:
        yield spot.no_effect()


def _names_that_matter(names: list[Any], trail: Trail) -> list[str]:
    """Every resource has an apiVersion and a kind, and the root has metadata too."""
    certain = ["apiVersion", "kind"] if trail.is_resource else []
    if trail.parent is None:
        certain.append("metadata")
    return [str(name) for name in names if name not in certain]


def _reports_itself(name: str, having: Trail, lacking: Trail) -> bool:
    """Whether a field came or went, which is a change of its own."""
    is_one_sided = name in fields_of(having.node) and name not in fields_of(lacking.node)
    return is_one_sided and not lacking.implicit_field(name)
