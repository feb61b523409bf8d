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
        unmarked = {kind.decl.name for kind in kinds if not _is_marked(kind)}
        parts = unmarked & _held_without_a_list(package) if unmarked else set()
        for kind in kinds:
            name = kind.decl.name
            site = kind_site(kind)
            is_marked = name not in unmarked
            yield GoKind(package.group, name, package.directory, site, is_marked, name in parts)


def _is_marked(kind: Declared) -> bool:
    texts = (text for text, _ in kind.decl.doc.markers)
    return any(text.startswith(_KIND_MARKERS) and "=false" not in text for text in texts)


def _held_without_a_list(package: Package) -> set[str]:
    """The types that other types hold, and that no client could list."""
    types = {declared.decl.name: declared.decl.type for declared in types_of(package)}
    fields = (field for one in types.values() for field in one.fields)
    held = {(field.type.element or field.type).name for field in fields}
    return {name for name in held if f"{name}List" not in types}
