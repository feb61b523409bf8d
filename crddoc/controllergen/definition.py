"""The CRD around the schemas: names, metadata and versions, as the kind's markers set them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from crddoc.controllergen.channels import STANDARD
from crddoc.controllergen.kinds import crd_markers, entry_of
from crddoc.controllergen.markers import Marker
from crddoc.controllergen.nodes import Node, Origin
from crddoc.controllergen.options import Options
from crddoc.controllergen.plurals import plural_of
from crddoc.controllergen.remarks import Remarks
from crddoc.readers.crd.model import GENERATOR_ANNOTATION, Body
from crddoc.readers.go.packages import Declared
from crddoc.readers.yaml import Keys

_EMPTY_STATUS = {
    "acceptedNames": {"kind": "", "plural": ""},
    "conditions": [],
    "storedVersions": [],
}
_SCALE_KEYS = {
    "specpath": "specReplicasPath",
    "statuspath": "statusReplicasPath",
    "selectorpath": "labelSelectorPath",
}
# Where the markers write that do not keep to one version.
_CRD_WIDE_KEYS: dict[str, list[Keys]] = {
    "names": [("spec", "names"), ("spec", "scope"), ("metadata", "name")],
    "metadata": [("metadata", "annotations"), ("metadata", "labels")],
}


def definition(kinds: Sequence[Declared], versions: list[Body], options: Options) -> Body:
    """The whole CRD. Where the markers of two kinds disagree, those of the later one count."""
    markers = [marker for kind in kinds for marker in _readable_markers(kind, options)]
    group = kinds[0].package.group
    names = _names(kinds[0].decl.name, markers, options)
    spec: Body = {"group": group, "versions": versions} | names
    if options.preserve_unknown_fields is not None:
        spec["preserveUnknownFields"] = options.preserve_unknown_fields
    body = {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": _metadata(markers, options) | {"name": f"{spec['names']['plural']}.{group}"},
        "spec": spec,
    }
    return body | {"status": _EMPTY_STATUS} if options.release.writes_empty_status else body


def _readable_markers(kind: Declared, options: Options) -> list[Marker]:
    return [marker for marker in crd_markers(kind, options.release) if not marker.error]


def _names(kind: str, markers: Sequence[Marker], options: Options) -> Body:
    """`names` and `scope`. A later marker resets all but the plural and the singular."""
    plural, singular = plural_of(kind, options.release), kind.lower()
    last: dict[str, Any] = {}
    for marker in markers:
        if marker.spec.keyword == "names":
            last = marker.value
            plural, singular = last.get("path") or plural, last.get("singular") or singular
    names = {"kind": kind, "listKind": kind + "List", "plural": plural, "singular": singular}
    lists = {"shortNames": last.get("shortName"), "categories": last.get("categories")}
    names |= {key: value for key, value in lists.items() if value}
    return {"names": names, "scope": last.get("scope") or "Namespaced"}


def _metadata(markers: Sequence[Marker], options: Options) -> Body:
    metadata: Body = {}
    for _, section, entry in _metadata_entries(markers):
        key, _, value = entry.partition("=")
        metadata.setdefault(section, {})[key] = value
    if not options.omit_tool_version:
        version = options.tool_version or str(options.release)
        metadata.setdefault("annotations", {})[GENERATOR_ANNOTATION] = version
    if options.release.writes_creation_timestamp:
        metadata["creationTimestamp"] = None
    return metadata


def _metadata_entries(markers: Sequence[Marker]) -> Iterator[tuple[Marker, str, str]]:
    """Each `key=value`, with its marker and whether it is among annotations or labels."""
    for marker in markers:
        if marker.spec.keyword == "metadata":
            for section, entries in marker.value.items():
                yield from ((marker, section, entry) for entry in entries)


def version_entry(kind: Declared, schema: Node, is_only: bool, options: Options) -> Body:
    entry: Body = {
        "name": kind.package.version,
        "schema": {"openAPIV3Schema": schema},
        "served": True,
        "storage": is_only,
    }
    for marker in _readable_markers(kind, options):
        _apply_to_version(entry, marker)
    if options.gates is not None:  # OpenShift's partial CRDs get it later, from an override
        entry.get("subresources", {}).pop("scale", None)
    return entry


def _apply_to_version(entry: Body, marker: Marker) -> None:
    match marker.name.removeprefix("kubebuilder:"):
        case "storageversion":
            entry["storage"] = True
        case "unservedversion":
            entry["served"] = False
        case "deprecatedversion":
            entry["deprecated"] = True
            entry.pop("deprecationWarning", None)
            if "warning" in marker.value:
                entry["deprecationWarning"] = marker.value["warning"]
        case "subresource:status":
            entry.setdefault("subresources", {})["status"] = {}
        case "subresource:scale":
            scale = {_SCALE_KEYS[key]: value for key, value in marker.value.items()}
            entry.setdefault("subresources", {})["scale"] = scale
        case "printcolumn":
            entry.setdefault("additionalPrinterColumns", []).append(entry_of(marker))
            entry.setdefault("subresources", {})  # the generator leaves this behind
        case "selectablefield":
            entry.setdefault("selectableFields", []).append(entry_of(marker))


def reject_faults(
    kinds: Sequence[Declared], versions: list[Body], options: Options, remarks: Remarks
) -> None:
    """Note what the generator refuses in a CRD as a whole."""
    newest = Origin(kinds[-1], kinds[-1].decl)
    if not any(version["storage"] for version in versions):
        remedy = "Mark one of them with +kubebuilder:storageversion."
        remarks.reject_versions(
            newest, "has several versions, and none is the storage version", remedy
        )
    if not any(version["served"] for version in versions):
        remedy = "Take +kubebuilder:unservedversion off one of them."
        remarks.reject_versions(newest, "has no version that is served", remedy)
    for kind in kinds:
        for marker, _, entry in _metadata_entries(_readable_markers(kind, options)):
            if "=" not in entry:
                message = f"has +{marker.name} with {entry!r}, which must read key=value"
                remarks.reject(Origin(kind, kind.decl), message, marker=marker.text)


def unsettled_places(versions: Mapping[str, Declared], options: Options) -> dict[Keys, str]:
    """The places outside the schemas that the Go does not settle, each with the reason."""
    places: dict[Keys, str] = {}
    for index, (name, kind) in enumerate(versions.items()):
        entry = ("spec", "versions", index)
        if options.channel == STANDARD and "alpha" in name:
            places[(*entry, "served")] = "Gateway API's generator may stop serving an alpha version"
        for marker in crd_markers(kind, options.release):
            if marker.error:
                keyword = marker.spec.keyword
                written = _CRD_WIDE_KEYS.get(keyword, [(*entry, keyword)])
                places |= dict.fromkeys(written, marker.doubt)
    return places
