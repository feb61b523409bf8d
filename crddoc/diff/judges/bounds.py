"""Judges limits on a value, a length, or a number of items or properties."""

import math
from collections.abc import Iterator
from typing import Any

from crddoc.diff.judges.trail import Spot
from crddoc.diff.result import Change, unrecognised
from crddoc.readers.yaml import as_list
from crddoc.schema.compare import ABSENT
from crddoc.schema.constraints import as_int64, is_number
from crddoc.schema.keywords import INT_OR_STRING, is_on
from crddoc.schema.walk import Schema

EXCLUSIVE = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
LIMITS = [end + of for end in ("min", "max") for of in ("imum", "Length", "Items", "Properties")]

_FLAGS = {limit: flag for flag, limit in EXCLUSIVE.items()}
_CAST = "the server casts it to a 64-bit integer"

_Extent = tuple[float, bool]  # how far values may go, and whether that far itself


def judge_limit(spot: Spot) -> Iterator[Change]:
    limit = EXCLUSIVE.get(spot.keyword, spot.keyword)
    old, new = spot.before.node, spot.after.node
    before, after = _extent(old, limit), _extent(new, limit)
    if after < before and not _enum_fits(old, limit, after):
        yield spot.edited("bound-tightened", "breaking", "fewer values are valid")
    elif _integer_extent(new, limit) < min(_integer_extent(old, limit), _enum_extent(old, limit)):
        yield spot.edited("bound-tightened", "breaking", f"fewer integers are valid: {_CAST}")
    elif after > before:
        yield spot.edited("bound-loosened", "compatible").doubted(_fraction_doubt(new, limit))
    else:
        yield spot.no_effect().doubted(_fraction_doubt(new, limit))


def _extent(node: Schema, limit: str) -> _Extent:
    """How far a limit lets values go, signed so that a larger result allows more."""
    value: Any = node.get(limit)
    if not is_number(value):
        counts_from_zero = limit.startswith("min") and limit not in _FLAGS
        return 0 if counts_from_zero else math.inf, True
    extent = _signed(value, limit)
    is_inclusive = not is_on(node, _FLAGS.get(limit, ""))
    if _holds_only_integers(node):
        return math.floor(extent) if is_inclusive else math.ceil(extent) - 1, True
    return extent, is_inclusive


def _integer_extent(node: Schema, limit: str) -> float:
    """The same for a value that is written as an integer, for which the bound is cast."""
    value: Any = node.get(limit)
    if limit not in _FLAGS or not is_number(value):
        return math.inf
    return _signed(as_int64(value), limit) - (1 if is_on(node, _FLAGS[limit]) else 0)


def _holds_only_integers(node: Schema) -> bool:
    return node.get("type") == "integer" or is_on(node, INT_OR_STRING)


def _fraction_doubt(node: Schema, keyword: str) -> str:
    value: Any = node.get(keyword)
    is_cast = _holds_only_integers(node) and is_number(value) and value % 1
    return "servers differ in what a bound with a fraction does to an integer" if is_cast else ""


def _signed(value: float, limit: str) -> float:
    return -value if limit.startswith("min") else value


def _enum_extent(node: Schema, limit: str) -> float:
    """How far an enum lets values or their lengths go."""
    values = as_list(node.get("enum"))
    if limit.endswith("Length"):
        values = [len(value) if isinstance(value, str) else None for value in values]
    elif limit not in _FLAGS or not _holds_only_integers(node):
        return math.inf  # to the server, 1.5 is in an enum that has 1
    extents = (_signed(value, limit) if is_number(value) else math.inf for value in values)
    return max(extents, default=math.inf)


def _enum_fits(node: Schema, limit: str, extent: _Extent) -> bool:
    return (_enum_extent(node, limit), True) <= extent


def judge_multiple(spot: Spot) -> Iterator[Change]:
    old, new = spot.old, spot.new
    if new is ABSENT:
        yield spot.edited("bound-loosened", "compatible")
    elif new == 0:
        yield unrecognised(spot.keyword, old, new)
    elif old is ABSENT or not _divides(new, old):
        yield spot.edited("bound-tightened", "breaking", "other values are rejected")
    elif as_int64(old) > 0 and not _divides(as_int64(new), as_int64(old)):
        yield spot.edited("bound-tightened", "breaking", f"integers are rejected: {_CAST}")
    else:
        yield spot.edited("bound-loosened", "compatible")


def _divides(divisor: float, number: float) -> bool:
    from fractions import Fraction

    return divisor > 0 and Fraction(str(number)) % Fraction(str(divisor)) == 0
