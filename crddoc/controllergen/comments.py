"""What the generator takes from the comment above a declaration."""

from typing import NamedTuple

from crddoc.controllergen import gates
from crddoc.controllergen.markers import (
    FIELD,
    ITEMS,
    LONGEST_QUOTED,
    MARKERS,
    TYPE,
    VALIDATION,
    Marker,
    markers_of,
    parse_marker,
)
from crddoc.controllergen.nodes import NO_DOUBTS, Doubts
from crddoc.controllergen.options import Options
from crddoc.controllergen.release import NEWEST, Release
from crddoc.controllergen.text import description, truncate
from crddoc.readers.go.comments import Doc
from crddoc.readers.go.declarations import Field, TypeDecl
from crddoc.regexes import lazy_regex
from crddoc.schema.keywords import LIST_KEYS, RULES

# Whether each makes a field required. The first that a field has decides.
_PRESENCE = {
    VALIDATION + "Optional": False,
    VALIDATION + "Required": True,
    "optional": False,
    "k8s:optional": False,
    "required": True,
    "k8s:required": True,
}
# A name that a later release might read, for it is not that of another generator.
_POSSIBLE_MARKER = lazy_regex(
    r"kubebuilder:(?!object|rbac|webhook|scaffold|ac:)|k8s:(?![\w-]*-gen)"
)
# How the markers start that mean something here. The others are for other generators.
_MEANINGFUL = ("openshift:", *{name.partition(":")[0] for name in MARKERS})
# Go's unstable sort leaves equal items in their order up to this many.
_STABLY_SORTED = 12


class MarkerSet(NamedTuple):
    """The markers of one declaration, as one release reads them."""

    names: frozenset[str]
    applied: tuple[Marker, ...]  # those that change the node, in the generator's order
    refused: tuple[Marker, ...]
    presence: tuple[bool | None, bool | None]  # in an ordinary package, and in an optional one
    gates: frozenset[str]
    doubts: Doubts
    effect: tuple[str, ...]  # equal for two sets that do the same to a node


class Comments:
    """Reads each distinct comment once: generated APIs repeat theirs many times."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._comments: dict[tuple[bytes, bool, type], tuple[str, MarkerSet]] = {}
        self._marker_sets: dict[tuple[str, ...], MarkerSet] = {}

    def of(self, decl: Field | TypeDecl) -> tuple[str, MarkerSet]:
        """A declaration's description and markers."""
        key = (decl.gap, decl.opens_block, type(decl))
        if (comment := self._comments.get(key)) is None:
            doc, target = decl.doc, FIELD if type(decl) is Field else TYPE
            comment = self._comments[key] = self._description(doc), self._markers(doc, target)
        return comment

    def _description(self, doc: Doc) -> str:
        options = self._options
        text = description(doc, options.release)
        if options.max_desc_len >= 0:
            text = truncate(text, options.max_desc_len, options.release)
        return text

    def _markers(self, doc: Doc, target: str) -> MarkerSet:
        key = (target, *[text for text, _ in doc.markers if text.startswith(_MEANINGFUL)])
        if key not in self._marker_sets:
            self._marker_sets[key] = _marker_set(doc, target, self._options)
        return self._marker_sets[key]


def _marker_set(doc: Doc, target: str, options: Options) -> MarkerSet:
    release = options.release
    markers = markers_of(doc, target, release)
    names = frozenset(marker.name for marker in markers)
    applied = [marker for marker in markers if _changes_node(marker, release)]
    applied.sort(key=lambda marker: (marker.name.startswith(ITEMS), marker.spec.order))
    needed_gates = gates.gates_of(doc) if options.reads_gates else frozenset()
    doubts = Doubts(
        unknown_fields=_unknown_marker(doc, release),
        keywords=_doubted_keywords(doc, markers, options),
        may_be_absent=bool(needed_gates) and options.gates is None,
        shuffled=_shuffled_keywords(names, applied, release),
    )
    refused = tuple(marker for marker in markers if marker.refusal)
    effect = [marker.text for marker in (*applied, *refused)]
    if doubts == NO_DOUBTS:
        doubts = NO_DOUBTS
    else:
        effect.append(repr(doubts))
    if VALIDATION + "Schemaless" in names:
        effect.append("Schemaless")
    presence = _presence(names, release, False), _presence(names, release, True)
    return MarkerSet(names, tuple(applied), refused, presence, needed_gates, doubts, tuple(effect))


def _changes_node(marker: Marker, release: Release) -> bool:
    if marker.name == "k8s:required":
        return release.k8s_required_forbids_empty
    return marker.spec.shapes_node and marker.value is not None


def _presence(names: frozenset[str], release: Release, in_optional_package: bool) -> bool | None:
    """Whether markers make a field required or optional. None leaves it to the JSON tag."""
    stated = [is_required for name, is_required in _PRESENCE.items() if name in names]
    if release.required_marker_always_counts:
        by_default = False if in_optional_package else None
        return stated[0] if stated else by_default
    if in_optional_package:
        return True in stated
    return False if False in stated else None


def _doubted_keywords(doc: Doc, markers: list[Marker], options: Options) -> dict[str, str]:
    gated = gates.gated_keywords(doc) if options.reads_gates else {}
    return gated | {marker.spec.keyword: marker.doubt for marker in markers if marker.error}


def _unknown_marker(doc: Doc, release: Release) -> str:
    """Why a release that is newer than the model might add something here, if it might."""
    for text, _ in doc.markers if release.is_newer_than_model else ():
        if _POSSIBLE_MARKER.match(text) and not parse_marker(text):
            name = text.partition("=")[0][:LONGEST_QUOTED]
            return f"{release} is newer than crddoc's model of {NEWEST}, and may know +{name}"
    return ""


def _shuffled_keywords(
    names: frozenset[str], applied: list[Marker], release: Release
) -> tuple[str, ...]:
    """The generator walks a map of markers by name, so two names for one list come in any order."""
    is_mixed_up = len(applied) > _STABLY_SORTED and not release.sorts_markers_stably
    one_of = {VALIDATION + "AtMostOneOf", VALIDATION + "ExactlyOneOf"}
    rivals = [
        (RULES, {"k8s:immutable", VALIDATION + "XValidation"} <= names),
        (RULES, one_of <= names and not release.orders_one_of_rules),
        (RULES, is_mixed_up),
        (LIST_KEYS, {"listMapKey", "k8s:listMapKey"} <= names or is_mixed_up),
        ("enum", {"k8s:enum", VALIDATION + "Enum"} <= names),
    ]
    return tuple(keyword for keyword, are_rivals in rivals if are_rivals)
