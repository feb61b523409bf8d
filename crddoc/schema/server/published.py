"""A schema as the API server publishes it, which is what `kubectl explain` reads."""

from crddoc.readers.yaml import as_list, dig
from crddoc.schema.keywords import (
    EMBEDDED,
    MANAGED_FIELDS,
    OBJECT_META,
    OWNER_REFERENCE,
    fields_of,
    is_on,
    list_of,
)
from crddoc.schema.walk import Schema, with_subschemas

TYPE_NAME = "$ref"  # only the server's own types have one
_SERVERS_TEXT = "<the API server supplies this text>"
_METADATA_TEXT = (
    "Standard object's metadata. More info: "
    "https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#metadata"
)


def _servers_type(name: str, schema: Schema, **fields: Schema) -> Schema:
    described = {"description": _SERVERS_TEXT}
    properties = {field: node | described for field, node in (fields_of(schema) | fields).items()}
    return schema | {TYPE_NAME: name, "properties": properties}


_ENTRY = _servers_type("ManagedFieldsEntry", MANAGED_FIELDS, fieldsV1={TYPE_NAME: "FieldsV1"})
_METADATA = _servers_type(
    "ObjectMeta",
    OBJECT_META,
    managedFields=list_of(_ENTRY),
    ownerReferences=list_of(_servers_type("OwnerReference", OWNER_REFERENCE)),
) | {"description": _METADATA_TEXT}


def published(root: Schema) -> Schema:
    """The server puts its own apiVersion, kind and metadata in each resource."""
    fields = {name: _root_field(root, name) for name in ("apiVersion", "kind")}
    return _with_fields(with_subschemas(root, _published), fields)


def _root_field(root: Schema, name: str) -> Schema:
    """controller-gen takes its text from the same comment as the server, which joins the lines."""
    text = str(dig(root, "properties", name, "description") or _SERVERS_TEXT)
    return {"type": "string", "description": text.replace("\n", " ")}


def _published(node: Schema) -> Schema:
    node = with_subschemas(node, _published)
    if not is_on(node, EMBEDDED):
        return node
    names = ["apiVersion", "kind"]
    fields = {name: {"type": "string", "description": _SERVERS_TEXT} for name in names}
    return _with_fields(node, fields) | {"required": as_list(node.get("required")) + names}


def _with_fields(resource: Schema, fields: dict[str, Schema]) -> Schema:
    return resource | {"properties": fields_of(resource) | fields | {"metadata": _METADATA}}
