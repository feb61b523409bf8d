"""The one table of markers: where each goes, what it takes, and what it writes."""

from functools import lru_cache
from typing import Any, NamedTuple

from crddoc.controllergen.arguments import Signature, parse_arguments
from crddoc.controllergen.release import NEWEST, Behaviour, Release, Since
from crddoc.readers.go.comments import Doc

FIELD, TYPE, BOTH, PACKAGE = "F", "T", "FT", "P"
VALIDATION = "kubebuilder:validation:"
ITEMS = VALIDATION + "items:"
RULES = "x-kubernetes-validations"
INT_OR_STRING = "x-kubernetes-int-or-string"
PRESERVE_UNKNOWN = "x-kubernetes-preserve-unknown-fields"
LIST_TYPE = "x-kubernetes-list-type"
LIST_MAP_KEYS = "x-kubernetes-list-map-keys"
MAP_TYPE = "x-kubernetes-map-type"

_ALWAYS = Since(0)


class Spec(NamedTuple):
    on: str
    takes: Signature
    keyword: str = ""  # in the schema node; for a marker on the kind, in the CRD
    needs: tuple[str, ...] = ()  # the types it can be applied to; empty for any
    since: Behaviour = _ALWAYS
    on_types_since: Behaviour = _ALWAYS
    order: int = 0  # lower ones are applied first
    shapes_crd: bool = False

    def is_read(self, target: str, release: Release) -> bool:
        if target == TYPE and not self.on_types_since(release):
            return False
        return target in self.on and self.since(release)


def _lower_first(name: str) -> str:
    return name[0].lower() + name[1:]


_BOUNDS = {
    ("number", ("integer", "number")): "Maximum Minimum MultipleOf",
    ("bool", ("integer", "number")): "ExclusiveMaximum ExclusiveMinimum",
    ("int", ("string",)): "MaxLength MinLength",
    ("string", ("string",)): "Pattern",
    ("int", ("array",)): "MaxItems MinItems",
    ("bool", ("array",)): "UniqueItems",
    ("int", ("object",)): "MaxProperties MinProperties",
}
_RULE_ARGUMENTS = {"rule": "string", "optionalOldSelf?": "bool"} | {
    f"{name}?": "string" for name in ("message", "messageExpression", "reason", "fieldPath")
}
_VALIDATIONS = {
    name: Spec(BOTH, takes, _lower_first(name), needs)
    for (takes, needs), names in _BOUNDS.items()
    for name in names.split()
} | {
    "Enum": Spec(BOTH, "values", "enum"),
    "Format": Spec(BOTH, "string", "format"),
    "Type": Spec(BOTH, "string", "type", order=-1),
    "XIntOrString": Spec(BOTH, "flag", INT_OR_STRING, order=-1),
    "XPreserveUnknownFields": Spec(BOTH, "flag", PRESERVE_UNKNOWN),
    "XEmbeddedResource": Spec(BOTH, "flag", "x-kubernetes-embedded-resource"),
    "XValidation": Spec(BOTH, _RULE_ARGUMENTS, RULES, since=Release.knows_cel_rules),
}
_LIST_TYPE = Spec(
    BOTH, "string", LIST_TYPE, ("array",), on_types_since=Release.knows_topology_on_types, order=-1
)
_LIST_MAP_KEY = Spec(
    BOTH, "string", LIST_MAP_KEYS, ("array",), on_types_since=Release.knows_topology_on_types
)
_K8S_BOUNDS = {
    f"k8s:{_lower_first(name)}": _VALIDATIONS[name]._replace(
        on=FIELD, since=Release.knows_k8s_bounds
    )
    for name in ("MaxItems", "Minimum", "Maximum")
}
_PRESENCE = Spec(FIELD, "flag", "required")


def _on_kind(takes: Signature, keyword: str, since: Behaviour = _ALWAYS) -> Spec:
    return Spec(TYPE, takes, keyword, since=since, shapes_crd=True)


def _strings(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "string")


MARKERS: dict[str, Spec] = {
    **{VALIDATION + name: spec for name, spec in _VALIDATIONS.items()},
    **{
        ITEMS + name: spec._replace(since=Release.knows_items_markers)
        for name, spec in _VALIDATIONS.items()
    },
    VALIDATION + "EmbeddedResource": _VALIDATIONS["XEmbeddedResource"]._replace(on=FIELD),
    VALIDATION + "AtMostOneOf": Spec(TYPE, "strings", RULES, since=Release.knows_one_of, order=1),
    VALIDATION + "ExactlyOneOf": Spec(TYPE, "strings", RULES, since=Release.knows_one_of, order=2),
    VALIDATION + "AtLeastOneOf": Spec(
        TYPE, "strings", RULES, since=Release.knows_at_least_one_of, order=3
    ),
    VALIDATION + "Schemaless": Spec(FIELD, "flag"),
    VALIDATION + "Optional": _PRESENCE._replace(on=FIELD + PACKAGE),
    VALIDATION + "Required": _PRESENCE._replace(on=FIELD + PACKAGE),
    "optional": _PRESENCE,
    "required": _PRESENCE._replace(since=Release.knows_kubernetes_markers),
    "k8s:optional": _PRESENCE._replace(since=Release.knows_k8s_presence),
    "k8s:required": _PRESENCE._replace(since=Release.knows_k8s_presence, order=1),
    "nullable": Spec(FIELD, "flag", "nullable"),
    "default": Spec(FIELD, "json", "default", since=Release.knows_kubernetes_markers, order=-1),
    "kubebuilder:default": Spec(FIELD, "any", "default"),
    "kubebuilder:example": Spec(FIELD, "any", "example", since=Release.knows_examples),
    "kubebuilder:title": Spec(
        BOTH,
        "any",
        "title",
        since=Release.knows_titles,
        on_types_since=Release.knows_titles_on_types,
    ),
    "kubebuilder:externalDocs": Spec(
        BOTH, _strings("url", "description?"), "externalDocs", since=Release.knows_external_docs
    ),
    "kubebuilder:pruning:PreserveUnknownFields": _VALIDATIONS["XPreserveUnknownFields"],
    "listType": _LIST_TYPE,
    "listMapKey": _LIST_MAP_KEY,
    "k8s:listType": _LIST_TYPE._replace(since=Release.knows_k8s_list_markers),
    "k8s:listMapKey": _LIST_MAP_KEY._replace(since=Release.knows_k8s_list_markers),
    "mapType": Spec(
        BOTH, "string", MAP_TYPE, ("object",), on_types_since=Release.knows_topology_on_types
    ),
    "structType": Spec(
        BOTH, "string", MAP_TYPE, ("object", ""), on_types_since=Release.knows_topology_on_types
    ),
    "k8s:enum": Spec(BOTH, "flag", "enum", since=Release.knows_k8s_enum),
    "k8s:immutable": Spec(FIELD, "flag", RULES, since=Release.knows_k8s_immutable),
    **_K8S_BOUNDS,
    "kubebuilder:resource": _on_kind(
        _strings("path?", "singular?", "scope?")
        | {"shortName?": "strings", "categories?": "strings"},
        "names",
    ),
    "kubebuilder:printcolumn": _on_kind(
        _strings("name", "type", "JSONPath", "description?", "format?") | {"priority?": "int"},
        "additionalPrinterColumns",
    ),
    "kubebuilder:subresource:status": _on_kind("flag", "subresources"),
    "kubebuilder:subresource:scale": _on_kind(
        _strings("specpath", "statuspath", "selectorpath?"), "subresources"
    ),
    "kubebuilder:storageversion": _on_kind("flag", "storage"),
    "kubebuilder:unservedversion": _on_kind("flag", "served"),
    "kubebuilder:deprecatedversion": _on_kind(_strings("warning?"), "deprecated"),
    "kubebuilder:skipversion": _on_kind("flag", "versions"),
    "kubebuilder:selectablefield": _on_kind(
        _strings("JSONPath"), "selectableFields", Release.knows_selectable_fields
    ),
    "kubebuilder:metadata": _on_kind(
        {"annotations?": "strings", "labels?": "strings"}, "metadata", Release.knows_crd_metadata
    ),
    "groupName": Spec(PACKAGE, "string"),
    "versionName": Spec(PACKAGE, "string"),
    "kubebuilder:skip": Spec(PACKAGE, "flag"),
}


class Marker(NamedTuple):
    name: str
    spec: Spec
    value: Any
    error: str  # why no release can read the value
    text: str
    offset: int = 0  # its line, counted from the declaration's
    refusal: str = ""  # why the release in question cannot


@lru_cache(maxsize=8192)
def parse_marker(text: str, release: Release = NEWEST) -> Marker | None:
    """The marker that a comment holds after its `+`, if some release of the generator knows it."""
    name, arguments = _split(text)
    if name not in MARKERS:
        return None
    spec = MARKERS[name]
    try:
        return Marker(name, spec, parse_arguments(arguments, spec.takes, release), "", text)
    except ValueError as error:
        if release != NEWEST and (newest := parse_marker(text)):
            return newest._replace(refusal=newest.error or str(error))
        return Marker(name, spec, None, str(error), text, refusal=str(error))


def _split(text: str) -> tuple[str, str]:
    """The name and the arguments in `name`, `name=value` or `name:first=value,second=value`."""
    name, equals, arguments = text.partition("=")
    if equals and name not in MARKERS:
        name, _, first = name.rpartition(":")
        if name in MARKERS and not isinstance(MARKERS[name].takes, str):
            arguments = f"{first}={arguments}"
    if name in _K8S_BOUNDS:
        arguments = arguments.partition("#")[0]  # these may end in a comment
    return name, arguments


def markers_of(doc: Doc, target: str, release: Release) -> list[Marker]:
    """The markers that a release reads on a field or a type, in the order written."""
    return [
        marker._replace(offset=offset)
        for text, offset in doc.markers
        if (marker := parse_marker(text, release)) and marker.spec.is_read(target, release)
    ]
