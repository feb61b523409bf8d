"""Whether a type marshals itself, by a method of its own or a promoted one."""

from collections.abc import Iterator

from crddoc import limits
from crddoc.controllergen.known import MARSHALERS, OBJECT_META, TYPE_META
from crddoc.readers.go.packages import Declared, Package
from crddoc.readers.go.types import (
    Unresolved,
    definitions,
    imported_name,
    is_predeclared,
    resolve,
    underlying,
)

JSON, TEXT = "MarshalJSON", "MarshalText"

# An embedded type: its declaration, or for one that the generator has built in, its method.
_Embedded = Declared | str | Unresolved
_Key = tuple[Package, str]

_PLAIN: dict[_Key, bool] = {}  # the answers of `_is_plain` so far


def marshaler_of(declared: Declared) -> str | Unresolved:
    """The method that the generator goes by, if the type has one: JSON before TEXT."""
    if _is_plain(declared):
        return ""
    has_json = has_method(declared, JSON)
    if has_json is True:
        return JSON
    if has_method(declared, TEXT) is True:
        return TEXT
    return has_json or ""


def has_method(declared: Declared, method: str) -> bool | Unresolved:
    """Unresolved when only an embedded type with no source could have it."""
    level: list[_Embedded] = [declared]
    seen: set[_Key] = set()
    unresolved: list[Unresolved] = []
    for _ in range(limits.NESTING):
        if holders := [member for member in level if _declares(member, method)]:
            return len(holders) == 1  # two at one depth are ambiguous, and neither is promoted
        unresolved += [member for member in level if isinstance(member, Unresolved)]
        structs = {_key(member): member for member in level if isinstance(member, Declared)}
        level = [found for key in structs.keys() - seen for found in _embedded_in(structs[key])]
        seen.update(structs)
        if not level:
            break
    return min(unresolved, key=lambda cause: cause.reason) if unresolved else False


def _key(declared: Declared) -> _Key:
    return declared.package, declared.decl.name


def _is_plain(member: _Embedded) -> bool:
    """Whether it surely has neither method, as is true of nearly every type."""
    if not isinstance(member, Declared):
        return False
    if (key := _key(member)) not in _PLAIN:
        _PLAIN[key] = False  # what a cycle comes back to
        has_own = _declares(member, JSON) or _declares(member, TEXT)
        _PLAIN[key] = not has_own and all(map(_is_plain, _embedded_in(member)))
    return _PLAIN[key]


def _embedded_in(declared: Declared) -> Iterator[_Embedded]:
    struct = underlying(declared)
    for field in struct.decl.type.fields:
        if field.name:
            continue
        expr = field.type.element or field.type
        if expr.kind != "name" or is_predeclared(struct, expr):
            continue
        name = imported_name(struct, expr)
        if name in MARSHALERS:
            yield JSON
        elif name not in (OBJECT_META, TYPE_META):
            yield resolve(struct, expr)


def _declares(member: _Embedded, method: str) -> bool:
    if not isinstance(member, Declared):
        return member == method
    if not member.decl.is_alias:  # a defined type inherits no methods
        return (member.decl.name, method) in member.package.marshalers
    for holder in definitions(member):
        if (holder.decl.name, method) in holder.package.marshalers:
            return True
        if not holder.decl.is_alias:
            return False
    generic = holder.decl.type.name.partition("[")[0]  # of an alias such as `Data[any]`
    return (generic, method) in holder.package.marshalers
