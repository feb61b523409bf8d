"""cozyvalues-gen's annotations: `## @param {type} name - text`, and the types that they use."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from crddoc import limits
from crddoc.errors import ReadError, did_you_mean
from crddoc.files.tree import Tree
from crddoc.readers.helm.values import Values, read_values
from crddoc.readers.yaml import plain_scalar
from crddoc.regexes import lazy_regex

_MARK = lazy_regex(r"# *+@(?:(?:param|field)[ \t]++|typedef[ \t]++|enum[ \t]++)\{")
_ANNOTATION = lazy_regex(r"\n[ \t]*+#++[ \t]++@(\w++)(?![^\s{])[ \t]*+(.*)")
_TEXT = r"(?:\s++-\s++(?P<text>.*))?"
_DEFAULT = r"""(?:"[^"]*+"|'[^']*+'|\{[^}]*+\}|\[[^\]]*+\]|\S++)"""
_MEMBER = lazy_regex(
    r"\{(?P<type>[^}]++)\}\s++(?P<name>\[?[\w.]++\]?)" + f"(?:=({_DEFAULT}))?{_TEXT}"
)
_TYPE = lazy_regex(r"\{(?P<type>[^}]++)\}\s++(?P<name>\w++)" + _TEXT)
_VALUE = lazy_regex(r"""(?:"([^"]++)"|'([^']++)'|([-\w.]++))""" + _TEXT)
# `[<key>]` tells readers that a type takes any key. The generator passes over it.
_PLACEHOLDER = lazy_regex(r"\{[^}]++\}\s++\[?<")
_WRAPPER = lazy_regex(r"\s*+(\*|\[\]|map\[[^\]]*+\])")
_FORMS = {
    "param": (_MEMBER, "{type} name - description"),
    "field": (_MEMBER, "{type} name - description"),
    "property": (_MEMBER, "{type} name - description"),
    "typedef": (_TYPE, "{struct} Name - description"),
    "enum": (_TYPE, "{string} Name - description"),
    "value": (_VALUE, 'word`, or `@value "any text"'),
}
CONSTRAINTS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern")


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

    def below(self, name: str) -> str:
        """How the names of its type's fields start, where it has this name."""
        return name + "".join("[i]" if each == "[]" else "[name]" for each in self.containers) + "."


class EnumType(NamedTuple):
    line: int
    base: str
    values: list[str]


class TypedValues(NamedTuple):
    parameters: dict[str, Member]
    structs: dict[str, dict[str, Member]]
    enums: dict[str, EnumType]
    errors: list[ReadError]

    def declares(self, name: str) -> bool:
        return name in self.structs or name in self.enums


def is_annotated(values: Values) -> bool:
    return _MARK.search(values.text) is not None


def read_annotations(tree: Tree, path: str) -> TypedValues:
    reader = _AnnotationReader(path)
    for line, tag, rest in _annotations(tree.memo(read_values, path).text):
        reader.read(line, tag, rest)
    if not reader.found.errors:
        _check_types(reader.found, path)
    return reader.found


def _annotations(text: str) -> Iterator[tuple[int, str, str]]:
    """The line, the tag and the rest of each annotation."""
    text = "\n" + text
    line, position = 0, 0
    for match in _ANNOTATION.finditer(text):
        line += text.count("\n", position, match.end())
        position = match.end()
        yield line, match[1], match[2].rstrip()


class _AnnotationReader:
    """An annotation adds to the latest type, enum or member before it."""

    def __init__(self, file: str) -> None:
        self.found = TypedValues({}, {}, {}, [])
        self._file = file
        self._fields: dict[str, Member] | None = None
        self._latest: Member | EnumType | None = None
        self._in_typedef = False

    def read(self, line: int, tag: str, rest: str) -> None:
        if tag in ("typedef", "param", "enum", "section"):
            self._in_typedef = tag == "typedef"
        if tag in CONSTRAINTS:
            self._constrain(tag, rest)
        if tag not in _FORMS or _PLACEHOLDER.match(rest):
            return
        pattern, form = _FORMS[tag]
        if match := pattern.fullmatch(rest):
            self._declare(line, tag, match)
        else:
            self._fail(line, f"malformed @{tag}: write `@{tag} {form}`")

    def _constrain(self, tag: str, rest: str) -> None:
        if rest and isinstance(self._latest, Member):
            self._latest.constraints[tag] = rest if tag == "pattern" else plain_scalar(rest)

    def _declare(self, line: int, tag: str, match: re.Match[str]) -> None:
        if tag == "value":
            if isinstance(self._latest, EnumType):
                self._latest.values.append(match[1] or match[2] or match[3])
        elif tag == "enum":
            self._latest = EnumType(line, match["type"].strip(), [])
            self.found.enums[match["name"]] = self._latest
        elif tag == "typedef":
            self._latest = None
            self._fields = self.found.structs.setdefault(match["name"], {})
        elif tag == "param":
            self._add(self.found.parameters, _member(match, line, detached=False))
        elif self._fields is None:
            self._fail(line, f"@{tag} follows no @typedef")
        else:
            self._add(self._fields, _member(match, line, detached=not self._in_typedef))

    def _add(self, members: dict[str, Member], member: Member) -> None:
        self._latest = members[member.name] = member

    def _fail(self, line: int, cause: str) -> None:
        self.found.errors.append(ReadError(self._file, line, cause))


def _member(match: re.Match[str], line: int, detached: bool) -> Member:
    written, wrappers, position = match["type"], [], 0
    while wrapper := _WRAPPER.match(written, position):
        wrappers.append("map" if wrapper[1].startswith("map") else wrapper[1])
        position = wrapper.end()
    name, base = match["name"], written[position:].strip()
    optional = name.startswith("[") and name.endswith("]")
    name, text = name.strip("[]"), match["text"] or ""
    return Member(name, line, tuple(wrappers), base, optional, match[3], text, {}, detached)


def _check_types(found: TypedValues, file: str) -> None:
    """Types must exist and stay finite. Lower-case ones may be built into a newer release."""
    sizes: dict[str, tuple[int, int]] = {}

    def measure(members: dict[str, Member], above: tuple[str, ...]) -> tuple[int, int]:
        nodes, depth = 0, 0
        for member in members.values():
            base = member.base
            _check_base(found, member, above, file)
            if base in found.structs and base not in sizes and len(above) < limits.NESTING:
                sizes[base] = measure(found.structs[base], (*above, base))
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


def _check_base(found: TypedValues, member: Member, above: tuple[str, ...], file: str) -> None:
    base = member.base
    if base in above:
        raise ReadError(file, member.line, f"type {base} contains itself")
    if not found.declares(base) and not base[:1].islower():
        near = did_you_mean(base, [*found.structs, *found.enums])
        raise ReadError(file, member.line, f"no @typedef or @enum declares {base!r}{near}")
