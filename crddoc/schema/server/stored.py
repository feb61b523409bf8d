"""A CRD as a cluster gives it back: with the server's defaults, and without empty values."""

from typing import Any

from crddoc.readers.yaml import as_mapping, dig
from crddoc.schema.keywords import EMBEDDED, INT_OR_STRING, LIST_KEYS, RULES

# To the server, these keys are absent when they hold false, 0, "" or nothing.
_OMITTED_IF_EMPTY = frozenset({
    "$schema", "additionalPrinterColumns", "allOf", "anyOf", "categories", "definitions",
    "deprecated", "description", "enum", "exclusiveMaximum", "exclusiveMinimum", "fieldPath",
    "format", "id", "listKind", "message", "messageExpression", "nullable", "oneOf", "pattern",
    "patternProperties", "preserveUnknownFields", "priority", "properties", "required",
    "selectableFields", "shortNames", "singular", "title", "type", "uniqueItems",
    EMBEDDED, INT_OR_STRING, LIST_KEYS, RULES,
})  # fmt: skip
_USERS_DATA = ("default", "enum", "example")
_WEBHOOK_SERVICE = ("conversion", "webhook", "clientConfig", "service")


def is_omitted(key: str, value: Any) -> bool:
    return value is None or (not value and key in _OMITTED_IF_EMPTY)


def is_from_cluster(crd: dict[str, Any]) -> bool:
    """Whether a CRD bears a mark that only a server puts there."""
    marks = [dig(crd, "metadata", key) for key in ("uid", "resourceVersion", "generation")]
    return any(marks) or bool(dig(crd, "status", "acceptedNames", "kind"))


def stored_spec(spec: Any) -> dict[str, Any]:
    stored: dict[str, Any] = without_omitted(as_mapping(spec))
    stored.setdefault("conversion", {"strategy": "None"})
    names = as_mapping(stored.get("names"))
    kind = str(names.get("kind"))
    names.setdefault("singular", kind.lower())
    names.setdefault("listKind", kind + "List")
    as_mapping(dig(stored, *_WEBHOOK_SERVICE)).setdefault("port", 443)
    return stored


def without_omitted(value: Any) -> Any:
    """A copy of a part of a CRD's `spec`."""
    if isinstance(value, list):
        return [without_omitted(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {key: _part(key, item) for key, item in value.items() if not is_omitted(key, item)}


def _part(key: str, value: Any) -> Any:
    if key == "properties" and isinstance(value, dict):  # its keys are names, not keywords
        return {name: without_omitted(node) for name, node in value.items()}
    return value if key in _USERS_DATA else without_omitted(value)
