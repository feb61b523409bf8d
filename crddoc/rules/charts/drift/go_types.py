"""Compares the Go types that cozyvalues-gen writes with the annotations."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from crddoc.edits import ReplaceText
from crddoc.findings import Place
from crddoc.readers.yaml import plain_scalar
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.generators.cozy import CozyValuesGen
from crddoc.rules.charts.generators.cozy_annotations import CONSTRAINTS, Member
from crddoc.rules.charts.generators.output import compact_json, plain_text
from crddoc.rules.stale import LEFT_OVER, MISSING, Original, StalePart
from crddoc.schema.walk import Schema

ROOT = "ConfigSpec"  # the struct of the parameters

# The generator's layout is fixed, so patterns find what a parser would.
_STRUCT = lazy_regex(r"\ntype (\w++) struct \{\n((?:\t.*\n)*+)")
_FIELD = lazy_regex(
    r"(?P<comment>\t// (?!\+).*\n)?(?P<markers>(?:\t// \+.*\n)*+)"
    r'\t\w++ ++(?P<type>\S++) ++`json:"(?P<name>[^",]++)(?P<omitted>,omitempty)?.*\n'
)
_MARKER = lazy_regex(r"\+kubebuilder:(?:validation:)?(\w++):?=(.*)")
_ENUM = lazy_regex(r"\n// \+kubebuilder:validation:Enum=(.*)\ntype (\w++) ")
_GO_TYPES = {"quantity": "Quantity", "duration": "Duration", "time": "Time"}
_GO_TYPES |= {"object": "RawExtension", "intOrString": "IntOrString"}
_PLAIN_TYPES = ("string", "bool", "int", "int32", "int64", "float32", "float64")

Fields = dict[str, re.Match[str]]  # by JSON name


class GoTypes(NamedTuple):
    file: str
    source: str
    structs: dict[str, Fields]

    @property
    def outline(self) -> Schema:
        """The parameters and their descriptions, by which the file's chart is known."""
        fields = self.structs.get(ROOT, {})
        described = {name: {"description": _description(field)} for name, field in fields.items()}
        return {"properties": described}

    def place(self, offset: int, name: str) -> Place:
        return Place(self.file, self.source.count("\n", 0, offset) + 1, name)


def parse_go_types(source: str, file: str) -> GoTypes:
    structs = {
        struct[1]: {field["name"]: field for field in _FIELD.finditer(source, *struct.span(2))}
        for struct in _STRUCT.finditer(source)
    }
    return GoTypes(file, source, structs)


class _Stale(NamedTuple):
    """One thing about a field, as the file has it and as it should be."""

    aspect: str
    written: str
    wanted: str
    span: tuple[int, int]
    replacement: str | None = None


class GoComparison:
    def __init__(self, go: GoTypes, generator: CozyValuesGen, values_file: str) -> None:
        self._go = go
        self._generator = generator
        self._found = generator.annotations
        self._values_file = values_file
        self._seen: set[str] = set()

    def stale_parts(self) -> Iterator[StalePart]:
        return self._in_struct(ROOT, self._found.parameters, "")

    def _in_struct(
        self, go_name: str, members: dict[str, Member], path: str
    ) -> Iterator[StalePart]:
        """A type is compared once, under the first parameter that has it."""
        if go_name in self._seen or go_name not in self._go.structs:
            return
        self._seen.add(go_name)
        fields = self._go.structs[go_name]
        start = self._go.source.find(f"type {go_name} struct")
        for name, member in members.items():
            original = Original(self._values_file, member.line, path + name)
            if name in fields:
                yield from (
                    self._part(original, each) for each in self._stale(member, fields[name])
                )
                inner = self._found.structs.get(member.base, {})
                yield from self._in_struct(_go_name(member.base), inner, member.below(path + name))
            elif "." not in name:
                yield StalePart(original, MISSING, self._go.place(start, original.label))
        declared = {name.partition(".")[0] for name in members}
        for name in (name for name in fields if name not in declared):
            place = self._go.place(fields[name].start("type"), path + name)
            yield StalePart(Original(self._values_file, 0, path + name), LEFT_OVER, place)

    def _part(self, original: Original, stale: _Stale) -> StalePart:
        go = self._go
        place = go.place(stale.span[0], original.label)
        part = StalePart(original, stale.aspect, place, (stale.written, stale.wanted))
        if stale.replacement is None:
            return part
        edit = ReplaceText(go.file, go.source, *stale.span, stale.replacement, "the comments")
        return part._replace(edits=(edit,))

    def _stale(self, member: Member, field: re.Match[str]) -> Iterator[_Stale]:
        written = _description(field)
        if written.split() != member.description.split() and member.description[:1] != "+":
            # Where a comment comes or goes, gofmt aligns the fields anew.
            is_reworded = written and member.description
            comment = f"\t// {member.description}\n" if is_reworded else None
            span = field.start(), field.start("markers")
            yield _Stale("description", written, member.description, span, comment)
        yield from self._stale_type(member, field)
        yield from self._stale_markers(member, field)
        yield from self._stale_enum(member)

    def _stale_type(self, member: Member, field: re.Match[str]) -> Iterator[_Stale]:
        is_named = member.base in _PLAIN_TYPES or self._found.declares(member.base)
        base = _go_name(member.base) if is_named else _GO_TYPES.get(member.base)
        written = re.sub(r"\*|\w++\.", "", field["type"])
        wanted = "".join(member.containers).replace("map", "map[string]") + (base or "")
        if base and len(member.wrappers) < 2 and written != wanted:
            yield _Stale("type", written, wanted, field.span("type"))
        elif bool(field["omitted"]) != bool(member.optional or member.wrappers):
            presence = ("optional", "required") if field["omitted"] else ("required", "optional")
            yield _Stale("requirement", *presence, field.span("type"))

    def _stale_markers(self, member: Member, field: re.Match[str]) -> Iterator[_Stale]:
        found = _MARKER.finditer(field.string, *field.span("markers"))
        markers = {marker[1][0].lower() + marker[1][1:]: marker for marker in found}
        for keyword, values in self._marked_values(member).items():
            marker = markers.get(keyword)
            written = _scalar(marker[2]) if marker else None
            if _shown(written) in map(_shown, values):
                continue
            is_changed = marker is not None and values[0] is not None
            literal = _literal(values[0], member, keyword) if is_changed else None
            span = marker.span(2) if marker else field.span("type")
            yield _Stale(keyword, _shown(written), _shown(values[0]), span, literal)

    def _marked_values(self, member: Member) -> dict[str, list[Any]]:
        """What each marker may hold, with None for no marker. Only scalar defaults are known."""
        values = {keyword: [member.constraints.get(keyword)] for keyword in CONSTRAINTS}
        defaults = self._generator.defaults_of(member) or [None]
        is_scalar = not any(isinstance(default, list | dict) for default in defaults)
        is_struct = member.base in self._found.structs
        if is_scalar and not (member.containers or is_struct):
            values["default"] = defaults
        return values

    def _stale_enum(self, member: Member) -> Iterator[_Stale]:
        enum = self._found.enums.get(member.base)
        markers = _ENUM.finditer(self._go.source) if enum else ()
        for marker in (each for each in markers if each[2] == _go_name(member.base)):
            assert enum is not None
            written = [_shown(_scalar(value)) for value in marker[1].split(";")]
            if written != enum.values:
                literal = ";".join(map(compact_json, enum.values))
                texts = " ".join(written), " ".join(enum.values)
                yield _Stale("enum", *texts, marker.span(1), literal)


def _description(field: re.Match[str]) -> str:
    return (field["comment"] or "").removeprefix("\t//").strip()


def _go_name(name: str) -> str:
    if name in _PLAIN_TYPES:
        return name
    camel = "".join(word[:1].upper() + word[1:] for word in re.split("[-_]", name))
    return "Values" + camel if camel in ("Config", ROOT) else camel


def _scalar(literal: str) -> Any:
    try:
        return json.loads(literal)
    except (ValueError, RecursionError):
        return plain_scalar(literal)


def _shown(value: Any) -> str:
    """An empty string counts as no value, for releases differ in when they write it."""
    return "" if value is None else plain_text(value)


def _literal(value: Any, member: Member, keyword: str) -> str:
    is_quoted = keyword == "default" and member.base == "string"
    return compact_json(plain_text(value) if is_quoted else value)
