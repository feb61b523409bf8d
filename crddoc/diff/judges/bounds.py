"""Judges limits on a value, a length, or a number of items or properties."""

import math
from collections.abc import Iterator
from typing import Any

from crddoc.diff.result import Change, edited, no_effect, unrecognised
from crddoc.readers.yaml import as_list
from crddoc.schema.compare import ABSENT, Difference
from crddoc.schema.walk import Schema

EXCLUSIVE = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
LIMITS = [end + of for end in ("min", "max") for of in ("imum", "Length", "Items", "Properties")]

_FLAGS = {limit: flag for flag, limit in EXCLUSIVE.items()}


def judge(difference: Difference) -> Iterator[Change]:
    _, keyword, old, new, old_node, new_node = difference
    limit = EXCLUSIVE.get(keyword, keyword)
    before, after = _reach(old_node, limit), _reach(new_node, limit)
    if after > before:
        yield edited("bound-loosened", "compatible", keyword, old, new)
    elif after == before or _enum_fits(old_node, limit, after):
        yield no_effect(keyword, old, new)
    else:
        yield edited("bound-tightened", "breaking", keyword, old, new, "fewer values are valid")


def _reach(node: Schema, limit: str) -> tuple[float, bool]:
    """How far values may go, and whether that far itself. A larger result allows more."""
    value: Any = node.get(limit)
    if type(value) not in (int, float):
        counts_from_zero = limit.startswith("min") and limit not in _FLAGS
        return 0 if counts_from_zero else math.inf, True
    reach = _signed(value, limit)
    inclusive = limit not in _FLAGS or node.get(_FLAGS[limit]) is not True
    if node.get("type") == "integer":
        return math.floor(reach) if inclusive else math.ceil(reach) - 1, True
    return reach, inclusive


def _signed(value: float, limit: str) -> float:
    return -value if limit.startswith("min") else value


def _enum_fits(node: Schema, limit: str, reach: tuple[float, bool]) -> bool:
    """Whether an enum already kept every value within a new limit."""
    values = as_list(node.get("enum"))
    if limit.endswith("Length"):
        values = [len(value) if isinstance(value, str) else None for value in values]
    elif limit not in _FLAGS:
        return False
    return bool(values) and all(
        type(value) in (int, float) and (_signed(value, limit), True) <= reach for value in values
    )


def judge_multiple(difference: Difference) -> Iterator[Change]:
    _, keyword, old, new, _, _ = difference
    if new == 0:
        yield unrecognised(keyword, old, new)
    elif new is ABSENT or (old is not ABSENT and _divides(new, old)):
        yield edited("bound-loosened", "compatible", keyword, old, new)
    else:
        yield edited("bound-tightened", "breaking", keyword, old, new, "other values are rejected")


def _divides(divisor: float, number: float) -> bool:
    from fractions import Fraction

    return Fraction(str(number)) % Fraction(str(divisor)) == 0
