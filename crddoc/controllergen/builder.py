"""Builds the schema that controller-gen writes for a Go type. Each type is expanded once."""

from collections.abc import Callable
from functools import partial

from crddoc import limits
from crddoc.controllergen import marshalers
from crddoc.controllergen.channels import for_channel
from crddoc.controllergen.comments import Comment, Comments
from crddoc.controllergen.drafts import Drafter
from crddoc.controllergen.markers import RULES, VALIDATION
from crddoc.controllergen.nodes import (
    DOCUMENTATION,
    NO_DOUBTS,
    Doubts,
    Node,
    Origin,
    make_node,
    merge_into,
    redeclared,
)
from crddoc.controllergen.options import Options
from crddoc.controllergen.validation import (
    REFERENCE,
    SEEN_AS,
    apply_markers,
    immutable_once_set,
)
from crddoc.errors import ReadError
from crddoc.readers.go.declarations import Field, json_tag
from crddoc.readers.go.packages import Declared
from crddoc.readers.go.types import (
    Unresolved,
    string_constants,
)
from crddoc.schema.walk import ELEMENTS, Schema

# Stands in for a type that is still being expanded.
_CUT = make_node({})


class Builder:
    def __init__(self, options: Options) -> None:
        self.options = options
        self._release = options.release
        self._types: dict[tuple[object, str], Node] = {}
        self._fields: dict[tuple[int, int, int], Node] = {}  # by file, comment and type
        self._expanding: list[tuple[object, str]] = []
        self._depth = 0  # the lists and maps around the types being expanded
        self._recursive: set[tuple[object, str]] = set()
        self._comments = Comments(options)
        self._drafter = Drafter(options, self._named)

    @property
    def hid_an_alias(self) -> bool:
        """Whether `alias_docs` could change anything that has been built."""
        return self._release.may_be_built_to_see_aliases and self._drafter.hid_an_alias

    def kind(self, declared: Declared) -> Node:
        """The whole `openAPIV3Schema` of a kind. Raises ReadError."""
        self._depth = 0
        root = self._expand(declared, is_root=True)
        if "metadata" in (properties := root.get("properties", {})):
            metadata = make_node({"type": "object"}, properties["metadata"].origins)
            keywords = root | {"properties": properties | {"metadata": metadata}}
            root = make_node(keywords, root.origins, root.doubts, root.inlined)
        channel = self.options.channel
        return for_channel(root, channel, self.options.tags) if channel else root

    def _named(self, declared: Declared) -> Node:
        key = (declared.package, declared.decl.name)
        if key in self._types:
            return self._types[key]
        if key in self._expanding:
            self._recursive.update(self._expanding[self._expanding.index(key) :])
            return _CUT
        node = self._types[key] = self._expand(declared)
        return node

    def _expand(self, declared: Declared, is_root: bool = False) -> Node:
        self._expanding.append((declared.package, declared.decl.name))
        try:
            if len(self._expanding) + self._depth > limits.NESTING:
                raise _past_limit(declared, f"{limits.NESTING} levels")
            node = self._declaration(declared, is_root)
        finally:
            self._expanding.pop()
        if node.size > limits.SCHEMA_NODES:
            raise _past_limit(declared, f"{limits.SCHEMA_NODES:,} schema nodes")
        return node

    def _declaration(self, declared: Declared, is_root: bool) -> Node:
        decl = declared.decl
        comment, origin = self._comments.of(decl), Origin(declared, decl)
        if (marshaled := self._marshaled(declared, comment)) is not None:
            return marshaled
        if decl.type.kind == "struct":
            return self._struct(declared, comment, is_root)
        draft = self._drafter.draft(declared, decl.type, bool(comment.markers))
        if decl.type.kind == "pointer" and self._release.applies_pointer_markers_twice:
            apply_markers(draft, comment.markers, self._release)
        if "k8s:enum" in comment.names and (
            values := string_constants(declared.package, decl.name)
        ):
            draft |= {"type": "string", "enum": sorted(values, key=lambda value: value + '"')}
        return self._finish(self._commented(draft, comment), (origin,), comment)

    def _marshaled(self, declared: Declared, comment: Comment) -> Node | None:
        """The schema of a type that marshals itself: its markers alone, with no description."""
        origins = (Origin(declared, declared.decl),)
        draft: Schema = {}
        if VALIDATION + "Type" in comment.names:
            has_json = marshalers.has_method(declared, marshalers.JSON)
            if isinstance(has_json, Unresolved):
                return make_node({}, origins, Doubts(unknown_type=has_json.reason))
            if has_json:
                apply_markers(draft, comment.markers, self._release)
                return make_node(draft, origins)
        if (
            self._release.text_marshalers_are_strings
            and marshalers.has_method(declared, marshalers.TEXT) is True
            and marshalers.has_method(declared, marshalers.JSON) is not True
        ):
            draft["type"] = "string"
            apply_markers(draft, comment.markers, self._release)
            return make_node(draft, origins)
        return None

    def _commented(self, draft: Schema, comment: Comment) -> Schema:
        if comment.description:
            draft["description"] = comment.description
        if comment.markers:
            apply_markers(draft, comment.markers, self._release)
        return draft

    def _struct(self, declared: Declared, comment: Comment, is_root: bool) -> Node:
        optional_package = VALIDATION + "Optional" in declared.package.markers
        enabled = self.options.gates
        properties: dict[str, Node] = {}
        required, immutable = set(), []
        inlined: list[Node] = []
        for field in declared.decl.type.fields:
            tag = json_tag(field.tag)
            if tag is None or tag == ("-",):
                continue
            said = self._comments.of(field)
            if said.gates and enabled is not None and not said.gates & enabled:
                continue
            name, options = tag[0], tag[1:]
            is_inline = not name or "inline" in options
            if (presence := said.presence[optional_package]) is None:
                omits = "omitempty" in options or (
                    "omitzero" in options and self._release.omitzero_makes_optional
                )
                presence = not (is_inline or omits)
            if presence:
                required.add(name)
            node = self._field(declared, field, said)
            if is_inline:
                inlined.append(node)
            else:
                properties[name] = node
                if "k8s:immutable" in said.names and not presence:
                    immutable.append(immutable_once_set(name))
        own = {"properties": properties, "required": sorted(required), RULES: immutable}
        draft = {"type": "object"} | {keyword: value for keyword, value in own.items() if value}
        return self._with_inlined(
            self._commented(draft, comment),
            inlined,
            Origin(declared, declared.decl),
            comment,
            is_root,
        )

    def _with_inlined(
        self, own: Schema, inlined: list[Node], origin: Origin, comment: Comment, is_root: bool
    ) -> Node:
        if not inlined:
            return make_node(own, (origin,), _doubting(NO_DOUBTS, comment.doubts))
        merged = {keyword: own[keyword] for keyword in DOCUMENTATION if keyword in own}
        for part in [own, *inlined] if is_root else [*inlined, own]:
            merge_into(merged, part, self._release)
        doubts = _doubting(NO_DOUBTS, comment.doubts)
        for part in inlined:
            unknown = part.doubts.unknown_type or part.doubts.unknown_fields
            doubts = _doubting(doubts, dict(part.doubts.keywords))
            doubts = doubts._replace(unknown_fields=doubts.unknown_fields or unknown)
            if part.doubts.may_be_absent:
                gated = {name: _gated(node) for name, node in part.get("properties", {}).items()}
                merged["properties"] = merged.get("properties", {}) | gated
        origins = {id(at): at for part in inlined for at in part.origins + part.inlined}
        return make_node(merged, (origin,), doubts, tuple(origins.values()))

    def _field(self, owner: Declared, field: Field, comment: Comment) -> Node:
        origin, key = Origin(owner, field), (id(owner.file), id(comment), id(field.type))
        if (twin := self._fields.get(key)) is not None:
            return redeclared(twin, origin)
        draft = {}
        if VALIDATION + "Schemaless" not in comment.names:
            draft = self._drafter.draft(owner, field.type, bool(comment.markers))
        node = self._finish(self._commented(draft, comment), (origin,), comment)
        if comment.gates and self.options.gates is None:
            node = _gated(node)
        if node.doubts is NO_DOUBTS and not self._recursive:
            self._fields[key] = node
        return node

    def _finish(self, draft: Schema, origins: tuple[Origin, ...], comment: Comment | None) -> Node:
        """Expand the named types in a draft."""
        for keyword in ELEMENTS:
            if keyword in draft:
                self._depth += 1
                draft[keyword] = self._finish(draft[keyword], (), None)
                self._depth -= 1
        doubted = comment.doubts if comment else {}
        target = draft.pop(REFERENCE, None)
        if target is None:
            return make_node(draft, origins, _doubting(NO_DOUBTS, doubted))
        draft.pop(SEEN_AS, None)
        if isinstance(target, Unresolved):
            return make_node(draft, origins, Doubts(unknown_type=target.reason))
        use = partial(self._use, draft, origins, doubted)
        if isinstance(target, Node):
            return use(target, target.doubts.other_form)
        node = self._named(target)
        if node is _CUT:
            return use(node, partial(self._named, target))
        is_recursive = (target.package, target.decl.name) in self._recursive
        return use(node, (lambda: _CUT) if is_recursive else node.doubts.other_form)

    def _use(
        self,
        draft: Schema,
        origins: tuple[Origin, ...],
        doubted: dict[str, str],
        named: Node,
        other_form: Callable[[], Node] | None,
    ) -> Node:
        """A named type where a field or another type uses it."""
        merged = dict(named)
        merge_into(merged, draft, self._release)
        for keyword in DOCUMENTATION:
            if keyword in draft:
                merged[keyword] = draft[keyword]
        doubts = _doubting(named.doubts, doubted)
        if other_form:
            doubts = doubts._replace(
                other_form=lambda: self._use(draft, origins, doubted, other_form(), None)
            )
        return make_node(merged, origins + named.origins, doubts, named.inlined)


def _doubting(doubts: Doubts, keywords: dict[str, str]) -> Doubts:
    return doubts._replace(keywords={**doubts.keywords, **keywords}) if keywords else doubts


def _gated(node: Node) -> Node:
    return make_node(node, node.origins, node.doubts._replace(may_be_absent=True), node.inlined)


def _past_limit(declared: Declared, limit: str) -> ReadError:
    cause = f"type {declared.decl.name} expands past the limit of {limit}"
    return ReadError(declared.file.path, declared.decl.line, cause)
