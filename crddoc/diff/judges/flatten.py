"""Moves constraints out of `allOf`, so that two spellings of one constraint compare as equal."""

from collections.abc import Callable
from typing import Any

from crddoc.diff.judges.bounds import EXCLUSIVE, LIMITS
from crddoc.diff.matching import only_in
from crddoc.schema.constraints import is_number
from crddoc.schema.walk import Schema


def flattened(node: Schema) -> Schema:
    members = node.get("allOf")
    if not (isinstance(members, list) and all(isinstance(member, dict) for member in members)):
        return node
    flat = {keyword: value for keyword, value in node.items() if keyword != "allOf"}
    rests = [_hoist(member, flat) for member in members]
    return flat | {"allOf": list(filter(None, rests))} if any(rests) else flat


def _hoist(member: Schema, node: Schema) -> Schema:
    """Add to a node what it can take of a member, and return the rest."""
    rest = {}
    # An exclusive bound belongs to the limit that stands beside it.
    paired = [limit for flag, limit in EXCLUSIVE.items() if flag in member or flag in node]
    for keyword, value in member.items():
        can_move = keyword in _BOTH and keyword not in paired
        both = _BOTH[keyword](node.get(keyword, value), value) if can_move else None
        if both is None:
            rest[keyword] = value
        else:
            node[keyword] = both
    return rest


def _tighter(choose: Callable[[float, float], float]) -> Callable[[Any, Any], Any]:
    return lambda first, second: (
        choose(first, second) if is_number(first) and is_number(second) else None
    )


# For each keyword, the one value that says what two say together, or None if there is none.
_BOTH: dict[str, Callable[[Any, Any], Any]] = {
    **{limit: _tighter(min if limit.startswith("max") else max) for limit in LIMITS},
    "enum": lambda first, second: only_in(first, only_in(first, second)) or None,
    "pattern": lambda first, second: first if first == second else None,
}
