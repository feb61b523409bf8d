"""Lists the kinds that Go packages declare."""

from collections.abc import Iterator, Sequence

from crddoc.controllergen.kinds import is_skipped, roots
from crddoc.errors import ReadError
from crddoc.readers.go.packages import Declared, Package
from crddoc.readers.go.walk import types_of
from crddoc.rules.crds.model import GoKind
from crddoc.rules.crds.sites import kind_site

_KIND_MARKERS = ("kubebuilder:object:root", "kubebuilder:resource")


def kinds_declared_in(packages: Sequence[Package]) -> Iterator[GoKind]:
    for package in packages:
        try:
            kinds = [kind for kind in roots(package) if not is_skipped(kind)]
        except ReadError:
            continue  # reported if a CRD depends on the file
        parts = set() if all(map(_is_marked, kinds)) else _field_types(package)
        for kind in kinds:
            name = kind.decl.name
            site = kind_site(kind)
            yield GoKind(
                package.group, name, package.directory, site, _is_marked(kind), name in parts
            )


def _is_marked(kind: Declared) -> bool:
    texts = (text for text, _ in kind.decl.doc.markers)
    return any(text.startswith(_KIND_MARKERS) and "=false" not in text for text in texts)


def _field_types(package: Package) -> set[str]:
    """The types that other types hold, leaving out a kind in its own list."""
    names = set()
    for declared in types_of(package):
        for field in declared.decl.type.fields:
            held = (field.type.element or field.type).name
            if declared.decl.name != held + "List":
                names.add(held)
    return names
