"""Which types are kinds, and what their markers say about the CRD around the schema."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from crddoc.controllergen.known import OBJECT_META, TYPE_META
from crddoc.controllergen.markers import TYPE, Marker, markers_of
from crddoc.controllergen.release import NEWEST, Release
from crddoc.readers.go.comments import Doc
from crddoc.readers.go.declarations import json_tag
from crddoc.readers.go.packages import Declared, Package
from crddoc.readers.go.types import imported_name, underlying
from crddoc.readers.go.walk import types_of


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


def crd_markers(declared: Declared, release: Release = NEWEST) -> tuple[Marker, ...]:
    return _crd_markers(declared.decl.doc, release)


@lru_cache(maxsize=256)
def _crd_markers(doc: Doc, release: Release) -> tuple[Marker, ...]:
    return tuple(marker for marker in markers_of(doc, TYPE, release) if marker.spec.shapes_crd)


def is_skipped(declared: Declared) -> bool:
    names = [marker.name for marker in crd_markers(declared)]
    return "kubebuilder:skipversion" in names or declared.package.is_skipped


def entry_of(marker: Marker) -> dict[str, Any]:
    """The item that a column or selectable-field marker adds to its list."""
    return {
        name.replace("JSON", "json"): value
        for name, value in marker.value.items()
        if value or name in marker.spec.takes  # an optional argument is left out when it is empty
    }
