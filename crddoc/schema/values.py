"""Holds a value to a structural schema, as the API server does. CEL rules are not evaluated.

This is no JSON Schema library, because importing one takes 25 to 70 ms, and most keywords would
need replacing: patterns are Go's, bounds are cast, and nulls, defaults and pruning come first.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from crddoc.phrasing import listed
from crddoc.readers.yaml import Keys, as_list, as_mapping, dig
from crddoc.schema.constraints import keyword_complaint, type_complaint
from crddoc.schema.keywords import (
    EMBEDDED,
    IMPLICIT_FIELDS,
    INT_OR_STRING,
    LIST_KEYS,
    LIST_TYPE,
    PRESERVE_UNKNOWN,
    field_schema,
    fields_of,
    is_on,
)
from crddoc.schema.strip import canonical
from crddoc.schema.walk import Schema, with_subschemas

UNKNOWN = "unknown"  # the keyword of a field that the server drops
_FORBIDDEN = "has a form that the schema forbids under `not`"
# What is wrong with a value that fits none of a keyword's forms, one, or several.
_COMPLAINTS_BY_FITS = {
    "anyOf": ("fits none of the forms under `anyOf`", "", ""),
    "oneOf": (
        "fits none of the forms under `oneOf`",
        "",
        "fits several of the forms under `oneOf`",
    ),
    "not": ("", _FORBIDDEN, _FORBIDDEN),
}
_NOT_CONSTRAINTS = frozenset(("description", "type", "properties", "items", "required"))


class Violation(NamedTuple):
    keys: Keys  # in the value; for `required`, the last is the field that is missing
    keyword: str
    message: str  # what follows the name of the place: "is 5, but must be a string"
    value: Any
    schema: Schema  # the node that is not met; for UNKNOWN and `required`, the object's


def object_violations(resource: Any, schema: Schema) -> list[Violation]:
    """What the server rejects or drops when it is given a whole custom resource."""
    return value_violations(resource, schema | {EMBEDDED: True})


def value_violations(value: Any, node: Schema) -> list[Violation]:
    """The same for the value of one field."""
    unknown: list[Violation] = []
    stored = _stored(value, node, (), unknown)
    return [*unknown, *_violations(stored, node, ())]


def default_violations(node: Schema) -> list[Violation]:
    """Why the server refuses a node's default. It fills in no other defaults before it looks."""
    node = _as_for_defaults(node)
    unknown: list[Violation] = []
    _stored(node["default"], node, (), unknown)
    found = [*unknown, *_violations(node["default"], node, ())]
    return [violation for violation in found if violation.keyword != LIST_TYPE]


def _as_for_defaults(node: Schema) -> Schema:
    """A default is held to `type` and `anyOf` alone, even where the value is int-or-string."""
    plain = {keyword: value for keyword, value in node.items() if keyword != INT_OR_STRING}
    return with_subschemas(plain, _as_for_defaults)


def _stored(
    value: Any, node: Schema, keys: Keys, unknown: list[Violation], preserves: bool = False
) -> Any:
    """A value with defaults in place of nulls and gaps. Fields that go are added to `unknown`."""
    if value is None and not is_on(node, "nullable"):
        value = node.get("default")
    if type_complaint(value, node):
        return value
    preserves = preserves or is_on(node, PRESERVE_UNKNOWN)
    if isinstance(value, list):
        items = as_mapping(node.get("items"))
        return [_stored(v, items, (*keys, n), unknown, preserves) for n, v in enumerate(value)]
    if isinstance(value, dict):
        return _stored_fields(value, node, keys, unknown, preserves)
    return value


def _stored_fields(
    value: dict[str, Any], node: Schema, keys: Keys, unknown: list[Violation], preserves: bool
) -> dict[str, Any]:
    """The fields that the server keeps of an object."""
    stored = {}
    implicit = _implicit_fields(node)
    for name, item in (_defaults(node) | value).items():
        child = field_schema(node, name)
        if name in implicit:
            stored[name] = _stored(item, implicit[name], (*keys, name), unknown)
        elif child is not None:
            if type(item) is str:  # most are, and a text has nothing to fill in
                stored[name] = item
            elif not _is_dropped_null(item, child):
                stored[name] = _stored(item, child, (*keys, name), unknown)
        elif preserves:
            stored[name] = item
        elif "additionalProperties" in node:
            stored[name] = _stored(item, {}, (*keys, name), unknown)
        else:
            unknown.append(Violation((*keys, name), UNKNOWN, "is an unknown field", item, node))
    return stored


def _implicit_fields(node: Schema) -> dict[str, Schema]:
    return IMPLICIT_FIELDS if is_on(node, EMBEDDED) else {}


def _defaults(node: Schema) -> dict[str, Any]:
    return {
        name: child["default"]
        for name, child in fields_of(node).items()
        if isinstance(child, dict) and child.get("default") is not None
    }


def _is_dropped_null(value: Any, node: Schema) -> bool:
    return value is None and not is_on(node, "nullable") and node.get("default") is None


def _violations(value: Any, node: Schema, keys: Keys) -> Iterator[Violation]:
    if complaint := type_complaint(value, node):
        yield Violation(keys, "type", complaint, value, node)
        return
    for keyword in node:
        if keyword in _NOT_CONSTRAINTS:
            continue
        complaint = keyword_complaint(value, node, keyword) or _junctor(value, node, keyword)
        if complaint:
            yield Violation(keys, keyword, complaint, value, node)
    if value is not None:
        for member in as_list(node.get("allOf")):
            yield from _violations(value, as_mapping(member), keys)
    if isinstance(value, dict):
        if "required" in node or EMBEDDED in node:
            yield from _missing_fields(value, node, keys)
        yield from _field_violations(value, node, keys)
    elif isinstance(value, list):
        yield from _repeated_items(value, node, keys)
        for index, item in enumerate(value):
            yield from _violations(item, as_mapping(node.get("items")), (*keys, index))


def _junctor(value: Any, node: Schema, keyword: str) -> str:
    if value is None or keyword not in _COMPLAINTS_BY_FITS:
        return ""
    members = [node[keyword]] if keyword == "not" else as_list(node[keyword])
    fitting = sum(_fits(value, member) for member in members if isinstance(member, dict))
    return _COMPLAINTS_BY_FITS[keyword][min(fitting, 2)] if members else ""


def _fits(value: Any, node: Schema) -> bool:
    return next(_violations(value, node, ()), None) is None


def _missing_fields(value: dict[str, Any], node: Schema, keys: Keys) -> Iterator[Violation]:
    implied = ["apiVersion", "kind"] if is_on(node, EMBEDDED) else []
    for name in dict.fromkeys(map(str, as_list(node.get("required")) + implied)):
        if name not in value:
            yield Violation((*keys, name), "required", "is required", None, node)


def _field_violations(value: dict[str, Any], node: Schema, keys: Keys) -> Iterator[Violation]:
    implicit = _implicit_fields(node)
    for name, item in value.items():
        is_implicit = name in implicit
        child = field_schema(node, name)
        is_settled = item is None if is_implicit else _is_free_text(item, child)
        if is_settled:
            continue
        found = list(_violations(item, implicit[name], (*keys, name))) if is_implicit else []
        if found or child is not None:
            yield from found or _violations(item, child or {}, (*keys, name))
        elif node.get("additionalProperties") is False:
            yield Violation((*keys, name), UNKNOWN, "is a forbidden field", item, node)


def _is_free_text(value: Any, node: Schema | None) -> bool:
    """Most values are texts under a node that takes any, and need no closer look."""
    if type(value) is not str or node is None:
        return False
    return node.get("type") == "string" and node.keys() <= _NOT_CONSTRAINTS


def _repeated_items(items: list[Any], node: Schema, keys: Keys) -> Iterator[Violation]:
    if node.get(LIST_TYPE) not in ("set", "map"):
        return
    names = list(map(str, as_list(node.get(LIST_KEYS))))
    what = f"the {listed(names)} of an earlier item" if names else "an earlier item"
    seen = set()
    for index, item in enumerate(items):
        identity = canonical([dig(item, name) for name in names] if names else item)
        if identity in seen:
            yield Violation((*keys, index), LIST_TYPE, f"repeats {what}", item, node)
        seen.add(identity)
