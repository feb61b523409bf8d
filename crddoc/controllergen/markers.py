"""The one table of markers: where each goes, what it takes, and what it writes."""

from functools import lru_cache
from typing import Any, NamedTuple

from crddoc.controllergen.arguments import Signature, parse_arguments
from crddoc.controllergen.release import ALWAYS, NEWEST, Behaviour, Release
from crddoc.phrasing import lower_first
from crddoc.readers.go.comments import Doc
from crddoc.schema.keywords import (
    EMBEDDED,
    INT_OR_STRING,
    LIST_KEYS,
    LIST_TYPE,
    MAP_TYPE,
    PRESERVE_UNKNOWN,
    RULES,
)

# Where a marker may stand. Several are joined as letters, such as FIELD + PACKAGE.
FIELD, TYPE, BOTH, PACKAGE = "F", "T", "FT", "P"
VALIDATION = "kubebuilder:validation:"
ITEMS = VALIDATION + "items:"
LONGEST_QUOTED = 80  # characters of a marker in a message


class Spec(NamedTuple):
    """What the generator knows about the markers of one name."""

    on: str
    takes: Signature
    keyword: str = ""  # in the schema node; for a marker on the kind, in the CRD
    needs: tuple[str, ...] = ()  # the types it can be applied to; empty for any
    since: Behaviour = ALWAYS
    on_types_since: Behaviour = ALWAYS
    order: int = 0  # lower ones are applied first
    shapes_crd: bool = False

    @property
    def shapes_node(self) -> bool:
        """Whether it writes to the schema of its own field or type."""
        return self.keyword not in ("", "required") and not self.shapes_crd

    def is_read(self, target: str, release: Release) -> bool:
        if target == TYPE and not self.on_types_since(release):
            return False
        return target in self.on and self.since(release)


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
    name: Spec(BOTH, takes, lower_first(name), needs)
    for (takes, needs), names in _BOUNDS.items()
    for name in names.split()
} | {
    "Enum": Spec(BOTH, "values", "enum"),
    "Format": Spec(BOTH, "string", "format"),
    "Type": Spec(BOTH, "string", "type", order=-1),
    "XIntOrString": Spec(BOTH, "flag", INT_OR_STRING, order=-1),
    "XPreserveUnknownFields": Spec(BOTH, "flag", PRESERVE_UNKNOWN),
    "XEmbeddedResource": Spec(BOTH, "flag", EMBEDDED),
    "XValidation": Spec(BOTH, _RULE_ARGUMENTS, RULES, since=Release.knows_cel_rules),
}
_LIST_TYPE = Spec(
    BOTH, "string", LIST_TYPE, ("array",), on_types_since=Release.knows_topology_on_types, order=-1
)
_LIST_MAP_KEY = Spec(
    BOTH, "string", LIST_KEYS, ("array",), on_types_since=Release.knows_topology_on_types
)
_K8S_BOUNDS = {
    f"k8s:{lower_first(name)}": _VALIDATIONS[name]._replace(
        on=FIELD, since=Release.knows_k8s_bounds
    )
    for name in ("MaxItems", "Minimum", "Maximum")
}
_PRESENCE = Spec(FIELD, "flag", "required")


def _on_kind(takes: Signature, keyword: str, since: Behaviour = ALWAYS) -> Spec:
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
    """One marker as it is written, with its parsed value."""

    name: str
    spec: Spec
    value: Any
    error: str  # why no release can read the value
    text: str
    offset: int = 0  # its line, counted from the declaration's
    refusal: str = ""  # why the release in question cannot

    @property
    def doubt(self) -> str:
        """For one with an `error`: why its keyword cannot be checked."""
        return f"cannot read the marker +{self.text[:LONGEST_QUOTED]}: {self.error}"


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
