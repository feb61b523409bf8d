"""The types that one Go file declares, as plain data."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from crddoc import limits
from crddoc.errors import ReadError
from crddoc.files.tree import Tree, decode
from crddoc.readers.go.comments import Doc, Located, read_doc
from crddoc.readers.go.struct_lines import Hollowed, Line, hollow_out
from crddoc.readers.go.syntax import (
    Syntax,
    line_of,
    parse_source,
    parse_without_code,
    string_of,
    unquote,
    without_code,
)
from crddoc.readers.go.toplevel import Declaration, Import, top_level_of
from crddoc.regexes import lazy_regex

_COMPOSITES = ("pointer", "slice", "array", "map")
_TAG_ENTRY = lazy_regex(r' *([^\x00-\x20:"\x7f]+):("(?:[^"\\]|\\.)*+")')


class TypeExpr(NamedTuple):
    kind: str  # name, pointer, slice, array, map, struct or unsupported
    name: str = ""  # for unsupported, the source text
    qualifier: str = ""
    element: "TypeExpr | None" = None
    fields: tuple["Field", ...] = ()
    key: "TypeExpr | None" = None  # of a map

    @property
    def innermost(self) -> "TypeExpr":
        """The type within all pointers, lists and maps."""
        return self.element.innermost if self.element else self


class Field(NamedTuple):
    name: str  # empty when embedded
    type: TypeExpr
    tag: str
    line: int
    gap: bytes
    opens_block: bool

    @property
    def doc(self) -> Doc:
        return read_doc(self.gap, self.opens_block)

    @property
    def label(self) -> str:
        """The name that Go code uses for the field, embedded or not."""
        return self.name or (self.type.element or self.type).name

    @property
    def json_name(self) -> str:
        """The name in its `json` tag, or nothing."""
        return (json_tag(self.tag) or ("",))[0]


class TypeDecl(NamedTuple):
    name: str
    type: TypeExpr
    is_alias: bool
    line: int
    gap: bytes
    opens_block: bool

    @property
    def doc(self) -> Doc:
        return read_doc(self.gap, self.opens_block)

    @property
    def label(self) -> str:
        return self.name

    @property
    def has_object_meta(self) -> bool:
        """Whether it looks like a kind, by the names of its fields alone."""
        return any(field.label == "ObjectMeta" for field in self.type.fields)


class GoFile(NamedTuple):
    path: str
    package: str
    imports: list[Import]
    types: dict[str, TypeDecl]
    methods: set[tuple[str, str]]  # receiver type and method name
    package_markers: list[Located]  # with absolute lines


@lru_cache(maxsize=4096)
def json_tag(tag: str) -> tuple[str, ...] | None:
    """The name and options in a struct tag's `json` entry, if it has one."""
    position = 0
    while match := _TAG_ENTRY.match(tag, position):
        if match[1] == "json":
            try:
                return tuple(unquote(match[2]).split(","))
            except ValueError:
                return None
        position = match.end()
    return None


def read_go_file(tree: Tree, path: str) -> GoFile:
    return read_types(tree.source(path), path)


def read_types(source: bytes, path: str, lines_before: int = 0) -> GoFile:
    decode(source, path)
    hollowed = hollow_out(without_code(source.replace(b"\r", b"")))
    with suppress(ReadError):  # the whole source tells where, and whether anything is wrong
        if _learn_shapes(hollowed, path):
            file = _read(parse_source(hollowed.source, path), hollowed.bodies, path, lines_before)
            if not hollowed.bodies:  # any that no type has taken was in a comment or a string
                return file
    return _read(parse_without_code(source, path), {}, path, lines_before)


def _read(syntax: Syntax, bodies: dict[int, list[Line]], path: str, lines_before: int) -> GoFile:
    top = top_level_of(syntax, path, ("type", "func"))
    reader = _TypeReader(syntax, bodies, path, lines_before)
    types = {found.name: reader.read(found) for found in top.declarations if found.kind == "type"}
    methods = {(found.receiver, found.name) for found in top.declarations if found.receiver}
    return GoFile(path, top.package, top.imports, types, methods, top.package_markers)


# A field's names, type, tag and length.
_Shape = tuple[list[str], TypeExpr, str, int]
_SHAPES: dict[bytes, _Shape] = {}  # by a line that starts with the field
_TYPES: dict[bytes, TypeExpr] = {}  # by their text


def _learn_shapes(hollowed: Hollowed, path: str) -> bool:
    """Parse the lines that no earlier file had. False unless each is exactly one field."""
    lines = [code for body in hollowed.bodies.values() for _, code in body if code not in _SHAPES]
    if not (lines := list(dict.fromkeys(lines))):
        return True
    syntax = parse_source(b"type _ struct {\n%b\n}" % b"\n".join(lines), path)
    struct = syntax.root.children[0].children[1].children[1]
    fields = _field_nodes(struct.children[1])
    extents = [(*field.start_point, field.end_point[0]) for field in fields]
    if extents != [(row, 0, row) for row in range(1, len(lines) + 1)]:
        return False
    reader = _TypeReader(syntax, {}, path, 0)
    _SHAPES.update(zip(lines, [reader.shape(field, 1) for field in fields], strict=True))
    return True


def _field_nodes(body: Node) -> list[Node]:
    return [node for node in body.named_children if node.type == "field_declaration"]


class _TypeReader:
    def __init__(
        self, syntax: Syntax, bodies: dict[int, list[Line]], path: str, lines_before: int
    ) -> None:
        self._syntax = syntax
        self._source = syntax.source
        self._bodies = bodies
        self._path = path
        self._lines_before = lines_before

    def read(self, found: Declaration) -> TypeDecl:
        expr = self._type(found.node.child_by_field_name("type") or found.node, 0)
        is_alias = found.node.type == "type_alias"
        line = found.line + self._lines_before
        return TypeDecl(found.name, expr, is_alias, line, found.gap, found.opens_block)

    def _type(self, node: Node, depth: int) -> TypeExpr:
        if depth > limits.NESTING:
            raise ReadError(self._path, line_of(node), f"a type is {limits.TOO_DEEP}")
        kind = node.type.removesuffix("_type")
        if kind == "struct":
            return TypeExpr(kind, fields=self._fields(node.named_children[-1], depth + 1))
        text = self._source[node.start_byte : node.end_byte]
        if (expr := _TYPES.get(text)) is None:
            expr = (
                self._composite(node, kind, depth)
                if kind in _COMPOSITES
                else self._name(node, kind)
            )
            if b"{" not in text:  # fields carry their own lines
                _TYPES[text] = expr
        return expr

    def _composite(self, node: Node, kind: str, depth: int) -> TypeExpr:
        parts = [child for child in node.named_children if not child.is_extra]
        element = self._type(parts[-1], depth + 1)
        key = self._type(parts[0], depth + 1) if kind == "map" else None
        return TypeExpr(kind, element=element, key=key)

    def _name(self, node: Node, kind: str) -> TypeExpr:
        syntax = self._syntax
        if kind == "qualified":
            return TypeExpr("name", syntax.text_of(node, "name"), syntax.text_of(node, "package"))
        return TypeExpr("name" if kind == "type_identifier" else "unsupported", syntax.text(node))

    def _fields(self, body: Node, depth: int) -> tuple[Field, ...]:
        line = line_of(body) + self._lines_before
        if (lines := self._bodies.pop(body.start_byte, None)) is not None:
            return _fields_on(lines, line)
        fields: list[Field] = []
        end = body.start_byte + 1
        for node in _field_nodes(body):
            names, type_expr, tag, length = self.shape(node, depth)
            gap, end = self._source[end : node.start_byte], node.start_byte + length
            line, opens_block = line_of(node) + self._lines_before, not fields
            fields += [Field(name, type_expr, tag, line, gap, opens_block) for name in names]
        return tuple(fields)

    def shape(self, node: Node, depth: int) -> _Shape:
        parts = [part for part in node.named_children if not part.is_extra]
        start, end = node.start_byte, parts[-1].end_byte
        has_tag = self._source[end - 1] in b'`"'
        tag = string_of(self._syntax, parts.pop(), self._path) if has_tag else ""
        type_expr = self._type(parts.pop(), depth)
        if not parts and self._source[start] == ord("*"):
            type_expr = TypeExpr("pointer", element=type_expr)
        return list(map(self._syntax.text, parts)) or [""], type_expr, tag, end - start


def _fields_on(lines: list[Line], line: int) -> tuple[Field, ...]:
    """Those of a struct that was hollowed out, and that opens on some line."""
    fields: list[Field] = []
    trailing = b""
    for gap, code in lines:
        names, type_expr, tag, length = _SHAPES[code]
        line, opens_block = line + gap.count(b"\n"), not fields
        for name in names:
            fields.append(Field(name, type_expr, tag, line, trailing + gap, opens_block))
        trailing = code[length:]
    return tuple(fields)
