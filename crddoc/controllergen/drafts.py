"""The schema of a type as it is written, with the named types in it still to be expanded."""

from collections.abc import Callable
from itertools import takewhile

from crddoc.controllergen import marshalers
from crddoc.controllergen.known import (
    BUILTINS,
    OBJECT_META,
    TYPE_META,
    absent_type_meta,
    known_node,
)
from crddoc.controllergen.nodes import Node, Origin
from crddoc.controllergen.options import DANGEROUS_TYPES, Options
from crddoc.controllergen.remarks import Influence, Remarks
from crddoc.controllergen.validation import REFERENCE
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

# What a name stands for: a declaration, a schema that the generator has built in, or a gap.
Target = Declared | Node | Unresolved

_COLLECTIONS = {"slice": "array", "map": "object"}


class Drafter:
    """Writes drafts: plain schemas in which `REFERENCE` stands for a named type."""

    def __init__(
        self, options: Options, remarks: Remarks, expand: Callable[[Declared], Node]
    ) -> None:
        self._options = options
        self._release = options.release
        self._remarks = remarks
        self._expand = expand
        self._sees_aliases = options.release.sees_aliases or options.alias_docs

    def draft(self, origin: Origin, expr: TypeExpr) -> Schema:
        """`origin` is the declaration in which the type is written."""
        if expr.kind == "name":
            return self._name(origin, expr)
        if expr.element is None:
            what = "an anonymous struct" if expr.kind == "struct" else f"the type {expr.name[:40]}"
            return self._unsupported(origin, what)
        if expr.kind == "slice" and expr.element.name == "byte" and not expr.element.qualifier:
            return {"type": "string", "format": "byte"}
        element = self.draft(origin, expr.element)
        if expr.kind == "pointer":
            return element
        if expr.key is None:
            return {"type": "array", "items": element}
        if not self._is_valid_key(origin.owner, expr.key):
            remedy = "Use string, or a type that is defined from it and is no alias."
            self._remarks.reject(origin, "has a map whose keys are not strings", remedy)
            return {}
        return {"type": "object", "additionalProperties": element}

    def _unsupported(self, origin: Origin, what: str) -> Schema:
        remedy = "Use a named struct, or apiextensionsv1.JSON for a value of any shape."
        self._remarks.reject(origin, f"has {what}, for which there is no schema", remedy)
        return {REFERENCE: Unresolved(f"controller-gen has no schema for {what}")}

    def _is_valid_key(self, context: Declared, key: TypeExpr) -> bool:
        if key.kind != "name" or is_predeclared(context, key):
            return key.name == "string"
        declared = resolve(context, key)
        if isinstance(declared, Unresolved):
            return True  # there is no telling
        if declared.decl.is_alias and self._sees_aliases:
            return False
        may_be_text = self._release.takes_text_marshalers_as_keys
        if may_be_text and marshalers.has_method(declared, marshalers.TEXT):
            return True
        last = underlying(declared)
        is_open = last.decl.type.kind == "name" and not is_predeclared(last, last.decl.type)
        return is_open or last.decl.type.name == "string"

    def _builtin(self, origin: Origin, name: str) -> Schema:
        if name not in BUILTINS:
            return self._unsupported(origin, f"the type {name}")
        if name.startswith("float") and not self._options.allow_dangerous_types:
            remedy = "Use an integer, a string or a Quantity, or pass crd:allowDangerousTypes=true."
            self._remarks.reject(origin, f"has a {name}", remedy, DANGEROUS_TYPES)
        return dict(BUILTINS[name])

    def _name(self, origin: Origin, expr: TypeExpr) -> Schema:
        if is_predeclared(origin.owner, expr):
            return self._builtin(origin, expr.name)
        target = self._target(origin.owner, expr)
        self._reject_if_unseen(origin, expr, target)
        if isinstance(target, Declared) and target.decl.is_alias:
            return self._alias(origin, target, is_local=not expr.qualifier)
        return self._reference(target, is_local=not expr.qualifier)

    def _reject_if_unseen(self, origin: Origin, expr: TypeExpr, target: Target) -> None:
        if isinstance(target, Unresolved) and target.is_undeclared:
            message = f"has the type {expr.name}, which its package does not declare"
            remedy = "Declare it, in a file that no build constraint hides from the generator."
            self._remarks.reject(origin, message, remedy)
        elif isinstance(target, Declared) and expr.qualifier and target.package.is_skipped:
            message = f"has the type {expr.name}, whose package is marked +kubebuilder:skip"
            self._remarks.reject(origin, message, "Move the type, or take the marker off.")

    def _target(self, context: Declared, expr: TypeExpr) -> Target:
        name = imported_name(context, expr)
        if name == OBJECT_META:
            self._remarks.append(Influence.EMBEDDED_OBJECT_META)
        if (known := known_node(name, self._options)) is not None:
            return known
        target = resolve(context, expr)
        if name == TYPE_META and isinstance(target, Unresolved):
            return absent_type_meta(target, self._options)
        return target

    def _alias(self, origin: Origin, alias: Declared, is_local: bool) -> Schema:
        if not self._sees_aliases:
            return self._unseen_alias(origin, alias, is_local)
        expr = alias.decl.type
        if not is_local:
            return self._reference(alias, is_local)
        if expr.kind == "name" and is_predeclared(alias, expr):
            return self._builtin(origin, expr.name) | {REFERENCE: alias}
        if not self._release.skips_local_aliases:
            return self._reference(alias, is_local)
        if expr.kind != "name":
            remedy = f"Declare {alias.decl.name} without `=`."
            self._remarks.reject(
                origin, f"uses {alias.decl.name}, an alias of an unnamed type", remedy
            )
            return self._reference(alias, is_local)
        return self._reference(self._target(alias, expr), is_local)

    def _unseen_alias(self, origin: Origin, alias: Declared, is_local: bool) -> Schema:
        """Without Go's `gotypesalias`, the generator meets only the type that is meant."""
        if self._release.may_be_built_to_see_aliases:
            self._remarks.append(Influence.ALIAS_DOCS)
        *_, last = takewhile(lambda link: link.decl.is_alias, definitions(alias))
        expr = last.decl.type
        if expr.kind != "name":
            return self._reference(alias, is_local)
        if not is_predeclared(last, expr):
            return self._reference(self._target(last, expr), is_local)
        if is_local and self._release.documents_aliases_of_builtins:
            return self._builtin(origin, expr.name) | {REFERENCE: alias}
        return self._builtin(origin, expr.name)

    def _reference(self, target: Target, is_local: bool) -> Schema:
        """Later releases give some references a type, so that a field's markers can fit them."""
        if not (isinstance(target, Declared) and self._release.fits_markers_to_named_scalars):
            return {REFERENCE: target}
        expr = underlying(target).decl.type
        seen_as = None
        if expr.kind in _COLLECTIONS and self._release.fits_markers_to_named_collections:
            seen_as = _COLLECTIONS[expr.kind]
        elif is_local and expr.name in BUILTINS:
            seen_as = self._expand(target).get("type")
        return {REFERENCE: target, "type": seen_as} if seen_as else {REFERENCE: target}
