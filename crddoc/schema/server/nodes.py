"""Why the API server refuses a schema, node by node."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from crddoc.phrasing import quote
from crddoc.readers.yaml import Keys, as_list, as_mapping, key_path
from crddoc.schema.compare import same_value
from crddoc.schema.keywords import (
    EMBEDDED,
    IMPLICIT_FIELDS,
    INT_OR_STRING,
    JUNCTORS,
    LIST_KEYS,
    LIST_TYPE,
    MAP_TYPE,
    PRESERVE_UNKNOWN,
    RULES,
    fields_of,
    is_on,
)
from crddoc.schema.server.junctors import junctor_refusals
from crddoc.schema.server.refusal import Refusal
from crddoc.schema.server.rules import rule_refusals
from crddoc.schema.server.spelling import keyword_refusal
from crddoc.schema.server.stored import is_omitted
from crddoc.schema.values import default_violations
from crddoc.schema.walk import Schema, subschemas

_SCALARS = ("string", "integer", "number", "boolean")
_TYPE_META_FORMS = {
    "apiVersion": "[^/]+|[^/]*/[^/]*",
    "kind": "[A-Za-z]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?",
}
_HARMLESS = frozenset(("type", "description", "format"))


class Surroundings(NamedTuple):
    """What the nodes above a node mean for it."""

    is_root: bool = False
    in_root_field: bool = False  # within the root's apiVersion, kind or metadata
    in_implicit_field: bool = False  # within those of the root or of an embedded resource
    in_map: bool = False
    in_unkeyed_list: bool = False


class SchemaInspector:
    """Finds the refusals in schemas. A subtree that they share is looked at once."""

    def __init__(self) -> None:
        # Each entry holds its node, so that no other value can take the id of one of its own.
        self._known: dict[tuple[object, ...], tuple[Schema, list[Refusal]]] = {}

    def refusals(self, node: Schema, around: Surroundings) -> list[Refusal]:
        """With keys that count from the node."""
        # The uses of a Go type share all their values but the description, where any text will do.
        values = node | {"description": type(node.get("description"))}
        key = around, *values, *map(id, values.values())
        if (known := self._known.get(key)) is None:
            known = self._known[key] = node, self._inspect(node, around)
        return known[1]

    def _inspect(self, node: Schema, around: Surroundings) -> list[Refusal]:
        found = _own_refusals(node, around)
        for step, child in subschemas(node):
            if not _is_plain_scalar(child):
                below = self.refusals(child, _descend(around, node, step))
                found += [refusal.below(*step) for refusal in below]
        return found


def new_refusals(
    old: Schema, new: Schema, around: Surroundings, inspector: SchemaInspector
) -> list[Refusal]:
    """At least those of `new` that `old` lacks. A part that has stayed as it was is passed over."""
    found = _own_refusals(new, around)
    earlier = dict(subschemas(old))
    for step, child in subschemas(new):
        inside = _descend(around, new, step)
        if step not in earlier or inside != _descend(around, old, step):
            below = inspector.refusals(child, inside)
        elif same_value(earlier[step], child):
            continue
        else:
            below = new_refusals(earlier[step], child, inside, inspector)
        found += [refusal.below(*step) for refusal in below]
    return found


def _is_plain_scalar(node: Schema) -> bool:
    """Most nodes are, and need no closer look."""
    return (
        node.keys() <= _HARMLESS
        and node.get("type") in _SCALARS
        and type(node.get("description", "")) is type(node.get("format", "")) is str
    )


def _descend(around: Surroundings, parent: Schema, step: Keys) -> Surroundings:
    if around.is_root:
        is_implicit = step[-1] in IMPLICIT_FIELDS
        return Surroundings(in_root_field=is_implicit, in_implicit_field=is_implicit)
    if step == ("additionalProperties",):
        return around._replace(in_map=True)
    if step == ("items",) and parent.get(LIST_TYPE) != "map":
        return around._replace(in_unkeyed_list=True)
    if step[-1] in IMPLICIT_FIELDS and is_on(parent, EMBEDDED):
        return around._replace(in_implicit_field=True)
    return around


def _own_refusals(node: Schema, around: Surroundings) -> list[Refusal]:
    found = []
    for keyword, value in node.items():
        if is_omitted(keyword, value):
            continue
        if refusal := keyword_refusal(keyword, value):
            found.append(refusal)
        elif keyword in _CHECKS:
            found += _CHECKS[keyword](node, around)
    found += _incomplete(node)
    if not node.keys().isdisjoint(JUNCTORS):
        found += junctor_refusals(node, around.is_root)
    if around.is_root or is_on(node, EMBEDDED):
        found += _resource(node, around)
    return found


def _incomplete(node: Schema) -> Iterator[Refusal]:
    may_be_untyped = is_on(node, INT_OR_STRING) or is_on(node, PRESERVE_UNKNOWN)
    if not (node.get("type") or may_be_untyped):
        yield Refusal(("type",), "it has no type, and does not preserve unknown fields")
    if node.get("type") == "array" and node.get("items") is None:
        yield Refusal(("items",), "it is a list with no schema for its items")


def _resource(node: Schema, around: Surroundings) -> Iterator[Refusal]:
    """The root, or an embedded resource."""
    what, blamed = ("the root", "type") if around.is_root else ("an embedded resource", EMBEDDED)
    if node.get("type") != "object" and (node.get("type") or is_on(node, EMBEDDED)):
        yield Refusal((blamed,), f"{what} must be of type object")
    if node.get("additionalProperties") is not None:
        yield Refusal(("additionalProperties",), f"{what} cannot be a map")
    for name, implicit in IMPLICIT_FIELDS.items():
        field = as_mapping(fields_of(node).get(name, implicit))
        if field.get("type") != implicit["type"]:
            message = f"the {name} of {what} must be of type {implicit['type']}"
            yield Refusal(("properties", name, "type"), message)
        elif not around.in_map and _is_malformed(name, field.get("default")):
            message = f"the default {quote(field['default'])} is no valid {name}"
            yield Refusal(("properties", name, "default"), message)
    if around.is_root:
        yield from _root(node)


def _is_malformed(name: str, default: object) -> bool:
    form = _TYPE_META_FORMS.get(name)
    return bool(form and isinstance(default, str) and not re.fullmatch(form, default))


def _root(node: Schema) -> Iterator[Refusal]:
    if is_on(node, "nullable"):
        yield Refusal(("nullable",), "the root cannot be nullable")
    metadata = as_mapping(fields_of(node).get("metadata"))
    only = "the root's metadata may only constrain name and generateName"
    for keyword, value in metadata.items():
        if keyword not in _ROOT_METADATA_KEYWORDS and not is_omitted(keyword, value):
            yield Refusal(("properties", "metadata", keyword), f"{only}, and has {keyword}")
    for name in sorted(fields_of(metadata).keys() - {"name", "generateName"}):
        yield Refusal(("properties", "metadata", "properties", name), only)


# `default` is refused there for another reason; the server overlooks the last two.
_ROOT_METADATA_KEYWORDS = ("type", "properties", "default", "example", "externalDocs")


def _embedded(node: Schema, around: Surroundings) -> Iterator[Refusal]:
    if around.in_implicit_field:
        yield Refusal((EMBEDDED,), "a resource cannot be embedded in another's metadata")
    if not (fields_of(node) or is_on(node, PRESERVE_UNKNOWN)):
        yield Refusal((EMBEDDED,), "an embedded resource must have fields or preserve unknown ones")


def _int_or_string(node: Schema, around: Surroundings) -> Iterator[Refusal]:
    for other in (PRESERVE_UNKNOWN, EMBEDDED):
        if is_on(node, other):
            yield Refusal((other,), f"{other} does not go with {INT_OR_STRING}")


def _map_values(node: Schema, around: Surroundings) -> Iterator[Refusal]:
    if fields_of(node) and not is_on(node, "additionalProperties"):
        yield Refusal(("additionalProperties",), "it has both properties and additionalProperties")


def _default(node: Schema, around: Surroundings) -> Iterator[Refusal]:
    if around.in_root_field:
        yield Refusal(("default",), "the root's apiVersion, kind and metadata can have no default")
        return
    # The server does not look at the defaults below a map, so there they fail only when used.
    effect = "; every object that needs the default is rejected" if around.in_map else ""
    for violation in default_violations(_open_metadata(node, around)):
        subject = f"the default's {key_path(violation.keys)}" if violation.keys else "the default"
        yield Refusal(("default",), f"{subject} {violation.message}{effect}", around.in_map)


def _open_metadata(node: Schema, around: Surroundings) -> Schema:
    """Nothing is pruned from metadata by its schema."""
    return node | {PRESERVE_UNKNOWN: True} if around.in_implicit_field else node


def _map_type(node: Schema, around: Surroundings) -> Iterator[Refusal]:
    if node.get("type") != "object":
        yield Refusal((MAP_TYPE,), "it has a map type, but is not an object")


def _list_type(node: Schema, around: Surroundings) -> Iterator[Refusal]:
    kind, items = node[LIST_TYPE], as_mapping(node.get("items"))
    if node.get("type") != "array":
        yield Refusal((LIST_TYPE,), "it has a list type, but is not a list")
        return
    if kind != "atomic" and is_on(items, "nullable"):
        yield Refusal((LIST_TYPE,), f"the items of a list of type {kind} cannot be nullable")
    if kind == "set" and not _is_atomic(items):
        yield Refusal((LIST_TYPE,), "the items of a set must be scalars, or be atomic")
    if kind == "map" and items.get("type") != "object":
        yield Refusal((LIST_TYPE,), "the items of a list of type map must be objects")
    if kind == "map" and not node.get(LIST_KEYS):
        yield Refusal((LIST_TYPE,), "a list of type map needs a key")


def _is_atomic(node: Schema) -> bool:
    if node.get("type") == "object":
        return node.get(MAP_TYPE) == "atomic"
    return node.get(LIST_TYPE) in (None, "atomic")


def _list_keys(node: Schema, around: Surroundings) -> Iterator[Refusal]:
    names, items = node[LIST_KEYS], as_mapping(node.get("items"))
    if node.get(LIST_TYPE) != "map":
        yield Refusal((LIST_KEYS,), "it has list map keys, but its list type is not map")
    elif items.get("type") == "object":
        for index, name in enumerate(names):
            if fault := "is named twice" if name in names[:index] else _key_fault(name, items):
                yield Refusal((LIST_KEYS,), f"the list's key {quote(name)} {fault}")


def _key_fault(name: str, items: Schema) -> str:
    if name not in fields_of(items):
        return "is not a field of its items"
    field = as_mapping(fields_of(items)[name])
    if field.get("type") in ("array", "object"):
        return "is not a scalar"
    if name not in as_list(items.get("required")) and field.get("default") is None:
        return "is neither required nor has a default"
    return "cannot be nullable" if is_on(field, "nullable") else ""


def _rules(node: Schema, around: Surroundings) -> Iterator[Refusal]:
    return rule_refusals(node, around.is_root, around.in_unkeyed_list)


# What else is asked of a node that has a keyword with a well-formed value.
_CHECKS: dict[str, Callable[[Schema, Surroundings], Iterator[Refusal]]] = {
    "additionalProperties": _map_values,
    "default": _default,
    EMBEDDED: _embedded,
    INT_OR_STRING: _int_or_string,
    LIST_KEYS: _list_keys,
    LIST_TYPE: _list_type,
    MAP_TYPE: _map_type,
    RULES: _rules,
}
