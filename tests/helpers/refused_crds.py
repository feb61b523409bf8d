"""CRDs that the API server refuses, one for each reason. The oracle asks a real one."""

import copy

from crddoc.schema.keywords import (
    EMBEDDED,
    INT_OR_STRING,
    LIST_KEYS,
    LIST_TYPE,
    PRESERVE_UNKNOWN,
    RULES,
    list_of,
    record,
)
from helpers.diff_crds import make_crd

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
SELECTABLE = {"selectableFields": [{"jsonPath": ".spec.x"}]}


def with_field(field, **entry):
    """A CRD with a schema for `.spec.x`, and more keys in its version."""
    crd = make_crd(record(x=field))
    crd["spec"]["versions"][0] |= copy.deepcopy(entry)
    return crd


def with_root(**fields):
    root = record(spec=record(x=STRING), **fields)
    return with_field(STRING, schema={"openAPIV3Schema": root})


def with_version(crd, field, **entry):
    second = {"name": "v2", "storage": False} | entry
    crd["spec"]["versions"] += with_field(field, **second)["spec"]["versions"]
    return crd


def in_group(group):
    crd = with_field(STRING)
    crd["spec"]["group"] = group
    return crd | {"metadata": {"name": f"widgets.{group}"}}


def column(path=".spec.x", kind="string"):
    return {"additionalPrinterColumns": [{"name": "X", "type": kind, "jsonPath": path}]}


def rule(text, **keys):
    return {RULES: [{"rule": text, **keys}]}


REFUSED = {
    "described metadata": with_root(metadata={"type": "object", "description": "Metadata."}),
    "description in anyOf": with_field(STRING | {"anyOf": [{"description": "One."}]}),
    "description of a number": with_field(STRING | {"description": 1}),
    "default outside the enum": with_field(STRING | {"enum": ["a"], "default": "b"}),
    "default outside the bounds": with_field(INTEGER | {"minimum": 1, "default": 0}),
    "default of another type": with_field(INTEGER | {"default": "1"}),
    "default with an unknown field": with_field(record(a=STRING) | {"default": {"b": "c"}}),
    "default with no required field": with_field(record("a", a=STRING) | {"default": {}}),
    "default against a stated type": with_field(STRING | {INT_OR_STRING: True, "default": 1}),
    "default that is no kind": with_field(
        record(kind=STRING | {"default": "1"}) | {EMBEDDED: True}
    ),
    "no type": with_field({"description": "Anything."}),
    "no items": with_field({"type": "array"}),
    "uniqueItems": with_field(list_of(STRING) | {"uniqueItems": True}),
    "not preserving": with_field(record() | {PRESERVE_UNKNOWN: False}),
    "optional key": with_field(list_of(record(a=STRING)) | {LIST_TYPE: "map", LIST_KEYS: ["a"]}),
    "set of objects": with_field(list_of(record(a=STRING)) | {LIST_TYPE: "set"}),
    "lookahead": with_field(STRING | {"pattern": "^(?!a)"}),
    "backreference": with_field(STRING | {"pattern": r"(a)\1"}),
    "string before integer": with_field({INT_OR_STRING: True, "anyOf": [STRING, INTEGER]}),
    "column of type bool": with_field(STRING, **column(kind="bool")),
    "absent selectable field": with_field(STRING, selectableFields=[{"jsonPath": ".spec.y"}]),
    "selectable in one twin": with_version(with_field(STRING), STRING, **SELECTABLE),
    "absent fieldPath": with_field(record(a=STRING) | rule("true", fieldPath=".b")),
    "rule on an absent field": with_field(record(a=STRING) | rule("has(self.b)")),
    "oldSelf in an atomic list": with_field(list_of(INTEGER | rule("self == oldSelf"))),
    "warning alone": with_field(STRING, deprecationWarning="Going."),
    "two storage versions": with_version(with_field(STRING), STRING, storage=True),
    "unapproved group": in_group("example.k8s.io"),
}
