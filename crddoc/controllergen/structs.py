"""Which fields of a struct the generator takes, under what names, and which are required."""

from functools import lru_cache
from typing import NamedTuple

from crddoc.controllergen.comments import Comments, MarkerSet
from crddoc.controllergen.markers import VALIDATION
from crddoc.controllergen.nodes import Origin
from crddoc.controllergen.options import Options
from crddoc.controllergen.remarks import Influence, Remarks
from crddoc.controllergen.validation import ONE_OF, immutable_once_set
from crddoc.readers.go.declarations import Field, json_tag
from crddoc.schema.keywords import RULES
from crddoc.schema.walk import Schema

# A field with its description and markers.
CommentedField = tuple[Origin, str, MarkerSet]


class Struct(NamedTuple):
    properties: list[tuple[str, CommentedField]]
    inlined: list[CommentedField]
    keywords: Schema  # `required`, and the rules that fields add to their parent


class _Tag(NamedTuple):
    name: str
    is_inline: bool
    is_required: bool  # unless a marker says otherwise


def read_struct(
    origin: Origin, own_markers: MarkerSet, comments: Comments, options: Options, remarks: Remarks
) -> Struct:
    declared = origin.owner
    in_optional_package = VALIDATION + "Optional" in declared.package.markers
    struct = Struct([], [], {})
    required = set()
    for field in declared.decl.type.fields:
        member = Origin(declared, field)
        if (tag := _tag_of(member, field, options, remarks)) is None:
            continue
        description, markers = comments.of(field)
        if markers.gates and options.gates is not None and not markers.gates & options.gates:
            continue
        presence = markers.presence[in_optional_package]
        if tag.is_required if presence is None else presence:
            required.add(tag.name)
        if tag.is_inline:
            struct.inlined.append((member, description, markers))
        else:
            struct.properties.append((tag.name, (member, description, markers)))
    if required:
        struct.keywords["required"] = sorted(required)
    if rules := _rules_against_removal(struct, required):
        struct.keywords[RULES] = rules
    if not own_markers.names.isdisjoint(ONE_OF):
        _check_alternatives(origin, own_markers, required, remarks)
    return struct


def _tag_of(member: Origin, field: Field, options: Options, remarks: Remarks) -> _Tag | None:
    """None for a field that the generator leaves out."""
    tag = _read_tag(field.tag, options.release.omitzero_makes_optional)
    is_unexported = field.name and not field.name[0].isupper()
    if is_unexported and tag:
        remarks.append(Influence.UNEXPORTED_FIELDS)
    if is_unexported and options.ignore_unexported_fields:
        return None
    if tag is None and json_tag(field.tag) is None:
        option = "ignore_unexported_fields" if is_unexported else ""
        remedy = 'Give it one, such as `json:"name,omitempty"`, or `json:"-"` to leave it out.'
        remarks.reject(member, "has no JSON tag", remedy, option)
    return tag


@lru_cache(maxsize=16384)
def _read_tag(tag: str, counts_omitzero: bool) -> _Tag | None:
    entry = json_tag(tag)
    if entry is None or entry == ("-",):
        return None
    name, *flags = entry
    is_inline = not name or "inline" in flags
    may_be_left_out = "omitempty" in flags or (counts_omitzero and "omitzero" in flags)
    return _Tag(name, is_inline, not (is_inline or may_be_left_out))


def _rules_against_removal(struct: Struct, required: set[str]) -> list[dict[str, str]]:
    return [
        immutable_once_set(name)
        for name, (_, _, markers) in struct.properties
        if "k8s:immutable" in markers.names and name not in required
    ]


def _check_alternatives(
    origin: Origin, markers: MarkerSet, required: set[str], remarks: Remarks
) -> None:
    """The fields that a one-of marker names must be the struct's own, and optional."""
    for marker in markers.applied:
        for name in marker.value if marker.name in ONE_OF else ():
            if name in required or "." in name:
                fault = "required" if name in required else "nested"
                message = f"has +{marker.name}, which names the {fault} field {name}"
                remedy = "Name only optional fields of this struct."
                remarks.reject(origin, message, remedy, marker=marker.text)
