"""The one walk over the types of a package and the fields of a type."""

from collections.abc import Callable, Iterator

from crddoc.readers.go.declarations import Field, TypeDecl, TypeExpr, json_tag
from crddoc.readers.go.packages import Declared, Package

Member = TypeDecl | Field


def types_of(package: Package) -> Iterator[Declared]:
    """Raises ReadError at a file that cannot be read."""
    for path in package.type_paths:
        yield from declared_in(package, path)


def declared_in(package: Package, path: str) -> list[Declared]:
    file = package.file(path)
    return [Declared(package, file, decl) for decl in file.types.values()]


def members(decl: TypeDecl) -> list[Member]:
    """A type and its fields, with those of its anonymous structs."""
    return [decl, *_fields(decl.type, lambda field: True)]


def serialised_members(decl: TypeDecl) -> list[Member]:
    """The members that have a JSON form, and so can reach a CRD."""
    if decl.type.kind == "unsupported":
        return []
    fields = list(_fields(decl.type, is_serialised))
    if decl.type.fields and not fields:
        return []
    return [decl, *fields]


def is_serialised(field: Field) -> bool:
    return json_tag(field.tag) not in (None, ("-",))


def _fields(expr: TypeExpr, is_wanted: Callable[[Field], bool]) -> Iterator[Field]:
    while expr.element:
        expr = expr.element
    for field in filter(is_wanted, expr.fields):
        yield field
        yield from _fields(field.type, is_wanted)
