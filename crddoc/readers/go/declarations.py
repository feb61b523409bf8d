"""The declarations of one Go file, as plain data."""

import re
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from crddoc import limits
from crddoc.errors import ReadError
from crddoc.files.tree import Tree
from crddoc.readers.go.comments import Doc, Located, markers_in, read_doc, split_groups
from crddoc.readers.go.syntax import Syntax, line_of, parse, unquote

_TAG_ENTRY = re.compile(r' *([^\x00-\x20:"\x7f]+):("(?:[^"\\]|\\.)*+")')


class TypeExpr(NamedTuple):
    kind: str  # name, pointer, slice, array, map, struct or unsupported
    name: str = ""  # for unsupported, the source text
    qualifier: str = ""
    element: "TypeExpr | None" = None
    fields: tuple["Field", ...] = ()


class Field(NamedTuple):
    name: str  # empty when embedded
    type: TypeExpr
    tag: str
    line: int
    gap: bytes
    is_first: bool

    @property
    def doc(self) -> Doc:
        return read_doc(self.gap, self.is_first)

    @property
    def label(self) -> str:
        """The name that Go code uses for the field, embedded or not."""
        return self.name or (self.type.element or self.type).name


class TypeDecl(NamedTuple):
    name: str
    type: TypeExpr
    is_alias: bool
    line: int
    gap: bytes
    is_first: bool

    @property
    def doc(self) -> Doc:
        return read_doc(self.gap, self.is_first)


class GoFile(NamedTuple):
    path: str
    package: str
    imports: list[tuple[str, str]]  # the name given, if any, and the path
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
    return _Reader(parse(tree, path), path).read()


# A field's names, type, tag and length, by its text. Generated APIs repeat each many times.
_Shape = tuple[list[str], TypeExpr, str, int]
_SHAPES: dict[bytes, _Shape] = {}
_MOST_SHAPES = 100_000


class _Reader:
    def __init__(self, syntax: Syntax, path: str) -> None:
        self._syntax = syntax
        self._source = syntax.source
        self._path = path
        self._seen: dict[bytes, TypeExpr] = {}

    def read(self) -> GoFile:
        file = GoFile(self._path, "", [], {}, set(), [])
        end = 0
        for node in self._syntax.root.named_children:
            kind = node.type
            if kind == "comment":
                continue
            gap = self._source[end : node.start_byte]
            file.package_markers.extend(self._free_markers(gap, line_of(node), is_top=not end))
            end = node.end_byte
            if kind == "package_clause":
                file = file._replace(package=self._syntax.text(node.named_children[-1]))
            elif kind == "import_declaration":
                file.imports.extend(self._imports(node))
            elif kind == "type_declaration":
                file.types.update((decl.name, decl) for decl in self._types(node, gap))
            elif kind == "method_declaration":
                file.methods.add(self._method(node))
        last_line = self._source.count(b"\n") + 2
        file.package_markers.extend(self._free_markers(self._source[end:] + b"\n", last_line))
        if not file.package:
            raise ReadError(self._path, 1, "Go syntax error: no package clause")
        return file

    def _free_markers(self, gap: bytes, line: int, is_top: bool = False) -> list[Located]:
        if b"+" not in gap:
            return []
        _, groups, doc = split_groups(gap.decode(), follows_code=not is_top)
        if is_top:
            groups.append(doc)
        return [(text, line + offset) for group in groups for text, offset in markers_in(group)]

    def _imports(self, node: Node) -> list[tuple[str, str]]:
        if node.type != "import_spec":
            return [found for child in node.named_children for found in self._imports(child)]
        return [(self._field_text(node, "name"), self._field_text(node, "path")[1:-1])]

    def _field_text(self, node: Node, name: str) -> str:
        child = node.child_by_field_name(name)
        return self._syntax.text(child) if child else ""

    def _method(self, node: Node) -> tuple[str, str]:
        receiver = self._field_text(node, "receiver").partition("[")[0]
        words = re.findall(r"\w+", receiver)
        return words[-1] if words else "", self._field_text(node, "name")

    def _types(self, node: Node, gap: bytes) -> list[TypeDecl]:
        declared: list[TypeDecl] = []
        group_end = 0
        for child in node.children:
            if child.type == "(":
                group_end = child.end_byte
            elif child.type in ("type_spec", "type_alias"):
                if group_end:
                    gap, group_end = self._source[group_end : child.start_byte], child.end_byte
                declared.append(
                    TypeDecl(
                        name=self._field_text(child, "name"),
                        type=self._type(child.child_by_field_name("type") or child, 0),
                        is_alias=child.type == "type_alias",
                        line=line_of(child if group_end else node),
                        gap=gap,
                        is_first=bool(group_end) and not declared,
                    )
                )
        return declared

    def _type(self, node: Node, depth: int) -> TypeExpr:
        text = self._source[node.start_byte : node.end_byte]
        if known := self._seen.get(text):
            return known
        if depth > limits.NESTING:
            cause = f"a type is nested past the limit of {limits.NESTING} levels"
            raise ReadError(self._path, line_of(node), cause)
        kind = node.type.removesuffix("_type")
        if kind == "struct":
            return TypeExpr(kind, fields=self._fields(node.named_children[-1], depth + 1))
        if kind in ("type_identifier", "qualified"):
            name = self._field_text(node, "name") or text.decode()
            found = TypeExpr("name", name, self._field_text(node, "package"))
        elif kind in ("pointer", "slice", "array", "map", "parenthesized"):
            inner = [child for child in node.named_children if child.type != "comment"][-1]
            found = self._type(inner, depth + 1)
            if kind != "parenthesized":
                found = TypeExpr(kind, element=found)
        else:
            found = TypeExpr("unsupported", text.decode())
        if b"{" not in text:  # fields carry their own lines
            self._seen[text] = found
        return found

    def _fields(self, body: Node, depth: int) -> tuple[Field, ...]:
        source = self._source
        fields: list[Field] = []
        end = body.start_byte + 1
        for node in body.named_children:
            if node.type != "field_declaration":
                continue
            start, stop = node.start_byte, node.end_byte
            text = source[start:stop]
            if (shape := _SHAPES.get(text)) is None:
                shape = self._shape(node, depth)
                if b"{" not in text and len(_SHAPES) < _MOST_SHAPES:  # fields carry their own lines
                    _SHAPES[text] = shape
            names, type_expr, tag, length = shape
            gap, end = source[end:start], start + length
            line, is_first = node.start_point[0] + 1, not fields
            for name in names:
                fields.append(Field(name, type_expr, tag, line, gap, is_first))
        return tuple(fields)

    def _shape(self, node: Node, depth: int) -> _Shape:
        parts = [part for part in node.named_children if not part.is_extra]
        start, end = node.start_byte, parts[-1].end_byte
        tag = self._tag(parts.pop()) if self._source[end - 1] in b'`"' else ""
        type_expr = self._type(parts.pop(), depth)
        if not parts and self._source[start] == ord("*"):
            type_expr = TypeExpr("pointer", element=type_expr)
        return list(map(self._syntax.text, parts)) or [""], type_expr, tag, end - start

    def _tag(self, node: Node) -> str:
        try:
            return unquote(self._syntax.text(node))
        except ValueError as error:
            raise ReadError(self._path, line_of(node), f"Go syntax error: {error}") from None
