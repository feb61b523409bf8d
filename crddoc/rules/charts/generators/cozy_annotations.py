"""cozyvalues-gen's annotations: `## @param {type} name - text`, and the types that they use."""

import re
from typing import Any, NamedTuple

from crddoc import limits
from crddoc.errors import ReadError, did_you_mean
from crddoc.files.tree import Tree
from crddoc.readers.helm.values import Values, read_values
from crddoc.readers.yaml import plain_scalar

_MARK = re.compile(r"# *+@(?:(?:param|field)[ \t]++|typedef[ \t]++|enum[ \t]++)\{")
_ANNOTATION = re.compile(r"\n[ \t]*+#++[ \t]++@(\w++)(?![^\s{])[ \t]*+(.*)")
_TEXT = r"(?:\s++-\s++(?P<text>.*))?"
_DEFAULT = r"""(?:"[^"]*+"|'[^']*+'|\{[^}]*+\}|\[[^\]]*+\]|\S++)"""
_MEMBER = re.compile(
    r"\{(?P<type>[^}]++)\}\s++(?P<name>\[?[\w.]++\]?)" + f"(?:=({_DEFAULT}))?{_TEXT}"
)
_TYPE = re.compile(r"\{(?P<type>[^}]++)\}\s++(?P<name>\w++)" + _TEXT)
_VALUE = re.compile(r"""(?:"([^"]++)"|'([^']++)'|([-\w.]++))""" + _TEXT)
# `[<key>]` tells readers that a type takes any key. The generator passes over it.
_PLACEHOLDER = re.compile(r"\{[^}]++\}\s++\[?<")
_WRAPPER = re.compile(r"\s*+(\*|\[\]|map\[[^\]]*+\])")
_FORMS = {
    "param": (_MEMBER, "{type} name - description"),
    "field": (_MEMBER, "{type} name - description"),
    "property": (_MEMBER, "{type} name - description"),
    "typedef": (_TYPE, "{struct} Name - description"),
    "enum": (_TYPE, "{string} Name - description"),
    "value": (_VALUE, 'word`, or `@value "any text"'),
}
_BOUNDS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")


class Member(NamedTuple):
    """A parameter, or a field of a type."""

    name: str
    line: int
    wrappers: tuple[str, ...]  # "*", "[]" or "map", outermost first
    base: str
    optional: bool
    default: str | None
    description: str
    constraints: dict[str, Any]
    detached: bool  # a field parted from its @typedef reaches the schema, but not the table

    @property
    def containers(self) -> tuple[str, ...]:
        return tuple(wrapper for wrapper in self.wrappers if wrapper != "*")


class Enum(NamedTuple):
    line: int
    base: str
    values: list[str]


class Annotations(NamedTuple):
    parameters: dict[str, Member]
    structs: dict[str, dict[str, Member]]
    enums: dict[str, Enum]
    errors: list[ReadError]


def is_annotated(values: Values) -> bool:
    return _MARK.search(values.text) is not None


def read_annotations(tree: Tree, path: str) -> Annotations:
    return parse_annotations(tree.memo(read_values, path).text, path)


def parse_annotations(text: str, file: str) -> Annotations:
    found = Annotations({}, {}, {}, [])
    fields: dict[str, Member] | None = None
    enum: Enum | None = None
    member: Member | None = None
    text = "\n" + text
    line, position, in_typedef = 0, 0, False
    for annotation in _ANNOTATION.finditer(text):
        line += text.count("\n", position, annotation.end())
        position = annotation.end()
        tag, rest = annotation[1], annotation[2].rstrip()
        if tag in ("typedef", "param", "enum", "section"):
            in_typedef = tag == "typedef"
        if tag not in _FORMS:
            if member and rest and tag in (*_BOUNDS, "pattern"):
                member.constraints[tag] = rest if tag == "pattern" else plain_scalar(rest)
        elif _PLACEHOLDER.match(rest):
            continue
        elif not (match := _FORMS[tag][0].fullmatch(rest)):
            cause = f"malformed @{tag}: write `@{tag} {_FORMS[tag][1]}`"
            found.errors.append(ReadError(file, line, cause))
        elif tag == "value":
            if enum:
                enum.values.append(match[1] or match[2] or match[3])
        elif tag == "enum":
            member, enum = None, Enum(line, match["type"].strip(), [])
            found.enums[match["name"]] = enum
        elif tag == "typedef":
            member, enum, fields = None, None, found.structs.setdefault(match["name"], {})
        else:
            member, enum = _member(match, line, tag != "param" and not in_typedef), None
            if tag == "param":
                found.parameters[member.name] = member
            elif fields is None:
                found.errors.append(ReadError(file, line, f"@{tag} follows no @typedef"))
            else:
                fields[member.name] = member
    if not found.errors:
        _check_types(found, file)
    return found


def _member(match: re.Match[str], line: int, detached: bool) -> Member:
    written, wrappers, position = match["type"], [], 0
    while wrapper := _WRAPPER.match(written, position):
        wrappers.append(wrapper[1][:3])
        position = wrapper.end()
    name, base = match["name"], written[position:].strip()
    optional = name.startswith("[") and name.endswith("]")
    name, text = name.strip("[]"), match["text"] or ""
    return Member(name, line, tuple(wrappers), base, optional, match[3], text, {}, detached)


def _check_types(found: Annotations, file: str) -> None:
    """Types must exist and stay finite. Lower-case ones may be built into a newer release."""
    sizes: dict[str, tuple[int, int]] = {}

    def measure(members: dict[str, Member], above: tuple[str, ...]) -> tuple[int, int]:
        nodes, depth = 0, 0
        for member in members.values():
            base = member.base
            if base in above:
                raise ReadError(file, member.line, f"type {base} contains itself")
            if base in found.structs and base not in sizes and len(above) < limits.NESTING:
                sizes[base] = measure(found.structs[base], (*above, base))
            elif base not in found.structs and base not in found.enums and not base[:1].islower():
                near = did_you_mean(base, [*found.structs, *found.enums])
                raise ReadError(file, member.line, f"no @typedef or @enum declares {base!r}{near}")
            below = sizes.get(base, (0, 0))
            steps = 1 + len(member.wrappers)
            nodes, depth = nodes + below[0] + steps, max(depth, below[1] + steps)
            if nodes > limits.SCHEMA_NODES or depth * 2 > limits.NESTING:
                cause = f"{limits.SCHEMA_NODES:,} nodes or {limits.NESTING // 2} levels"
                raise ReadError(file, member.line, f"types expand past the limit of {cause}")
        return nodes, depth

    try:
        measure(found.parameters, ())
    except ReadError as error:
        found.errors.append(error)
