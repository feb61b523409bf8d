"""Judges the differences between two stripped schemas.

A change is compatible when every object that was valid still is, and is stored as it was.
"""

import marshal
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any

from crddoc.diff.judges import bounds, cel
from crddoc.diff.matching import are, only_in
from crddoc.diff.result import (
    Change,
    Kind,
    Verdict,
    edited,
    no_effect,
    quote,
    reordered,
    unrecognised,
)
from crddoc.readers.yaml import as_list, as_mapping, dig
from crddoc.schema.compare import ABSENT, FIELD, Difference, differences
from crddoc.schema.walk import ELEMENTS, Schema, schema_path

_PRESERVE = "x-kubernetes-preserve-unknown-fields"
_INT_OR_STRING = "x-kubernetes-int-or-string"
_LIST_TYPE = "x-kubernetes-list-type"
_STRUCTURE = {FIELD, "properties", "required", *ELEMENTS}
# The API server ignores formats other than these, which it spells without dashes.
_VALIDATED_FORMATS = {
    "bsonobjectid", "byte", "cidr", "creditcard", "date", "datetime", "duration", "email",
    "hexcolor", "hostname", "int32", "ipv4", "ipv6", "isbn", "isbn10", "isbn13", "k8slongname",
    "k8sshortname", "mac", "rgbcolor", "ssn", "uri", "uuid", "uuid3", "uuid4", "uuid5",
}  # fmt: skip


def schema_changes(old: Schema, new: Schema) -> Iterator[Change]:
    """Every change, with keys that count from the schema's root."""
    for difference in differences(old, new, _same_subtree):
        keys, keyword, before, after, old_node, new_node = difference
        if keyword in _STRUCTURE and _is_retyped(old_node, new_node):
            continue  # the change of type says it all
        shape, judge = _JUDGES.get(keyword, ((), _field))
        if are(shape, before, after) and keyword in _JUDGES:
            changes = list(judge(difference))
        else:
            changes = [unrecognised(keyword or "the field", before, after)]
        for change in changes:
            node = keys + change.keys if change.keys[:1] == ("properties",) else keys
            at = keys + (change.keys or ((keyword,) if keyword else ()))
            yield change._replace(path=schema_path(node), keys=at)


def _same_subtree(old: Any, new: Any) -> bool:
    """Equal bytes tell `true` from `1`. Another key order only costs a closer look."""
    return bool(old == new) and marshal.dumps(old, 2) == marshal.dumps(new, 2)


def _is_retyped(old: Schema, new: Schema) -> bool:
    return "type" in old and "type" in new and old["type"] != new["type"]


def _edit(difference: Difference, kind: Kind, verdict: Verdict, so: str = "") -> Change:
    return edited(kind, verdict, difference.keyword, difference.old, difference.new, so)


def _no_effect(difference: Difference) -> Change:
    return no_effect(difference.keyword, difference.old, difference.new)


def _field(difference: Difference) -> Iterator[Change]:
    keys, _, old, new, old_parent, new_parent = difference
    if new is ABSENT:
        if new_parent.get(_PRESERVE) is True:
            message = "the field was removed, though its values are kept as unknown fields"
            yield Change("field-removed", "review", message, old, new)
        else:
            yield Change("field-removed", "breaking", "the field was removed", old, new)
        return
    of_type = f" of type {new['type']}" if "type" in new else ""
    if _is_required(str(keys[-1]), new_parent):
        yield _now_required(f"a required field{of_type} was added", new)._replace(new=new)
    elif _takes_any_field(old_parent) and new != {_PRESERVE: True} and not _is_built_in(keys):
        message = f"an optional field{of_type} was added where any value was allowed before"
        yield Change("field-added", "review", message, old, new)
    else:
        yield Change("field-added", "compatible", f"an optional field{of_type} was added", old, new)


def _is_required(name: str, node: Schema) -> bool:
    required = as_list(node.get("required"))  # stripping has sorted it
    index = bisect_left(required, name, key=str)
    return required[index : index + 1] == [name]


def _takes_any_field(node: Schema) -> bool:
    return node.get(_PRESERVE) is True or node.get("additionalProperties", False) is not False


def _is_built_in(keys: tuple[str | int, ...]) -> bool:
    return len(keys) == 2 and keys[1] in ("apiVersion", "kind", "metadata")


def _now_required(what: str, field: Any) -> Change:
    if dig(field, "default") is None:
        return Change("required-added", "breaking", f"{what}, so objects without it are rejected")
    return Change("required-added", "review", f"{what}; its default fills it in where it is absent")


def _required(difference: Difference) -> Iterator[Change]:
    _, _, old, new, old_node, new_node = difference
    old_fields, new_fields = (as_mapping(node.get("properties")) for node in (old_node, new_node))
    gained, lost = only_in(new, old), only_in(old, new)
    for name in map(str, gained):
        if name in old_fields or name not in new_fields:  # a new field reports itself
            change = _now_required("the field became required", new_fields.get(name))
            yield change._replace(old=False, new=True, keys=("properties", name))
    for name in map(str, lost):
        if name in new_fields or name not in old_fields:
            change = Change("required-removed", "compatible", "the field became optional")
            yield change._replace(old=True, new=False, keys=("properties", name))
    if not gained and not lost:
        yield _no_effect(difference)


def _type(difference: Difference) -> Iterator[Change]:
    yield _edit(difference, "type-changed", "review" if difference.new is ABSENT else "breaking")


def _enum(difference: Difference) -> Iterator[Change]:
    old, new = difference.old, difference.new
    if not as_list(old) and not as_list(new):
        yield _no_effect(difference)
    elif not as_list(old):
        yield _edit(difference, "enum-added", "breaking", "other values are rejected")
    elif not as_list(new):
        yield _edit(difference, "enum-removed", "compatible", "other values are allowed")
    else:
        lost, gained = only_in(old, new), only_in(new, old)
        if lost:
            message = f"the enum no longer allows {_listed(lost)}"
            yield Change("enum-value-removed", "breaking", message, old, new)
        if gained:
            message = f"the enum now also allows {_listed(gained)}"
            yield Change("enum-value-added", "compatible", message, old, new)
        if not lost and not gained:
            yield (
                reordered("the enum", old, new) if len(old) == len(new) else _no_effect(difference)
            )


def _listed(values: list[Any]) -> str:
    return quote(values[0] if len(values) == 1 else values)


def _default(difference: Difference) -> Iterator[Change]:
    old, new = difference.old, difference.new
    kind: Kind = (
        "default-added"
        if old is ABSENT
        else "default-removed"
        if new is ABSENT
        else "default-changed"
    )
    yield _edit(difference, kind, "review", "objects that omit the field change meaning")


def _pattern(difference: Difference) -> Iterator[Change]:
    old, new = (value is not ABSENT and value for value in (difference.old, difference.new))
    if old and new:
        yield _edit(difference, "pattern-changed", "review")
    elif new:
        yield _edit(difference, "pattern-added", "breaking", "other values are rejected")
    else:
        yield _edit(difference, "pattern-removed", "compatible") if old else _no_effect(difference)


def _format(difference: Difference) -> Iterator[Change]:
    old, new = difference.old, difference.new
    if new is ABSENT or (old, new) in (("int32", "int64"), ("float", "double")):
        yield _edit(difference, "format-changed", "compatible")
    elif (old, new) == (ABSENT, "int64") and difference.old_node.get("type") == "integer":
        yield _no_effect(difference)
    elif new.replace("-", "") in _VALIDATED_FORMATS - {str(old).replace("-", "")}:
        yield _edit(difference, "format-changed", "breaking", "other values are rejected")
    else:
        yield _edit(difference, "format-changed", "review")


def _switch(
    kind: Kind, on: tuple[Verdict, str], off: tuple[Verdict, str]
) -> Callable[[Difference], Iterator[Change]]:
    """Judges a keyword that is false when absent, given the verdict and effect of each way."""

    def judge(difference: Difference) -> Iterator[Change]:
        if difference.new is True or difference.old is True:
            yield _edit(difference, kind, *(on if difference.new is True else off))
        else:
            yield _no_effect(difference)

    return judge


def _list_type(difference: Difference) -> Iterator[Change]:
    old, new = ("atomic" if value is ABSENT else value for value in difference[2:4])
    if old == new:
        yield _no_effect(difference)
    elif new == "atomic" or old == "map":
        yield _edit(difference, "list-type-changed", "review", "server-side apply merges otherwise")
    else:
        yield _edit(difference, "list-type-changed", "breaking", "duplicates are rejected")


def _list_keys(difference: Difference) -> Iterator[Change]:
    _, _, old, new, old_node, new_node = difference
    if old_node.get(_LIST_TYPE) != new_node.get(_LIST_TYPE) and ABSENT in (old, new):
        return  # part of the change of list type
    if only_in(old, new):
        yield _edit(difference, "list-type-changed", "breaking", "distinct items may now collide")
    else:
        yield _edit(difference, "list-type-changed", "review", "items are told apart otherwise")


def _map_type(difference: Difference) -> Iterator[Change]:
    if {difference.old, difference.new} == {ABSENT, "granular"}:
        yield _no_effect(difference)
    else:
        yield _edit(difference, "map-type-changed", "review", "server-side apply merges otherwise")


def _elements(difference: Difference) -> Iterator[Change]:
    """`items` or `additionalProperties` that is a schema on one side at most."""
    _, keyword, old, new, _, new_node = difference
    is_map = keyword == "additionalProperties" and old is not ABSENT and old is not False
    if is_map and (new is False or (new is ABSENT and new_node.get(_PRESERVE) is not True)):
        yield _edit(difference, "type-changed", "breaking", "the map's entries are not kept")
    else:
        yield _edit(difference, "type-changed", "review")


def _alternatives(difference: Difference) -> Iterator[Change]:
    _, keyword, old, new, _, _ = difference
    lost, gained = only_in(old, new), only_in(new, old)
    if are(list, old, new) and not lost and not gained and len(as_list(old)) == len(as_list(new)):
        yield reordered(keyword, old, new) if as_list(old) else _no_effect(difference)
        return
    widens = {"anyOf": bool(as_list(old)) and not lost, "allOf": not gained}.get(keyword)
    verdict: Verdict = "compatible" if new is ABSENT or widens else "review"
    yield _edit(difference, "alternatives-changed", verdict)


def _properties(difference: Difference) -> Iterator[Change]:
    yield _no_effect(difference)  # any field is a difference of its own, so this is `{}`


def _documentation(difference: Difference) -> Iterator[Change]:
    yield _edit(difference, "documentation-changed", "compatible")


_ANY = (dict, list, str, int, float, bool, type(None))
_NUMBER = (int, float)

# For each keyword, the type that its values must have and the function that judges them.
_JUDGES: dict[str, tuple[type | tuple[type, ...], Callable[[Difference], Iterator[Change]]]] = {
    FIELD: (dict, _field),
    "properties": (dict, _properties),
    "required": (list, _required),
    "type": (str, _type),
    "enum": (list, _enum),
    "default": (_ANY, _default),
    "pattern": (str, _pattern),
    "format": (str, _format),
    "multipleOf": (_NUMBER, bounds.judge_multiple),
    "not": (dict, _alternatives),
    "x-kubernetes-validations": (list, cel.judge),
    _LIST_TYPE: (str, _list_type),
    "x-kubernetes-list-map-keys": (list, _list_keys),
    "x-kubernetes-map-type": (str, _map_type),
    **dict.fromkeys(bounds.LIMITS, (_NUMBER, bounds.judge)),
    **dict.fromkeys(bounds.EXCLUSIVE, (bool, bounds.judge)),
    **dict.fromkeys(ELEMENTS, ((dict, bool), _elements)),
    **dict.fromkeys(("allOf", "anyOf", "oneOf"), (list, _alternatives)),
    **dict.fromkeys(("title", "example", "externalDocs"), (_ANY, _documentation)),
    "nullable": (
        bool,
        _switch(
            "nullable-changed",
            on=("review", "a null is stored instead of dropped or defaulted"),
            off=("breaking", "a null is dropped or rejected"),
        ),
    ),
    "uniqueItems": (
        bool,
        _switch("list-type-changed", ("breaking", "duplicates are rejected"), ("compatible", "")),
    ),
    _PRESERVE: (
        bool,
        _switch(
            "unknown-fields-changed",
            on=("compatible", "unknown fields are kept"),
            off=("breaking", "unknown fields are dropped"),
        ),
    ),
    _INT_OR_STRING: (bool, _switch("type-changed", ("review", ""), ("breaking", ""))),
    "x-kubernetes-embedded-resource": (
        bool,
        _switch(
            "type-changed",
            on=("breaking", "the value needs an apiVersion and a kind"),
            off=("review", "its apiVersion, kind and metadata may be dropped"),
        ),
    ),
}
