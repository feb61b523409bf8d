"""Which types are kinds, and what their markers say about the CRD around the schema."""

from collections.abc import Iterator, Sequence
from typing import Any

from crddoc.controllergen.known import OBJECT_META, TYPE_META
from crddoc.controllergen.markers import TYPE, Marker, markers_of
from crddoc.controllergen.release import NEWEST, Release
from crddoc.controllergen.validation import without_empty
from crddoc.readers.go.declarations import json_tag
from crddoc.readers.go.packages import Declared, Package
from crddoc.readers.go.types import imported_name, underlying
from crddoc.readers.go.walk import types_of

_SCALE_KEYS = {
    "specpath": "specReplicasPath",
    "statuspath": "statusReplicasPath",
    "selectorpath": "labelSelectorPath",
}


def is_root(declared: Declared) -> bool:
    """Whether a struct embeds both metas, with JSON tags as an internal type would not have."""
    embedded = {
        imported_name(declared, field.type)
        for field in declared.decl.type.fields
        if not field.name and field.type.kind == "name" and json_tag(field.tag)
    }
    return embedded >= {TYPE_META, OBJECT_META}


def find_kind(package: Package, name: str) -> Declared | None:
    """A package's version of a kind, which may be defined from another package's."""
    declared = package.find(name, thorough=False)
    return declared if declared and is_root(underlying(declared)) else None


def roots(package: Package) -> Iterator[Declared]:
    return filter(is_root, types_of(package))


def crd_markers(declared: Declared, release: Release = NEWEST) -> list[Marker]:
    markers = markers_of(declared.decl.doc, TYPE, release)
    return [marker for marker in markers if marker.spec.shapes_crd]


def is_skipped(declared: Declared) -> bool:
    names = [marker.name for marker in crd_markers(declared)]
    return "kubebuilder:skipversion" in names or "kubebuilder:skip" in declared.package.markers


def entry_of(marker: Marker) -> dict[str, Any]:
    """The item that a column or selectable-field marker adds to its list."""
    return {
        name.replace("JSON", "json"): value
        for name, value in marker.value.items()
        if value or name in marker.spec.takes  # an optional argument is left out when it is empty
    }


def version_settings(markers: Sequence[Marker], is_only_version: bool) -> dict[str, Any]:
    """A version's entry in the CRD, without its name and schema."""
    settings: dict[str, Any] = {"served": True, "storage": is_only_version}
    for marker in markers:
        keyword = marker.spec.keyword
        if marker.error:
            continue
        if keyword in ("additionalPrinterColumns", "selectableFields"):
            settings.setdefault(keyword, []).append(entry_of(marker))
        elif marker.name.endswith(":scale"):
            scale = {_SCALE_KEYS[key]: value for key, value in marker.value.items()}
            settings.setdefault(keyword, {})["scale"] = scale
        elif marker.name.endswith(":status"):
            settings.setdefault(keyword, {})["status"] = {}
        elif keyword in ("served", "storage", "deprecated"):
            settings[keyword] = keyword != "served"
            if keyword == "deprecated" and "warning" in marker.value:
                settings["deprecationWarning"] = marker.value["warning"]
    return settings


def names_and_scope(kind: str, markers: Sequence[Marker]) -> dict[str, Any]:
    """`spec.names` with `scope` among them. `plural` is there only if a marker sets it."""
    names: dict[str, Any] = {"kind": kind, "listKind": kind + "List", "singular": kind.lower()}
    last: dict[str, Any] = {}
    for marker in markers:
        if marker.spec.keyword == "names" and not marker.error:
            last = marker.value  # a later marker resets all but these two
            names |= without_empty(
                {"plural": last.get("path", ""), "singular": last.get("singular", "")}
            )
    lists = {"shortNames": last.get("shortName"), "categories": last.get("categories")}
    names |= {key: value for key, value in lists.items() if value}
    return names | {"scope": last.get("scope") or "Namespaced"}


def metadata_of(markers: Sequence[Marker]) -> Iterator[tuple[Marker, str, str, str]]:
    """Each label and annotation that markers set: the marker, which of the two, key and value."""
    for marker in markers:
        if marker.spec.keyword == "metadata" and not marker.error:
            for section, entries in marker.value.items():
                for entry in entries:
                    key, _, value = entry.partition("=")
                    yield marker, section, key, value
