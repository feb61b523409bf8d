"""The keywords that Kubernetes adds to OpenAPI, and the fields that it gives every resource."""

from typing import Any

from crddoc.readers.yaml import as_mapping
from crddoc.schema.walk import Schema

PRESERVE_UNKNOWN = "x-kubernetes-preserve-unknown-fields"
INT_OR_STRING = "x-kubernetes-int-or-string"
EMBEDDED = "x-kubernetes-embedded-resource"
LIST_TYPE = "x-kubernetes-list-type"
LIST_KEYS = "x-kubernetes-list-map-keys"
MAP_TYPE = "x-kubernetes-map-type"
RULES = "x-kubernetes-validations"
JUNCTORS = ("allOf", "anyOf", "oneOf", "not")  # they combine schemas

_STRING, _INTEGER, _BOOLEAN = {"type": "string"}, {"type": "integer"}, {"type": "boolean"}
_STRING_MAP = {"type": "object", "additionalProperties": _STRING}


def record(required: str = "", /, **fields: Schema) -> Schema:
    """The schema of an object. `required` has names with spaces between them."""
    schema: Schema = {"type": "object", "properties": fields}
    return schema | {"required": required.split()} if required else schema


def list_of(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def strings(names: str) -> dict[str, Schema]:
    return dict.fromkeys(names.split(), _STRING)


OWNER_REFERENCE = record(
    "apiVersion kind name uid",
    **strings("apiVersion kind name uid"),
    blockOwnerDeletion=_BOOLEAN,
    controller=_BOOLEAN,
)
MANAGED_FIELDS = record(
    **strings("apiVersion fieldsType manager operation subresource time"),
    fieldsV1={"type": "object", PRESERVE_UNKNOWN: True},
)
OBJECT_META = record(
    **strings("creationTimestamp deletionTimestamp generateName name namespace"),
    **strings("resourceVersion selfLink uid"),
    annotations=_STRING_MAP,
    deletionGracePeriodSeconds=_INTEGER,
    finalizers=list_of(_STRING),
    generation=_INTEGER,
    labels=_STRING_MAP,
    managedFields=list_of(MANAGED_FIELDS),
    ownerReferences=list_of(OWNER_REFERENCE),
)
# The root and each embedded resource have these, whatever their schemas say.
IMPLICIT_FIELDS: dict[str, Schema] = {**strings("apiVersion kind"), "metadata": OBJECT_META}


def fields_of(node: Schema) -> dict[str, Any]:
    return as_mapping(node.get("properties"))


def field_schema(node: Schema, name: str) -> Schema | None:
    """What applies to one key of an object: its field's schema, or that of a map's values."""
    fields = node.get("properties")
    is_listed = isinstance(fields, dict) and name in fields
    schema = node["properties"][name] if is_listed else node.get("additionalProperties")
    return schema if isinstance(schema, dict) else None


def is_on(node: Schema, keyword: str) -> bool:
    return node.get(keyword) is True
