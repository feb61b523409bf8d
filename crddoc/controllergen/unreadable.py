"""Markers that a release cannot read. One stops it even on a type that no kind uses."""

from collections.abc import Sequence
from contextlib import suppress

from crddoc.controllergen.markers import FIELD, TYPE, markers_of, parse_marker
from crddoc.controllergen.nodes import Origin
from crddoc.controllergen.release import Release
from crddoc.controllergen.remarks import Rejection, Remarks
from crddoc.errors import ReadError
from crddoc.files.tree import Tree
from crddoc.readers.go.declarations import Field
from crddoc.readers.go.packages import Declared, Package
from crddoc.readers.go.walk import declared_in, members
from crddoc.regexes import lazy_regex

_MAYBE_MARKER = lazy_regex(rb"\+([a-z].*)")


def unreadable_markers(packages: Sequence[Package], release: Release) -> tuple[Rejection, ...]:
    """A file is parsed only if a search of its bytes finds such a marker."""
    remarks = Remarks()
    files = [(package, path) for package in packages for path in package.type_paths]
    if files:
        packages[0].tree.warm(_known_markers, [path for _, path in files])
    for package, path in files:
        markers = (parse_marker(text, release) for text in package.tree.memo(_known_markers, path))
        if any(marker and marker.refusal for marker in markers):
            with suppress(ReadError):  # reported by whoever needs the file's types
                _reject_in(declared_in(package, path), release, remarks)
    return remarks.rejections()


def _reject_in(types: list[Declared], release: Release, remarks: Remarks) -> None:
    for declared in types:
        for member in members(declared.decl):
            markers = markers_of(member.doc, FIELD if type(member) is Field else TYPE, release)
            refused = [marker for marker in markers if marker.refusal]
            remarks.reject_unreadable(Origin(declared, member), refused)


def _known_markers(tree: Tree, path: str) -> list[str]:
    found = set(_MAYBE_MARKER.findall(tree.source(path)))
    texts = (text.decode(errors="replace").rstrip() for text in found)
    return [text for text in texts if parse_marker(text)]
