"""Builds the schema that controller-gen writes for a Go type. Each type is expanded once."""

from collections.abc import Callable
from functools import partial

from crddoc import limits
from crddoc.controllergen import marshalers
from crddoc.controllergen.channels import for_channel
from crddoc.controllergen.comments import Comments, MarkerSet
from crddoc.controllergen.drafts import Drafter
from crddoc.controllergen.markers import VALIDATION, Marker
from crddoc.controllergen.merging import Merge
from crddoc.controllergen.nodes import (
    DOCUMENTATION,
    NO_DOUBTS,
    Doubts,
    Node,
    Origin,
    make_node,
    unknown_type,
)
from crddoc.controllergen.options import Options
from crddoc.controllergen.remarks import Influence, Remark, Remarks
from crddoc.controllergen.structs import Struct, read_struct
from crddoc.controllergen.validation import REFERENCE, apply_markers
from crddoc.errors import ReadError
from crddoc.readers.go.packages import Declared, Package
from crddoc.readers.go.standard import STANDARD_LIBRARY
from crddoc.readers.go.types import Unresolved, scope_of, string_constants
from crddoc.schema.walk import ELEMENTS, Schema

# Stands in for a type that is still being expanded.
_CUT = make_node({})
_UNDOCUMENTED = Doubts(
    keywords={"description": "the text comes from Go's standard library; document the field"}
)

_TypeKey = tuple[Package, str]


class Builder:
    """Turns Go types into nodes under one set of options, and remembers each."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._release = options.release
        self._remarks = Remarks()
        self._comments = Comments(options)
        self._drafter = Drafter(options, self._remarks, self._named)
        self._types: dict[_TypeKey, tuple[Node, tuple[Remark, ...]]] = {}
        self._field_types: dict[tuple[object, ...], Node] = {}
        self._expanding: list[_TypeKey] = []
        self._in_cycles: set[_TypeKey] = set()  # those of several types
        self._depth = 0  # of types, lists and maps

    def root(self, declared: Declared) -> tuple[Node, tuple[Remark, ...]]:
        """The whole `openAPIV3Schema` of a kind, and what was noticed. Raises ReadError."""
        self._depth = 0
        self._expanding.clear()
        self._remarks.clear()
        root = self._expand(declared, is_root=True)
        if "metadata" in (properties := root.get("properties", {})):
            metadata = make_node({"type": "object"}, properties["metadata"].origins)
            root = root.with_keywords({"properties": properties | {"metadata": metadata}})
            self._forget_own_metadata()
        if self.options.channel:
            root = for_channel(root, self.options.channel, self.options.tag_handling)
        return root, self._remarks.since(0)

    def _forget_own_metadata(self) -> None:
        """A kind's own ObjectMeta is the same under every option, so it is no influence."""
        if Influence.EMBEDDED_OBJECT_META in self._remarks:
            self._remarks.remove(Influence.EMBEDDED_OBJECT_META)

    def _named(self, declared: Declared) -> Node:
        key = (declared.package, declared.decl.name)
        if key in self._types:
            node, remarks = self._types[key]
            self._remarks += remarks
            return node
        if key in self._expanding:
            return self._cut(self._expanding[self._expanding.index(key) :])
        start = len(self._remarks)
        self._expanding.append(key)
        node = self._expand(declared)
        self._expanding.pop()
        self._types[key] = node, self._remarks.since(start)
        return node

    def _cut(self, cycle: list[_TypeKey]) -> Node:
        """What stands for a type that is met again while it is being expanded."""
        self._remarks.append(Influence.RECURSION)
        if len(cycle) > 1:
            self._in_cycles.update(cycle)
            self._remarks += (Influence.EARLIER_KINDS, Influence.CHANCE)
        return _CUT

    def _expand(self, declared: Declared, is_root: bool = False) -> Node:
        self._depth += 1
        if self._depth > limits.NESTING:
            raise _past_limit(declared, f"{limits.NESTING} levels")
        origin, start = Origin(declared, declared.decl), len(self._remarks)
        node = self._declaration(origin, is_root)
        self._remarks.blame_user(start, origin)
        self._depth -= 1
        if node.size > limits.SCHEMA_NODES:
            raise _past_limit(declared, f"{limits.SCHEMA_NODES:,} schema nodes")
        return node

    def _declaration(self, origin: Origin, is_root: bool) -> Node:
        declared = origin.owner
        expr = declared.decl.type
        description, markers = self._comments.of(declared.decl)
        if "k8s:enum" in markers.names:
            markers = self._with_constants(origin, markers)
        if (marshaled := self._marshaled(origin, markers)) is not None:
            return marshaled
        if expr.kind == "struct":
            struct = read_struct(origin, markers, self._comments, self.options, self._remarks)
            node = self._struct(origin, struct, markers, is_root)
        else:
            draft = self._drafter.draft(origin, expr)
            if expr.kind == "pointer" and self._release.applies_pointer_markers_twice:
                self._apply(origin, markers, draft)
            node = self._finish(origin, self._apply(origin, markers, draft), markers.doubts)
        if declared.package.module == STANDARD_LIBRARY and self.options.max_desc_len:
            node = node.with_doubts(_UNDOCUMENTED)
        return node.declared_by((origin,), description)

    def _with_constants(self, origin: Origin, markers: MarkerSet) -> MarkerSet:
        """Give `+k8s:enum` the type's constants as its value."""
        constants = string_constants(origin.owner.package, origin.decl.name)
        values = [constant.value for constant in constants if not constant.is_converted]
        values.sort(key=lambda value: value + '"')  # the generator sorts them as JSON
        enum = [marker._replace(value=values) for marker in markers.applied if _is_enum(marker)]
        if enum and not values:
            fault = "has +k8s:enum, and no constant that is written as a string"
            self._remarks.reject(origin, fault, marker=enum.pop().text)
        others = [marker for marker in markers.applied if not _is_enum(marker)]
        return markers._replace(applied=(*enum, *others))

    def _marshaled(self, origin: Origin, markers: MarkerSet) -> Node | None:
        """The schema of a type that marshals itself: its markers alone, with no description."""
        states_type = not markers.names.isdisjoint((VALIDATION + "Type", "k8s:enum"))
        may_be_text = self._release.text_marshalers_are_strings
        if not (markers.applied or may_be_text):
            return None
        marshaler = marshalers.marshaler_of(origin.owner)
        if isinstance(marshaler, Unresolved):
            return make_node({}, (origin,), unknown_type(marshaler)) if states_type else None
        if marshaler == marshalers.JSON:
            draft = self._apply(origin, markers, {})
            return make_node(draft, (origin,), markers.doubts) if "type" in draft else None
        if marshaler == marshalers.TEXT and may_be_text:
            draft = self._apply(origin, markers, {"type": "string"})
            if draft.get("type") != "string":
                self._remarks.reject(origin, "has a MarshalText method, and so must be a string")
            return make_node(draft, (origin,), markers.doubts)
        return None

    def _apply(self, origin: Origin, markers: MarkerSet, draft: Schema) -> Schema:
        for marker, fault in apply_markers(draft, markers.applied, self._release):
            message = f"has +{marker.name}, which {fault}"
            self._remarks.reject(origin, message, _MISFIT_REMEDY, marker=marker.text)
        self._remarks.reject_unreadable(origin, markers.refused)
        if markers.doubts.shuffled:
            self._remarks.append(Influence.CHANCE)
        return draft

    def _struct(self, origin: Origin, struct: Struct, markers: MarkerSet, is_root: bool) -> Node:
        own: Schema = {"type": "object"} | struct.keywords
        if struct.properties:
            own["properties"] = {name: self._field(*field) for name, field in struct.properties}
        self._apply(origin, markers, own)
        inlined = [self._field(*field) for field in struct.inlined]
        if not inlined:
            return make_node(own, (), markers.doubts)
        merged = {keyword: own[keyword] for keyword in DOCUMENTATION if keyword in own}
        self._merge(origin, merged, [own, *inlined] if is_root else [*inlined, own])
        return _with_inlined(merged, markers.doubts, inlined)

    def _merge(self, origin: Origin, merged: Schema, parts: list[Schema]) -> None:
        merge = Merge(self._release)
        for part in parts:
            merge.into(merged, part)
        for first, second in merge.conflicting_types:
            message = f"gives one value two types, {first} and {second}"
            self._remarks.reject(origin, message, _CONFLICT_REMEDY)

    def _field(self, origin: Origin, description: str, markers: MarkerSet) -> Node:
        """Fields that have the same type and markers share all but their text."""
        owner, field = origin
        key = (scope_of(owner, field.type), field.type, markers.effect)
        if (node := self._field_types.get(key)) is None:
            start = len(self._remarks)
            is_schemaless = VALIDATION + "Schemaless" in markers.names
            draft = {} if is_schemaless else self._drafter.draft(origin, field.type)
            if markers.effect:
                self._apply(origin, markers, draft)
            node = self._finish(origin, draft, markers.doubts)
            if len(self._remarks) == start:
                self._field_types[key] = node
            else:
                self._remarks.blame_user(start, origin)
        return node.declared_by((origin,), description)

    def _finish(self, origin: Origin, draft: Schema, doubts: Doubts) -> Node:
        """Expand the named types in a draft."""
        for keyword in ELEMENTS:
            if keyword in draft:
                self._depth += 1
                draft[keyword] = self._finish(origin, draft[keyword], NO_DOUBTS)
                self._depth -= 1
        target = draft.pop(REFERENCE, None)
        if target is None:
            return make_node(draft, (), doubts)
        if isinstance(target, Unresolved):
            return make_node(draft, (), doubts.plus(unknown_type(target)))
        named = target if isinstance(target, Node) else self._named(target)
        other_form = named.doubts.other_form
        if self._in_cycles and isinstance(target, Declared):
            other_form = self._cut_elsewhere(target, named) or other_form
        if not (draft or other_form) and doubts is NO_DOUBTS:
            return named
        return self._use(origin, draft, doubts, named, other_form)

    def _cut_elsewhere(self, target: Declared, named: Node) -> Callable[[], Node] | None:
        """A type in a cycle is whole or cut, by where the generator happened to enter the cycle."""
        if (target.package, target.decl.name) not in self._in_cycles:
            return None
        return partial(self._named, target) if named is _CUT else lambda: _CUT

    def _use(
        self,
        origin: Origin,
        draft: Schema,
        doubts: Doubts,
        named: Node,
        other_form: Callable[[], Node] | None,
    ) -> Node:
        """A named type with what a field or another type adds to it."""
        merged = dict(named)
        self._merge(origin, merged, [draft])
        merged |= {keyword: draft[keyword] for keyword in DOCUMENTATION if keyword in draft}
        all_doubts = named.doubts.plus(doubts)
        if other_form:
            all_doubts = all_doubts._replace(
                other_form=lambda: self._use(origin, draft, doubts, other_form(), None)
            )
        return make_node(merged, named.origins, all_doubts, named.inlined)


_MISFIT_REMEDY = "Correct the marker, or move it to the declaration of a type that it fits."
_CONFLICT_REMEDY = (
    "Make the types agree. A field's +kubebuilder:validation:Type overrides that of a named type "
    "only beside +kubebuilder:validation:Schemaless."
)


def _is_enum(marker: Marker) -> bool:
    return marker.name == "k8s:enum"


def _with_inlined(merged: Schema, doubts: Doubts, inlined: list[Node]) -> Node:
    """A struct's node, which takes on the doubts and the origins of the types that it inlines."""
    for part in inlined:
        doubts = doubts.plus(_as_inlined(part.doubts))
        if part.doubts.may_be_absent and "properties" in part:
            merged["properties"] = merged["properties"] | _gated(part["properties"])
    origins = {id(other): other for part in inlined for other in part.origins + part.inlined}
    return make_node(merged, (), doubts, tuple(origins.values()))


def _as_inlined(doubts: Doubts) -> Doubts:
    """What the doubts about an inlined type mean for the struct around it."""
    if doubts is NO_DOUBTS:
        return doubts
    return Doubts(
        unknown_fields=doubts.unknown,
        keywords=doubts.without("description").keywords,
        unresolved=doubts.unresolved,
        shuffled=doubts.shuffled,
    )


def _gated(properties: dict[str, Node]) -> dict[str, Node]:
    return {name: node.with_doubts(Doubts(may_be_absent=True)) for name, node in properties.items()}


def _past_limit(declared: Declared, limit: str) -> ReadError:
    cause = f"type {declared.decl.name} expands past the limit of {limit}"
    return ReadError(declared.file.path, declared.decl.line, cause)
