"""Kinds that have no CRD."""

from collections.abc import Collection, Sequence

from crddoc.controllergen.kinds import is_skipped, roots
from crddoc.errors import ReadError
from crddoc.readers.go.packages import Declared, Package
from crddoc.rules.crds.model import Site
from crddoc.rules.crds.settings import kind_site

_KIND_MARKERS = ("kubebuilder:object:root", "kubebuilder:resource")


def kinds_without_crd(
    packages: Sequence[Package], with_crd: Collection[str], is_stock: bool
) -> list[Site]:
    """The kinds of one group, other than those named, that are meant to be served.

    `is_stock`: controller-gen itself writes the group's CRDs, so a kind needs no marker.
    """
    found = []
    with_crd = {name.lower() for name in with_crd}
    for package in packages:
        try:
            lacking = [kind for kind in roots(package) if kind.decl.name.lower() not in with_crd]
        except ReadError:
            continue  # reported if a CRD depends on the file
        parts = _field_types(package) if lacking and is_stock else set()
        found += [
            kind_site(kind)
            for kind in lacking
            if not is_skipped(kind)
            and (_is_marked(kind) or (is_stock and kind.decl.name not in parts))
        ]
    return found


def _is_marked(kind: Declared) -> bool:
    markers = kind.decl.doc.markers
    return any(text.startswith(_KIND_MARKERS) and "=false" not in text for text, _ in markers)


def _field_types(package: Package) -> set[str]:
    """A struct that embeds both metas may be just a part of another kind."""
    return {
        expr.name
        for file in map(package.file, package.type_paths)
        for decl in file.types.values()
        for field in decl.type.fields
        for expr in (field.type, field.type.element)
        if expr and decl.name != expr.name + "List"
    }
