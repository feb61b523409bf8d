"""Judges one keyword that differs at one node."""

from collections.abc import Callable, Iterator
from typing import Any

from crddoc.diff.judges import bounds
from crddoc.diff.judges.fields import judge_required
from crddoc.diff.judges.rules import judge_rules
from crddoc.diff.judges.trail import Spot
from crddoc.diff.matching import are, only_in
from crddoc.diff.result import Change, Kind, Verdict, reordered, unrecognised
from crddoc.phrasing import quote
from crddoc.readers.yaml import as_list
from crddoc.schema.compare import ABSENT
from crddoc.schema.formats import checked_format
from crddoc.schema.keywords import (
    EMBEDDED,
    INT_OR_STRING,
    LIST_KEYS,
    LIST_TYPE,
    MAP_TYPE,
    PRESERVE_UNKNOWN,
    RULES,
    is_on,
)
from crddoc.schema.walk import ELEMENTS

_Judge = Callable[[Spot], Iterator[Change]]

_REJECTED = "other values are rejected"
_TYPED_CLIENTS = "stored objects stay valid, but typed clients may fail on new ones"
_MERGES_OTHERWISE = "server-side apply merges otherwise"
_WIDER_NUMBERS = (("int32", "int64"), ("float", "double"))
# For a format of strings, another that takes all its values.
_WIDER_FORMATS = {
    "uuid3": "uuid",
    "uuid4": "uuid",
    "uuid5": "uuid",
    "isbn10": "isbn",
    "isbn13": "isbn",
}


def judge_keyword(spot: Spot) -> Iterator[Change]:
    if spot.keyword in _JUDGES:
        shape, judge = _JUDGES[spot.keyword]
        if are(shape, spot.old, spot.new):
            return judge(spot)
    return iter([unrecognised(spot.keyword, spot.old, spot.new)])


def _type(spot: Spot) -> Iterator[Change]:
    if (spot.old, spot.new) == ("integer", "number"):
        yield spot.edited("type-changed", "review", _TYPED_CLIENTS)
    else:
        yield spot.edited("type-changed", "review" if spot.new is ABSENT else "breaking")


def _enum(spot: Spot) -> Iterator[Change]:
    old, new = as_list(spot.old), as_list(spot.new)
    if old and new:
        yield from _enum_values(spot)
    elif new:
        yield spot.edited("enum-added", "breaking", _REJECTED)
    elif old:
        yield spot.edited("enum-removed", "compatible", "other values are allowed")
    else:
        yield spot.no_effect()


def _enum_values(spot: Spot) -> Iterator[Change]:
    old, new = spot.old, spot.new
    lost, gained = only_in(old, new), only_in(new, old)
    if lost:
        message = f"the enum no longer allows {_listed(lost)}"
        yield Change("enum-value-removed", "breaking", message, old, new)
    if gained:
        message = f"the enum now also allows {_listed(gained)}"
        yield Change("enum-value-added", "compatible", message, old, new)
    if not lost and not gained:
        yield reordered("the enum", old, new) if len(old) == len(new) else spot.no_effect()


def _listed(values: list[Any]) -> str:
    return quote(values[0] if len(values) == 1 else values)


def _default(spot: Spot) -> Iterator[Change]:
    kind: Kind = "default-changed"
    if spot.old is ABSENT:
        kind = "default-added"
    elif spot.new is ABSENT:
        kind = "default-removed"
    yield spot.edited(kind, "review", "objects that omit the field change meaning")


def _pattern(spot: Spot) -> Iterator[Change]:
    had, has = (value not in (ABSENT, "") for value in (spot.old, spot.new))
    if had and has:
        yield spot.edited("pattern-changed", "review")
    elif has:
        yield spot.edited("pattern-added", "breaking", _REJECTED)
    else:
        yield spot.edited("pattern-removed", "compatible") if had else spot.no_effect()


def _format(spot: Spot) -> Iterator[Change]:
    old, new = checked_format(spot.old), checked_format(spot.new)
    if spot.new is ABSENT or (spot.old, spot.new) in _WIDER_NUMBERS:
        yield spot.edited("format-changed", "compatible")
    elif (spot.old, spot.new) == (ABSENT, "int64") and spot.before.node.get("type") == "integer":
        yield spot.no_effect()
    elif spot.new == "int32":
        yield spot.edited(
            "format-changed", "breaking", "servers that check it reject larger values"
        )
    elif new and _WIDER_FORMATS.get(old) == new:
        yield spot.edited("format-changed", "review", _TYPED_CLIENTS)
    elif new and new != old:
        yield spot.edited("format-changed", "breaking", _REJECTED)
    else:
        yield spot.edited("format-changed", "review")


def _switch(kind: Kind, on: tuple[Verdict, str], off: tuple[Verdict, str]) -> _Judge:
    """Judges a keyword that is false when absent, given the verdict and effect of each way."""

    def judge(spot: Spot) -> Iterator[Change]:
        if spot.new is True or spot.old is True:
            yield spot.edited(kind, *(on if spot.new is True else off))
        else:
            yield spot.no_effect()

    return judge


def _preserving(spot: Spot) -> Iterator[Change]:
    if spot.new is not True and spot.old is not True:
        yield spot.no_effect()
    elif spot.new is True:
        yield spot.edited("unknown-fields-changed", "compatible", "unknown fields are kept")
    elif spot.after.preserves_unknown:
        yield spot.edited("unknown-fields-changed", "compatible", "only the list above keeps them")
    else:
        yield spot.edited("unknown-fields-changed", "breaking", "unknown fields are dropped")


def _list_type(spot: Spot) -> Iterator[Change]:
    old, new = ("atomic" if value is ABSENT else value for value in (spot.old, spot.new))
    if old == new:
        yield spot.no_effect()
    elif new == "atomic" or old == "map":
        yield spot.edited("list-type-changed", "review", _MERGES_OTHERWISE)
    else:
        yield spot.edited("list-type-changed", "breaking", "duplicates are rejected")


def _list_keys(spot: Spot) -> Iterator[Change]:
    is_retyped = spot.before.node.get(LIST_TYPE) != spot.after.node.get(LIST_TYPE)
    if is_retyped and ABSENT in (spot.old, spot.new):
        return  # part of the change of list type
    if only_in(spot.old, spot.new):
        yield spot.edited("list-type-changed", "breaking", "distinct items may now collide")
    else:
        yield spot.edited("list-type-changed", "review", "items are told apart otherwise")


def _map_type(spot: Spot) -> Iterator[Change]:
    if {spot.old, spot.new} == {ABSENT, "granular"}:
        yield spot.no_effect()
    else:
        yield spot.edited("map-type-changed", "review", _MERGES_OTHERWISE)


def _elements(spot: Spot) -> Iterator[Change]:
    """`items` or `additionalProperties` that is a schema on one side at most."""
    was_map = spot.keyword == "additionalProperties" and spot.old not in (ABSENT, False)
    keeps_entries = spot.new is not False and (
        spot.new is not ABSENT or is_on(spot.after.node, PRESERVE_UNKNOWN)
    )
    if was_map and not keeps_entries:
        yield spot.edited("type-changed", "breaking", "the map's entries are not kept")
    else:
        yield spot.edited("type-changed", "review")


def _alternatives(spot: Spot) -> Iterator[Change]:
    old, new = as_list(spot.old), as_list(spot.new)
    lost, gained = only_in(old, new), only_in(new, old)
    if spot.keyword != "not" and len(old) == len(new) and not (lost or gained):
        yield reordered(spot.keyword, old, new) if old else spot.no_effect()
        return
    widens = {"anyOf": bool(old) and not lost, "allOf": not gained}.get(spot.keyword)
    verdict: Verdict = "compatible" if spot.new is ABSENT or widens else "review"
    yield spot.edited("alternatives-changed", verdict)


def _properties(spot: Spot) -> Iterator[Change]:
    yield spot.no_effect()  # any field is a difference of its own, so this is `{}`


def _documentation(spot: Spot) -> Iterator[Change]:
    yield spot.edited("documentation-changed", "compatible")


_ANY = (dict, list, str, int, float, bool, type(None))
_NUMBER = (int, float)
_NULLABLE = _switch(
    "nullable-changed",
    on=("review", "a null is stored instead of dropped or defaulted"),
    off=("breaking", "a null is dropped or rejected"),
)
_UNIQUE = _switch(
    "list-type-changed", on=("breaking", "duplicates are rejected"), off=("compatible", "")
)
_EMBEDDING = _switch(
    "type-changed",
    on=("breaking", "the value needs an apiVersion and a kind"),
    off=("review", "its apiVersion, kind and metadata may be dropped"),
)

# For each keyword, the type that its values must have and the function that judges them.
_JUDGES: dict[str, tuple[type | tuple[type, ...], _Judge]] = {
    "properties": (dict, _properties),
    "required": (list, judge_required),
    "type": (str, _type),
    "enum": (list, _enum),
    "default": (_ANY, _default),
    "pattern": (str, _pattern),
    "format": (str, _format),
    "multipleOf": (_NUMBER, bounds.judge_multiple),
    "not": (dict, _alternatives),
    "nullable": (bool, _NULLABLE),
    "uniqueItems": (bool, _UNIQUE),
    EMBEDDED: (bool, _EMBEDDING),
    INT_OR_STRING: (bool, _switch("type-changed", on=("review", ""), off=("breaking", ""))),
    LIST_KEYS: (list, _list_keys),
    LIST_TYPE: (str, _list_type),
    MAP_TYPE: (str, _map_type),
    PRESERVE_UNKNOWN: (bool, _preserving),
    RULES: (list, judge_rules),
    **dict.fromkeys(bounds.LIMITS, (_NUMBER, bounds.judge_limit)),
    **dict.fromkeys(bounds.EXCLUSIVE, (bool, bounds.judge_limit)),
    **dict.fromkeys(ELEMENTS, ((dict, bool), _elements)),
    **dict.fromkeys(("allOf", "anyOf", "oneOf"), (list, _alternatives)),
    **dict.fromkeys(("title", "example", "externalDocs"), (_ANY, _documentation)),
}
