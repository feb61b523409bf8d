"""Whether a type marshals itself, by a method of its own or a promoted one."""

from crddoc import limits
from crddoc.controllergen.known import MARSHALERS, OBJECT_META, TYPE_META
from crddoc.readers.go.packages import Declared
from crddoc.readers.go.types import Unresolved, definitions, imported_name, is_predeclared, resolve

JSON, TEXT = "MarshalJSON", "MarshalText"


def has_method(declared: Declared, method: str) -> bool | Unresolved:
    """Unresolved when only an embedded type with no source could have it."""
    expr = declared.decl.type
    if expr.kind == "struct" and all(field.name for field in expr.fields):
        return (declared.decl.name, method) in declared.package.marshalers
    level: list[Declared] = [declared]
    seen: set[tuple[str, str]] = set()
    unresolved: Unresolved | None = None
    for _ in range(limits.NESTING):
        if not level:
            break
        if matches := sum(_declares(holder, method) for holder in level):
            return matches == 1  # two at one depth are ambiguous, and neither is promoted
        holders, level, known = level, [], 0
        for holder in holders:
            *_, struct = definitions(holder)
            for field in struct.decl.type.fields:
                expr = field.type.element or field.type
                if field.name or expr.kind != "name" or is_predeclared(struct, expr):
                    continue
                name = imported_name(struct, expr)
                if name in MARSHALERS:
                    known += method == JSON
                elif name not in (OBJECT_META, TYPE_META):
                    target = resolve(struct, expr)
                    if isinstance(target, Unresolved):
                        unresolved = target
                    elif (key := (target.file.path, target.decl.name)) not in seen:
                        seen.add(key)
                        level.append(target)
        if known:
            return known == 1
    return unresolved or False


def _declares(declared: Declared, method: str) -> bool:
    for holder in definitions(declared):
        if (holder.decl.name, method) in holder.package.marshalers:
            return True
        if not holder.decl.is_alias:  # a defined type inherits no methods
            break
    return False
