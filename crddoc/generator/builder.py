"""Builds the schema that controller-gen writes for a Go type. Each type is expanded once."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from crddoc import limits
from crddoc.errors import ReadError
from crddoc.generator import gates, marshalers
from crddoc.generator.channels import TIDIED, for_channel
from crddoc.generator.known import BUILTINS, TYPE_META, absent_type_meta, known_node
from crddoc.generator.markers import FIELD, RULES, TYPE, VALIDATION, Marker, markers_of
from crddoc.generator.nodes import (
    DOCUMENTATION,
    NO_DOUBTS,
    Doubts,
    Node,
    Origin,
    make_node,
    merge_into,
)
from crddoc.generator.release import Release
from crddoc.generator.text import description, truncate
from crddoc.generator.validation import (
    ANY_TYPE,
    REFERENCE,
    SEEN_AS,
    apply_markers,
    declared_presence,
    immutable_once_set,
)
from crddoc.golang.declarations import Field, TypeDecl, TypeExpr, json_tag
from crddoc.golang.packages import Declared
from crddoc.golang.types import (
    Unresolved,
    definitions,
    imported_name,
    is_predeclared,
    resolve,
    string_constants,
    underlying,
)
from crddoc.schema.walk import ELEMENTS, Schema


class Options(NamedTuple):
    """Everything about a run of the generator that shows in its output."""

    release: Release
    max_desc_len: int = -1
    # Go's `gotypesalias` was on in a release that normally has it off, so aliases keep their docs.
    alias_docs: bool = False
    squeezed: bool = False  # a build step deleted the blank lines of the YAML
    channel: str = ""
    tags: str = TIDIED
    gates: frozenset[str] | None = None  # None: gated fields may or may not be there


class _Comment(NamedTuple):
    """What the comment above a declaration says, for these options."""

    description: str
    markers: list[Marker]
    names: frozenset[str]
    presence: tuple[bool | None, bool | None]  # in an ordinary package, and in an optional one
    gates: frozenset[str]
    doubts: dict[str, str]


# Stands in for a type that is still being expanded.
_CUT = make_node({})


class Builder:
    def __init__(self, options: Options) -> None:
        self.options = options
        self._release = options.release
        self._types: dict[tuple[object, str], Node] = {}
        self._expanding: list[tuple[object, str]] = []
        self._depth = 0  # the lists and maps around the types being expanded
        self._recursive: set[tuple[object, str]] = set()
        self._comments: dict[tuple[bytes, bool, type], _Comment] = {}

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

    def _comment(self, decl: Field | TypeDecl) -> _Comment:
        key = (decl.gap, decl.is_first, type(decl))
        if (comment := self._comments.get(key)) is None:
            doc, release = decl.doc, self._release
            text = description(doc, release)
            if self.options.max_desc_len >= 0:
                text = truncate(text, self.options.max_desc_len, release)
            if self.options.squeezed and "\t" not in text:  # tabs make it one quoted line
                text = "\n".join(filter(None, text.split("\n"))) + "\n" * text.endswith("\n")
            markers = markers_of(doc, FIELD if type(decl) is Field else TYPE, release)
            doubts = gates.gated_keywords(doc) | {
                marker.spec.keyword: f"cannot read the marker +{marker.text[:80]}: {marker.error}"
                for marker in markers
                if marker.error
            }
            names = frozenset([marker.name for marker in markers])
            presence = (
                declared_presence(names, release, False),
                declared_presence(names, release, True),
            )
            comment = _Comment(text, markers, names, presence, gates.gates_of(doc), doubts)
            self._comments[key] = comment
        return comment

    def _declaration(self, declared: Declared, is_root: bool) -> Node:
        decl = declared.decl
        comment, origin = self._comment(decl), Origin(declared, decl)
        if (marshaled := self._marshaled(declared, comment)) is not None:
            return marshaled
        if decl.type.kind == "struct":
            return self._struct(declared, comment, is_root)
        draft = self._draft(declared, decl.type, bool(comment.markers))
        if decl.type.kind == "pointer" and self._release < (20, 0):
            apply_markers(draft, comment.markers, self._release)  # these releases apply them twice
        if "k8s:enum" in comment.names and (
            values := string_constants(declared.package, decl.name)
        ):
            draft |= {"type": "string", "enum": sorted(values, key=lambda value: value + '"')}
        return self._finish(self._commented(draft, comment), (origin,), comment)

    def _marshaled(self, declared: Declared, comment: _Comment) -> Node | None:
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
            self._release >= (17, 0)
            and marshalers.has_method(declared, marshalers.TEXT) is True
            and marshalers.has_method(declared, marshalers.JSON) is not True
        ):
            draft["type"] = "string"
            apply_markers(draft, comment.markers, self._release)
            return make_node(draft, origins)
        return None

    def _commented(self, draft: Schema, comment: _Comment) -> Schema:
        if comment.description:
            draft["description"] = comment.description
        if comment.markers:
            apply_markers(draft, comment.markers, self._release)
        return draft

    def _struct(self, declared: Declared, comment: _Comment, is_root: bool) -> Node:
        optional_package = VALIDATION + "Optional" in declared.package.markers
        enabled = self.options.gates
        properties: dict[str, Node] = {}
        required, immutable = set(), []
        inlined: list[Node] = []
        for field in declared.decl.type.fields:
            tag = json_tag(field.tag)
            if tag is None or tag == ("-",):
                continue
            said = self._comment(field)
            if said.gates and enabled is not None and not said.gates & enabled:
                continue
            name, options = tag[0], tag[1:]
            is_inline = not name or "inline" in options
            if (presence := said.presence[optional_package]) is None:
                omits = "omitempty" in options or (
                    "omitzero" in options and self._release >= (22, 0)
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
        self, own: Schema, inlined: list[Node], origin: Origin, comment: _Comment, is_root: bool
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

    def _field(self, owner: Declared, field: Field, comment: _Comment) -> Node:
        is_schemaless = VALIDATION + "Schemaless" in comment.names
        draft = {} if is_schemaless else self._draft(owner, field.type, bool(comment.markers))
        node = self._finish(self._commented(draft, comment), (Origin(owner, field),), comment)
        return _gated(node) if comment.gates and self.options.gates is None else node

    def _draft(self, context: Declared, expr: TypeExpr, has_markers: bool) -> Schema:
        """The schema of a type as it is written, with named types still to be expanded."""
        if expr.kind == "name":
            return self._draft_of_name(context, expr, has_markers)
        if expr.element is None:
            what = "an anonymous struct" if expr.kind == "struct" else f"the type {expr.name[:40]}"
            return {REFERENCE: Unresolved(f"controller-gen has no schema for {what}")}
        if expr.kind == "slice" and expr.element.name == "byte" and not expr.element.qualifier:
            return {"type": "string", "format": "byte"}
        element = self._draft(context, expr.element, has_markers)
        if expr.kind == "pointer":
            return element
        if expr.kind == "map":
            return {"type": "object", "additionalProperties": element}
        return {"type": "array", "items": element}

    def _draft_of_name(self, context: Declared, expr: TypeExpr, has_markers: bool) -> Schema:
        if is_predeclared(context, expr):
            if expr.name in BUILTINS:
                return dict(BUILTINS[expr.name])
            return {REFERENCE: Unresolved(f"controller-gen has no schema for the type {expr.name}")}
        target = self._target(context, expr)
        is_local = not expr.qualifier
        if isinstance(target, Declared) and target.decl.is_alias:
            draft = self._draft_of_alias(target, is_local)
            if draft is not None:
                return draft
        draft = {REFERENCE: target}
        if has_markers and (seen_as := self._seen_as(target, is_local)):
            draft[SEEN_AS] = seen_as
        return draft

    def _target(self, context: Declared, expr: TypeExpr) -> Declared | Node | Unresolved:
        name = imported_name(context, expr)
        if (known := known_node(name, self._release)) is not None:
            return known
        target = resolve(context, expr)
        if name == TYPE_META and isinstance(target, Unresolved):
            return absent_type_meta(target.reason)
        return target

    def _draft_of_alias(self, alias: Declared, is_local: bool) -> Schema | None:
        """How a release sees through an alias. None treats it as a named type."""
        sees_aliases = self._release >= (17, 0) or self.options.alias_docs
        last = alias
        if not sees_aliases:
            *_, last = takewhile(lambda link: link.decl.is_alias, definitions(alias))
        expr = last.decl.type
        if expr.kind != "name":
            return None
        if is_predeclared(last, expr):
            builtin = dict(BUILTINS.get(expr.name, {}))
            if not (sees_aliases or (is_local and self._release >= (16, 5))):
                return builtin
            return builtin | {REFERENCE: alias} if is_local else None
        if sees_aliases and not (is_local and self._release >= (17, 1)):
            return None
        target = self._target(last, expr)
        return {REFERENCE: target, SEEN_AS: self._seen_as(target, is_local)}

    def _seen_as(self, target: Declared | Node | Unresolved, is_local: bool) -> str:
        """The type by which a release decides whether a marker fits a named type."""
        if isinstance(target, Unresolved):
            return ANY_TYPE
        if isinstance(target, Node) or self._release < (20, 0):
            return ""
        expr = underlying(target).decl.type
        if self._release >= (23, 0) and expr.kind in ("slice", "map"):
            return "array" if expr.kind == "slice" else "object"
        is_basic = is_local and expr.name in BUILTINS
        return str(self._named(target).get("type", "")) if is_basic else ""

    def _finish(self, draft: Schema, origins: tuple[Origin, ...], comment: _Comment | None) -> Node:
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
