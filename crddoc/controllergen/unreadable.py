"""Markers that a release cannot read. One stops it even on a type that no kind uses."""

import re

from crddoc.controllergen.markers import FIELD, TYPE, markers_of, parse_marker
from crddoc.controllergen.nodes import Origin
from crddoc.controllergen.release import Release
from crddoc.controllergen.remarks import Rejection, Remarks
from crddoc.files.tree import Tree
from crddoc.readers.go.declarations import Field
from crddoc.readers.go.packages import Package
from crddoc.readers.go.walk import declared_in, members

_MAYBE_MARKER = re.compile(rb"\+([a-z].*)")


def unreadable_markers(package: Package, release: Release) -> list[Rejection]:
    """Raises ReadError. A file is parsed only if a search of its bytes finds such a marker."""
    remarks = Remarks()
    for path in package.type_paths:
        markers = (parse_marker(text, release) for text in package.tree.memo(_marker_texts, path))
        if not any(marker and marker.refusal for marker in markers):
            continue
        for declared in declared_in(package, path):
            for member in members(declared.decl):
                read = markers_of(member.doc, FIELD if type(member) is Field else TYPE, release)
                refused = [marker for marker in read if marker.refusal]
                remarks.reject_unreadable(Origin(declared, member), refused)
    return list(remarks.rejections(release))


def _marker_texts(tree: Tree, path: str) -> list[str]:
    found = set(_MAYBE_MARKER.findall(tree.source(path)))
    return [text.decode(errors="replace").rstrip() for text in found]
