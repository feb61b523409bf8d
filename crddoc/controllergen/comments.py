"""What the generator takes from the comment above a declaration."""

from typing import NamedTuple

from crddoc.controllergen import gates
from crddoc.controllergen.markers import FIELD, TYPE, Marker, markers_of
from crddoc.controllergen.options import Options
from crddoc.controllergen.text import description, truncate
from crddoc.controllergen.validation import (
    declared_presence,
)
from crddoc.readers.go.declarations import Field, TypeDecl


class Comment(NamedTuple):
    """What the comment above a declaration says, for these options."""

    description: str
    markers: list[Marker]
    names: frozenset[str]
    presence: tuple[bool | None, bool | None]  # in an ordinary package, and in an optional one
    gates: frozenset[str]
    doubts: dict[str, str]


class Comments:
    """Reads each distinct comment once: generated APIs repeat theirs many times."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._read: dict[tuple[bytes, bool, type], Comment] = {}

    def of(self, decl: Field | TypeDecl) -> Comment:
        key = (decl.gap, decl.opens_block, type(decl))
        if (comment := self._read.get(key)) is None:
            comment = self._read[key] = _comment(decl, self._options)
        return comment


def _comment(decl: Field | TypeDecl, options: Options) -> Comment:
    doc, release = decl.doc, options.release
    text = description(doc, release)
    if options.max_desc_len >= 0:
        text = truncate(text, options.max_desc_len, release)
    if options.squeezed and "\t" not in text:  # tabs make it one quoted line
        text = "\n".join(filter(None, text.split("\n"))) + "\n" * text.endswith("\n")
    markers = markers_of(doc, FIELD if type(decl) is Field else TYPE, release)
    is_gated = options.reads_gates
    doubts = (gates.gated_keywords(doc) if is_gated else {}) | {
        marker.spec.keyword: f"cannot read the marker +{marker.text[:80]}: {marker.error}"
        for marker in markers
        if marker.error
    }
    names = frozenset([marker.name for marker in markers])
    presence = declared_presence(names, release, False), declared_presence(names, release, True)
    needs = gates.gates_of(doc) if is_gated else frozenset()
    return Comment(text, markers, names, presence, needs, doubts)
