"""Follows the names of types across files and packages."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from crddoc import limits
from crddoc.errors import ReadError
from crddoc.files.tree import Tree
from crddoc.readers.go.comments import Doc
from crddoc.readers.go.declarations import TypeExpr
from crddoc.readers.go.lookahead import imported_or_downloaded
from crddoc.readers.go.modules import Absent
from crddoc.readers.go.packages import Declared, Package
from crddoc.readers.go.standard import STANDARD_LIBRARY
from crddoc.readers.go.syntax import string_of
from crddoc.readers.go.toplevel import top_level

PREDECLARED = frozenset(
    [
        *("any", "bool", "byte", "complex64", "complex128", "error", "float32", "float64"),
        *("rune", "string", "uintptr"),
        *(f"{sign}int{bits}" for sign in ("", "u") for bits in ("", 8, 16, 32, 64)),
    ]
)


class Unresolved(NamedTuple):
    """A type whose source is not to be had."""

    reason: str
    absent: Absent | None = None  # the package that is missing, if that is why
    is_undeclared: bool = False  # all of its package is there, and has no such type


def imported_name(context: Declared, expr: TypeExpr) -> tuple[str, str]:
    """The import path and name of a type, without reading its package."""
    home = context.package
    if expr.qualifier:
        return home.import_path_of(context.file, expr.qualifier) or "", expr.name
    dotted = [] if home.declares(expr.name) else _dot_imports(context)
    is_imported = len(dotted) == 1 and not home.find(expr.name)
    return dotted[0] if is_imported else home.import_path, expr.name


def _dot_imports(context: Declared) -> list[str]:
    return [path for name, path in context.file.imports if name == "."]


def is_predeclared(context: Declared, expr: TypeExpr) -> bool:
    return (
        expr.name in PREDECLARED and not expr.qualifier and not context.package.declares(expr.name)
    )


def scope_of(context: Declared, expr: TypeExpr) -> Hashable:
    """What the meaning of a written type depends on. In equal scopes it is the same type."""
    while expr.element and (expr.key is None or is_predeclared(context, expr.key)):
        expr = expr.element
    if is_predeclared(context, expr):
        return None
    if expr.qualifier and (path := imported_name(context, expr)[0]):
        return context.package.loader, path
    return context.package, context.file.path


def resolve(context: Declared, expr: TypeExpr) -> Declared | Unresolved:
    """The declaration that a name refers to, as seen from inside another declaration."""
    if expr.qualifier:
        paths = [_import_named(context, expr.qualifier)]
    elif found := context.package.find(expr.name):
        return found
    else:
        paths = _dot_imports(context)
    written = ".".join(filter(None, (expr.qualifier, expr.name)))
    reason = f"cannot find the type {written}, which {context.file.path} uses"
    unresolved = Unresolved(reason, is_undeclared=not paths and context.package.is_whole)
    for path in filter(None, paths):
        package = imported_or_downloaded(context.package, path)
        if isinstance(package, Absent):
            unresolved = Unresolved(package.reason, package)
        elif found := package.find(expr.name):
            return found
        elif package.module == STANDARD_LIBRARY:
            unresolved = Unresolved(f"{written} is part of Go itself, whose source is not read")
    return unresolved


def _import_named(context: Declared, qualifier: str) -> str:
    """The import that a qualifier stands for, even if only its missing source could tell."""
    home, file = context.package, context.file
    if path := home.import_path_of(file, qualifier):
        return path
    for name, path in file.imports:
        package = None if name else imported_or_downloaded(home, path)
        if isinstance(package, Package) and package.name == qualifier:
            return path
    return ""


def definitions(declared: Declared) -> Iterator[Declared]:
    """A type, the named type it is defined from, and so on, as far as the source goes."""
    for _ in range(limits.NESTING):
        yield declared
        expr = declared.decl.type
        if expr.kind != "name" or is_predeclared(declared, expr):
            return
        if isinstance(target := resolve(declared, expr), Unresolved):
            return
        declared = target
    cause = f"type {declared.decl.name} is defined in terms of itself, "
    cause += f"or through more than {limits.NESTING} others"
    raise ReadError(declared.file.path, declared.decl.line, cause)


def underlying(declared: Declared) -> Declared:
    return list(definitions(declared))[-1] if declared.decl.type.kind == "name" else declared


class Constant(NamedTuple):
    """A constant of a named type, whose value is written as a string."""

    name: str
    type_name: str
    value: str
    file: str
    line: int
    doc: Doc
    is_converted: bool  # `A = T("a")`, and not `A T = "a"`


def string_constants(package: Package, type_name: str) -> list[Constant]:
    paths = [path for path in package.paths if type_name.encode() in package.tree.read(path)]
    constants = (one for path in paths for one in package.tree.memo(_typed_strings, path))
    return [constant for constant in constants if constant.type_name == type_name]


def _typed_strings(tree: Tree, path: str) -> list[Constant]:
    top = top_level(tree, path)
    constants = []
    for found in (one for one in top.declarations if one.kind == "const"):
        for name, value in found.values.items():
            type_name = top.syntax.text_of(found.node, "type")
            if is_converted := value.type == "call_expression":
                type_name = top.syntax.text_of(value, "function")
                value = next(iter(value.named_children[-1].named_children), value)
            if value.type.endswith("string_literal"):
                text = string_of(top.syntax, value, path)
                constant = Constant(
                    name, type_name, text, path, found.line, found.doc, is_converted
                )
                constants.append(constant)
    return constants
