"""The table and the schema that cozyvalues-gen writes."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from crddoc.errors import ReadError
from crddoc.readers.helm.values import Values
from crddoc.readers.yaml import Keys, load
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.generators.cozy_annotations import Member, TypedValues
from crddoc.rules.charts.generators.output import (
    TITLE,
    GeneratedSchema,
    NodeSource,
    Parameter,
    compact_json,
    plain_text,
)
from crddoc.schema.compare import ABSENT
from crddoc.schema.keywords import INT_OR_STRING, PRESERVE_UNKNOWN
from crddoc.schema.walk import Schema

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
_ELEMENTS = {"[]": ("array", "items"), "map": ("object", "additionalProperties")}
_NUMBER = r"(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))"
_NUMBER_OR_TEXT = {
    "anyOf": [{"type": "integer"}, {"type": "string"}],
    INT_OR_STRING: True,
}
_UNCOMPARED: dict[str, Schema] = {
    **{name: {"format": name} for name in [*_FORMATS.split(), "int32", "int64"]},
    "object": {PRESERVE_UNKNOWN: True},
    "quantity": {
        "pattern": f"^{_NUMBER}(([KMGTPE]i)|[numkMGTPE]|([eE]{_NUMBER}))?$",
        **_NUMBER_OR_TEXT,
    },
}
_KEYWORD_ORDER = (
    *("title", "description", "type", "format", "default", "maximum", "minimum", "maxLength"),
    *("minLength", "pattern", "maxItems", "minItems", "enum", "required", "items", "anyOf"),
    *("properties", "additionalProperties", PRESERVE_UNKNOWN),
    INT_OR_STRING,
)
# The inline defaults that the table shows as they are written.
_SIMPLE_DEFAULT = lazy_regex(r'"[^"]++"|true|false|-?\d++(?:\.\d++)?')
# The table is written by a YAML 1.2 reader, which keeps these as words.
_BOOLEANS = {
    value: [form for word in words.split() for form in (word, word.title(), word.upper())]
    for value, words in ((True, "true yes on y"), (False, "false no off n"))
}
_SECTION = lazy_regex(r"\s*+#++\s*+@section\b")


class CozyValuesGen:
    name = "cozyvalues-gen"
    columns: tuple[str, ...] = ("name", "description", "type", "value")

    def __init__(self, found: TypedValues, values: Values) -> None:
        self.annotations = found
        self._values = values
        self.errors = found.errors
        self.ignored: list[ReadError] = []

    def rows(self) -> list[Parameter]:
        found = self.annotations
        headings = [n for n, line in enumerate(self._values.lines, 1) if _SECTION.match(line)]
        return [
            row._replace(section=str(bisect(headings, member.line)))
            for name, member in found.parameters.items()
            for row in _rows(found, {name: member}, self._values.data, "", optional=False)
        ]

    def schema(self) -> GeneratedSchema:
        return self._builder.result

    def defaults_of(self, member: Member) -> list[Any]:
        """Those that the generator may pick for the schema and the Go."""
        return self._builder.defaults_of(member)

    @cached_property
    def _builder(self) -> "_SchemaBuilder":
        return _SchemaBuilder(self.annotations, self._values.data)

    def undeclared(self) -> Iterator[Keys]:
        parameters = self.annotations.parameters
        dotted = {(name.partition(".")[0],) for name in parameters if "." in name}
        every = _undeclared(self.annotations, parameters, self._values.data, ())
        return (keys for keys in every if keys not in dotted)

    def valueless(self) -> list[tuple[str, int]]:
        return []


def _undeclared(
    found: TypedValues, members: dict[str, Member], data: Any, keys: Keys
) -> Iterator[Keys]:
    for key, value in data.items() if isinstance(data, dict) else ():
        if not (member := members.get(key)):
            yield (*keys, key)
        elif fields := _own_fields(found, member):
            yield from _undeclared(found, fields, value, (*keys, key))


def _own_fields(found: TypedValues, member: Member) -> dict[str, Member]:
    """The fields of a member that is one struct, and no list or map of them."""
    return {} if member.containers else found.structs.get(member.base, {})


def _rows(
    found: TypedValues, members: dict[str, Member], data: Any, prefix: str, optional: bool
) -> Iterator[Parameter]:
    for member in members.values():
        value = data.get(member.name, ABSENT) if isinstance(data, dict) else ABSENT
        row = _row(found, member, value, prefix, optional)
        yield row
        if fields := found.structs.get(member.base):
            below = member.below(row.name)
            value = None if member.containers else value
            yield from _rows(found, fields, value, below, row.optional or not _is_regular(member))


def _row(found: TypedValues, member: Member, value: Any, prefix: str, optional: bool) -> Parameter:
    optional = optional or member.detached or "." in member.name
    row = Parameter(prefix + member.name, member.line, [member.description], (), (), optional)
    is_known = member.base in _SCALARS or found.declares(member.base)
    if not (is_known and _is_regular(member)):
        return row
    default = _shown_default(found, member, value, at_top=not prefix)
    return row._replace(default=default, type=[_type(found, member)])


def _is_regular(member: Member) -> bool:
    """Whether all releases give a member the same type and default."""
    return len(member.wrappers) < 2 and "." not in member.name


def _type(found: TypedValues, member: Member) -> str:
    base, wrapper = member.base, "".join(member.wrappers)
    if wrapper == "map":
        return f"map[string]{base if base in _SCALARS else 'object'}"
    if base in found.enums:
        return wrapper + found.enums[base].base
    return wrapper + (base if base in _SCALARS else "object")


def _shown_default(found: TypedValues, member: Member, value: Any, at_top: bool) -> list[str]:
    wrapper = "".join(member.wrappers)
    if not at_top and member.default and _shows_inline_default(found, member, value):
        return _shown_inline(member.default)
    if wrapper == "map":
        return [_shown_map(found, member, value, at_top)]
    if value in (ABSENT, None) or member.base in found.structs:
        return [_placeholder(member, value)]
    is_optional_enum = wrapper == "*" and member.base in found.enums
    return ["null"] if is_optional_enum and at_top else _shown(value)


def _shows_inline_default(found: TypedValues, member: Member, value: Any) -> bool:
    """Whether a field has no value to show in its place: it is unset, or it is one struct."""
    is_one_struct = member.base in found.structs and member.wrappers in ((), ("*",))
    return value is ABSENT or is_one_struct


def _shown_inline(default: str) -> list[str]:
    return _shown(_inline(default.strip('"'))) if _SIMPLE_DEFAULT.fullmatch(default) else []


def _shown_map(found: TypedValues, member: Member, value: Any, at_top: bool) -> str:
    return "{...}" if at_top and found.structs.get(member.base) and value != {} else "{}"


def _placeholder(member: Member, value: Any) -> str:
    """What stands for a struct, or for a value that is not set."""
    if member.wrappers == ("[]",):
        return "[...]" if isinstance(value, list) and value else "[]"
    return "null" if member.wrappers == ("*",) else _ZEROS.get(member.base, "{}")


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


class _SchemaBuilder:
    def __init__(self, found: TypedValues, data: dict[str, Any]) -> None:
        self._found = found
        # A type has one default for each field, taken from any one place where the type is used.
        self._defaults: dict[int, list[Any]] = {}
        self._collect_defaults(found.parameters, data)
        self._origins: dict[Keys, NodeSource] = {(): NodeSource(1)}
        plain = {name: member for name, member in found.parameters.items() if "." not in name}
        root = {"title": TITLE, "type": "object", "properties": self._fields(plain, ())}
        dotted = {
            ("properties", name.partition(".")[0]) for name in found.parameters.keys() - plain
        }
        self.result = GeneratedSchema(root, self._origins, _KEYWORD_ORDER, frozenset(dotted))

    def _collect_defaults(self, members: dict[str, Member], data: dict[str, Any]) -> None:
        for name, member in members.items():
            if (value := data.get(name)) is None:
                continue
            fields = _own_fields(self._found, member)
            if fields and isinstance(value, dict):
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
        defaults = self.defaults_of(member)
        if defaults and defaults[0] is not None:
            node["default"] = defaults[0]
        self._origins[keys] = self._origins[keys]._replace(defaults=defaults)
        return node

    def defaults_of(self, member: Member) -> list[Any]:
        given = self._defaults.get(member.line, [])
        if member.base == "string" and not member.containers:
            return [member.default.strip('"')] if member.default else given
        defaults = [_inline(member.default)] if member.default else given
        return [None if default == "" else default for default in defaults]

    def _struct(self, fields: dict[str, Member], keys: Keys) -> Schema:
        if not fields:
            return {}  # only some releases give it a type
        by_name = dict(sorted(fields.items()))
        node: Schema = {"type": "object", "properties": self._fields(by_name, keys)}
        required = [
            name for name, field in fields.items() if not (field.optional or field.wrappers)
        ]
        return node | {"required": sorted(required)} if required else node

    def _node(self, member: Member, containers: tuple[str, ...], keys: Keys) -> Schema:
        self._origins[keys] = NodeSource(member.line)
        if containers:
            kind, keyword = _ELEMENTS[containers[0]]
            return {"type": kind, keyword: self._node(member, containers[1:], (*keys, keyword))}
        if enum := self._found.enums.get(member.base):
            return {"type": _SCALARS.get(enum.base, "string"), "enum": enum.values}
        if (fields := self._found.structs.get(member.base)) is not None:
            return self._struct(fields, keys)
        kind, uncompared = _SCALARS.get(member.base, ""), _UNCOMPARED.get(member.base, {})
        self._origins[keys] = NodeSource(member.line, opaque=not kind, uncompared=uncompared)
        return {"type": kind} if kind else {}
