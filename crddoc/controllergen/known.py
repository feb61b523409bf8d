"""Types whose schema the generator has built in, so that their source is never needed."""

from functools import cache

from crddoc.controllergen.nodes import NO_DOUBTS, Doubts, Node, make_node
from crddoc.controllergen.options import Options
from crddoc.readers.go.types import Unresolved
from crddoc.schema.keywords import INT_OR_STRING, PRESERVE_UNKNOWN
from crddoc.schema.walk import Schema

META = "k8s.io/apimachinery/pkg/apis/meta/v1"
OBJECT_META, TYPE_META = (META, "ObjectMeta"), (META, "TypeMeta")
_MACHINERY = "k8s.io/apimachinery/pkg/"
_EXTENSIONS = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/"
_RAW_EXTENSION = (_MACHINERY + "runtime", "RawExtension")
_PROTOCOL = ("k8s.io/api/core/v1", "Protocol")

_STRING, _OBJECT = {"type": "string"}, {"type": "object"}
_INT_OR_STRING = {"anyOf": [{"type": "integer"}, _STRING], INT_OR_STRING: True}
_DECIMAL = r"(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))"
_QUANTITY = rf"^(\+|-)?{_DECIMAL}(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?{_DECIMAL}))?$"

# Every one of these has a MarshalJSON method.
MARSHALERS: dict[tuple[str, str], Schema] = {
    (META, "Time"): _STRING | {"format": "date-time"},
    (META, "MicroTime"): _STRING | {"format": "date-time"},
    (META, "Duration"): _STRING,
    (META, "Fields"): _OBJECT | {"additionalProperties": True},
    (META + "/unstructured", "Unstructured"): _OBJECT,
    (_MACHINERY + "util/intstr", "IntOrString"): _INT_OR_STRING,
    (_MACHINERY + "api/resource", "Quantity"): _INT_OR_STRING | {"pattern": _QUANTITY},
    _RAW_EXTENSION: _OBJECT | {PRESERVE_UNKNOWN: True},
    (_EXTENSIONS + "v1", "JSON"): {PRESERVE_UNKNOWN: True},
    (_EXTENSIONS + "v1beta1", "JSON"): {PRESERVE_UNKNOWN: True},
}

BUILTINS: dict[str, Schema] = {
    "string": _STRING,
    "bool": {"type": "boolean"},
    **{name: {"type": "number"} for name in ("float32", "float64")},
    **{name: {"type": "integer"} for name in ("int", "int8", "int16", "byte", "uintptr")},
    **{name: {"type": "integer"} for name in ("uint", "uint8", "uint16")},
    **{name: {"type": "integer", "format": "int32"} for name in ("int32", "uint32", "rune")},
    **{name: {"type": "integer", "format": "int64"} for name in ("int64", "uint64")},
}


def known_node(name: tuple[str, str], options: Options) -> Node | None:
    if name in MARSHALERS:
        is_closed = (
            name == _RAW_EXTENSION and not options.release.raw_extension_keeps_unknown_fields
        )
        return make_node(_OBJECT if is_closed else MARSHALERS[name])
    if name == OBJECT_META and options.embedded_object_meta:
        return _embedded_object_meta()
    if name == OBJECT_META:
        return make_node(_OBJECT, doubts=Doubts(other_form=_embedded_object_meta))
    if name == _PROTOCOL and options.release.protocol_defaults_to_tcp:
        return make_node(_STRING | {"default": "TCP"})
    return None


@cache
def _embedded_object_meta() -> Node:
    """ObjectMeta under `generateEmbeddedObjectMeta=true`."""
    string = make_node(_STRING)
    strings = make_node(_OBJECT | {"additionalProperties": string})
    properties = {"name": string, "namespace": string, "annotations": strings, "labels": strings}
    properties["finalizers"] = make_node({"type": "array", "items": string})
    return make_node(_OBJECT | {"properties": properties})


def absent_type_meta(cause: Unresolved, options: Options) -> Node:
    """TypeMeta's fields never change, but their comments do."""
    doubts = Doubts(keywords={"description": cause.reason}, unresolved=(cause,))
    field = make_node(_STRING, doubts=doubts if options.max_desc_len else NO_DOUBTS)
    return make_node(_OBJECT | {"properties": {"apiVersion": field, "kind": field}})
