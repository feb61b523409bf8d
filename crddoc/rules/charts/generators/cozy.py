"""The table and the schema that cozyvalues-gen writes."""

import re
from collections.abc import Iterator
from typing import Any

from crddoc.errors import ReadError
from crddoc.readers.yaml import Keys, load
from crddoc.rules.charts.generators.cozy_annotations import Annotations, Member
from crddoc.rules.charts.generators.output import (
    TITLE,
    GeneratedSchema,
    Origin,
    Parameter,
    compact_json,
    plain_text,
)
from crddoc.schema.walk import Schema

COLUMNS = ("name", "description", "type", "value")

_FORMATS = "bsonobjectid uri email hostname ipv4 ipv6 cidr mac uuid uuid3 uuid4 uuid5 isbn isbn10"
_FORMATS += " isbn13 creditcard ssn hexcolor rgbcolor byte password date"
# The built-in types, and their `type` in a schema if they have a plain one.
_SCALARS = {
    **dict.fromkeys(["string", *_FORMATS.split()], "string"),
    **dict.fromkeys(["int", "int32", "int64"], "integer"),
    **dict.fromkeys(["float32", "float64"], "number"),
    "bool": "boolean",
    "object": "object",
    **dict.fromkeys(["quantity", "duration", "time"], ""),
}
_ZEROS = {"string": '""', "quantity": '""', "int": "0", "bool": "false"}
_ELEMENTS = {"[]": ("[i]", "array", "items"), "map": ("[name]", "object", "additionalProperties")}
# The inline defaults that the table shows as they are written.
_SIMPLE_DEFAULT = re.compile(r'"[^"]++"|true|false|-?\d++(?:\.\d++)?')
# The table is written by a YAML 1.2 reader, which keeps these as words.
_BOOLEANS = {
    value: [form for word in words.split() for form in (word, word.title(), word.upper())]
    for value, words in ((True, "true yes on y"), (False, "false no off n"))
}
_ABSENT: Any = object()


def rows(found: Annotations, data: dict[str, Any]) -> list[Parameter]:
    return list(_rows(found, found.parameters, data, "", optional=False))


def _rows(
    found: Annotations, members: dict[str, Member], data: Any, prefix: str, optional: bool
) -> Iterator[Parameter]:
    for member in members.values():
        name = prefix + member.name
        value = data.get(member.name, _ABSENT) if isinstance(data, dict) else _ABSENT
        is_known = member.base in _SCALARS or not member.base[:1].islower()
        is_regular = len(member.wrappers) < 2 and "." not in member.name
        is_optional = optional or member.detached or "." in member.name
        if is_regular and (is_known or member.base in found.structs or member.base in found.enums):
            default, kind = _shown_default(found, member, value, not prefix), _type(found, member)
            yield Parameter(name, member.line, [member.description], default, [kind], is_optional)
        else:
            yield Parameter(name, member.line, [member.description], (), (), is_optional)
        if fields := found.structs.get(member.base):
            below = name + "".join(_ELEMENTS[wrapper][0] for wrapper in member.containers) + "."
            value = None if member.containers else value
            yield from _rows(found, fields, value, below, is_optional or not is_regular)


def _type(found: Annotations, member: Member) -> str:
    base, wrapper = member.base, "".join(member.wrappers)
    if wrapper == "map":
        return f"map[string]{base if base in _SCALARS else 'object'}"
    if base in found.enums:
        return wrapper + found.enums[base].base
    return wrapper + (base if base in _SCALARS else "object")


def _shown_default(found: Annotations, member: Member, value: Any, at_top: bool) -> list[str]:
    wrapper, is_struct = "".join(member.wrappers), member.base in found.structs
    if member.default and not at_top and (value is _ABSENT or (is_struct and wrapper in ("", "*"))):
        if not _SIMPLE_DEFAULT.fullmatch(member.default):
            return []
        return _shown(_inline(member.default.strip('"')))
    if wrapper == "map":
        return ["{...}" if at_top and found.structs.get(member.base) and value != {} else "{}"]
    if wrapper == "[]" and (is_struct or value in (_ABSENT, None)):
        return ["[...]" if isinstance(value, list) and value else "[]"]
    hidden = is_struct or (wrapper == "*" and at_top and member.base in found.enums)
    if value is _ABSENT or value is None or hidden:
        return ["null" if wrapper == "*" else _ZEROS.get(member.base, "{}")]
    return _shown(value)


def _shown(value: Any) -> list[str]:
    if isinstance(value, bool):
        return _BOOLEANS[value]
    if isinstance(value, list):
        return [f"[{', '.join(map(_go_text, value))}]"]
    if isinstance(value, float) and not value.is_integer():
        return [f"{value:f}"]
    if isinstance(value, dict):
        return [re.sub("[<>&]", lambda match: f"\\u{ord(match[0]):04x}", compact_json(value))]
    return [plain_text(value) or '""']


def _go_text(value: Any) -> str:
    if isinstance(value, dict):
        return f"map[{' '.join(f'{key}:{_go_text(value[key])}' for key in sorted(value))}]"
    if isinstance(value, list):
        return f"[{' '.join(map(_go_text, value))}]"
    return "<nil>" if value is None else plain_text(value)


def _inline(default: str) -> Any:
    try:
        return load(default, "")
    except ReadError:
        return default


def undeclared(found: Annotations, data: dict[str, Any]) -> Iterator[Keys]:
    """The keys of the values that no annotation declares, which the generator refuses."""
    dotted = {name.partition(".")[0] for name in found.parameters if "." in name}
    pending: list[tuple[Keys, dict[str, Member], Any]] = [((), found.parameters, data)]
    for keys, members, mapping in pending:
        for key, value in mapping.items() if isinstance(mapping, dict) else ():
            if not (member := members.get(key)):
                if keys or key not in dotted:
                    yield (*keys, key)
            elif (fields := found.structs.get(member.base)) and not member.containers:
                pending.append(((*keys, key), fields, value))


def schema(found: Annotations, data: dict[str, Any]) -> GeneratedSchema:
    return _SchemaBuilder(found, data).result


class _SchemaBuilder:
    def __init__(self, found: Annotations, data: dict[str, Any]) -> None:
        self._found = found
        # A type has one default for each field, taken from any one place where the type is used.
        self._defaults: dict[int, list[Any]] = {}
        self._collect_defaults(found.parameters, data)
        self._origins: dict[Keys, Origin] = {(): Origin(1)}
        plain = {name: member for name, member in found.parameters.items() if "." not in name}
        root = {"title": TITLE, "type": "object", "properties": self._fields(plain, ())}
        dotted = {
            ("properties", name.partition(".")[0]) for name in found.parameters.keys() - plain
        }
        self.result = GeneratedSchema(root, self._origins, frozenset(dotted))

    def _collect_defaults(self, members: dict[str, Member], data: dict[str, Any]) -> None:
        for name, member in members.items():
            if (value := data.get(name)) is None:
                continue
            fields = self._found.structs.get(member.base)
            if fields and not member.containers and isinstance(value, dict):
                self._collect_defaults(fields, value)
                value = {}
            self._defaults.setdefault(member.line, []).append(value)

    def _fields(self, members: dict[str, Member], keys: Keys) -> dict[str, Schema]:
        return {
            name: self._member(member, (*keys, "properties", name))
            for name, member in members.items()
        }

    def _member(self, member: Member, keys: Keys) -> Schema:
        node = self._node(member, member.containers, keys) | member.constraints
        # controller-gen, which writes the schema, takes these for markers and notes.
        if member.description and not member.description.startswith(("+", "TODO", "---")):
            node["description"] = member.description
        is_string = member.base == "string" and not member.containers
        defaults = self._defaults.get(member.line, [])
        if member.default:
            defaults = [member.default.strip('"') if is_string else _inline(member.default)]
        if "" in defaults and not is_string:
            defaults = [None if default == "" else default for default in defaults]
        if defaults and defaults[0] is not None:
            node["default"] = defaults[0]
        self._origins[keys] = self._origins[keys]._replace(defaults=defaults)
        return node

    def _node(self, member: Member, containers: tuple[str, ...], keys: Keys) -> Schema:
        self._origins[keys] = Origin(member.line)
        if containers:
            _, kind, keyword = _ELEMENTS[containers[0]]
            return {"type": kind, keyword: self._node(member, containers[1:], (*keys, keyword))}
        if enum := self._found.enums.get(member.base):
            return {"type": _SCALARS.get(enum.base, "string"), "enum": enum.values}
        if (fields := self._found.structs.get(member.base)) is not None:
            if not fields:
                return {}  # only some releases give it a type
            node: Schema = {"type": "object", "properties": self._fields(fields, keys)}
            if required := [n for n, f in fields.items() if not (f.optional or f.wrappers)]:
                node["required"] = sorted(required)
            return node
        if kind := _SCALARS.get(member.base, ""):
            return {"type": kind}
        self._origins[keys] = Origin(member.line, opaque=True)
        return {}
