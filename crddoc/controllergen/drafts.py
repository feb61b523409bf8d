"""The schema of a type as it is written, with the named types in it still to be expanded."""

from collections.abc import Callable
from itertools import takewhile

from crddoc.controllergen.known import BUILTINS, TYPE_META, absent_type_meta, known_node
from crddoc.controllergen.nodes import (
    Node,
)
from crddoc.controllergen.options import Options
from crddoc.controllergen.validation import (
    ANY_TYPE,
    REFERENCE,
    SEEN_AS,
)
from crddoc.readers.go.declarations import TypeExpr
from crddoc.readers.go.packages import Declared
from crddoc.readers.go.types import (
    Unresolved,
    definitions,
    imported_name,
    is_predeclared,
    resolve,
    underlying,
)
from crddoc.schema.walk import Schema


class Drafter:
    def __init__(self, options: Options, expand: Callable[[Declared], Node]) -> None:
        self._options = options
        self._release = options.release
        self._expand = expand
        self.hid_an_alias = False

    def draft(self, context: Declared, expr: TypeExpr, has_markers: bool) -> Schema:
        if expr.kind == "name":
            return self._draft_of_name(context, expr, has_markers)
        if expr.element is None:
            what = "an anonymous struct" if expr.kind == "struct" else f"the type {expr.name[:40]}"
            return {REFERENCE: Unresolved(f"controller-gen has no schema for {what}")}
        if expr.kind == "slice" and expr.element.name == "byte" and not expr.element.qualifier:
            return {"type": "string", "format": "byte"}
        element = self.draft(context, expr.element, has_markers)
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
        sees_aliases = self._release.sees_aliases or self._options.alias_docs
        last = alias
        if not sees_aliases:
            self.hid_an_alias = True
            *_, last = takewhile(lambda link: link.decl.is_alias, definitions(alias))
        expr = last.decl.type
        if expr.kind != "name":
            return None
        if is_predeclared(last, expr):
            builtin = dict(BUILTINS.get(expr.name, {}))
            if not (sees_aliases or (is_local and self._release.documents_aliases_of_builtins)):
                return builtin
            return builtin | {REFERENCE: alias} if is_local else None
        if sees_aliases and not (is_local and self._release.skips_local_aliases):
            return None
        target = self._target(last, expr)
        return {REFERENCE: target, SEEN_AS: self._seen_as(target, is_local)}

    def _seen_as(self, target: Declared | Node | Unresolved, is_local: bool) -> str:
        """The type by which a release decides whether a marker fits a named type."""
        if isinstance(target, Unresolved):
            return ANY_TYPE
        if isinstance(target, Node) or not self._release.fits_markers_to_named_scalars:
            return ""
        expr = underlying(target).decl.type
        if self._release.fits_markers_to_named_collections and expr.kind in ("slice", "map"):
            return "array" if expr.kind == "slice" else "object"
        is_basic = is_local and expr.name in BUILTINS
        return str(self._expand(target).get("type", "")) if is_basic else ""
