"""The top level of a Go file: its package, imports and declarations, with their comments."""

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple, get_args

from tree_sitter import Node

from crddoc.errors import ReadError
from crddoc.files.tree import Tree
from crddoc.readers.go.comments import Doc, Located, markers_in, read_doc, split_groups
from crddoc.readers.go.syntax import Syntax, line_of, parse
from crddoc.regexes import lazy_regex

Keyword = Literal["type", "func", "const", "var"]

_WORD = lazy_regex(r"\w+")
_KEYWORDS: dict[str, Keyword] = {
    "type_declaration": "type",
    "function_declaration": "func",
    "method_declaration": "func",
    "const_declaration": "const",
    "var_declaration": "var",
}


class Declaration(NamedTuple):
    """A function, or one entry of a `type`, `const` or `var` declaration."""

    kind: Keyword
    names: tuple[str, ...]  # several in `const a, b = 1, 2`
    receiver: str  # the type of a method
    node: Node
    line: int
    gap: bytes  # the comments and white space above it
    opens_block: bool  # it is the first entry after `(`

    @property
    def name(self) -> str:
        return self.names[0] if self.names else ""

    @property
    def label(self) -> str:
        """`Name`, or `Type.Name` for a method."""
        return f"{self.receiver}.{self.name}" if self.receiver else self.name

    @property
    def doc(self) -> Doc:
        return read_doc(self.gap, self.opens_block)

    @property
    def comments(self) -> list[Located]:
        """The doc comment as written, directives included, with its lines in the file."""
        written = split_groups(self.gap.decode()).doc
        return [(text, self.line + offset) for text, offset in written]

    @property
    def values(self) -> dict[str, Node]:
        """The initial value of each constant or variable that has one."""
        listed = self.node.child_by_field_name("value")
        values = [value for value in listed.named_children if not value.is_extra] if listed else []
        return dict(zip(self.names, values, strict=False))


class Import(NamedTuple):
    name: str  # empty unless the import gives one
    path: str


class TopLevel(NamedTuple):
    syntax: Syntax
    package: str
    imports: list[Import]
    declarations: list[Declaration]
    package_markers: list[Located]  # those that stand free, with their lines in the file


def top_level(tree: Tree, path: str) -> TopLevel:
    """Raises ReadError if the file is not Go."""
    return top_level_of(parse(tree, path), path)


def top_level_of(
    syntax: Syntax, path: str, wanted: Collection[str] = get_args(Keyword)
) -> TopLevel:
    package = ""
    imports: list[Import] = []
    declarations: list[Declaration] = []
    markers: list[Located] = []
    end = 0
    for node in syntax.root.named_children:
        kind = node.type
        if kind == "comment":
            continue
        gap = syntax.source[end : node.start_byte]
        markers += _free_markers(gap, line_of(node), starts_file=not end)
        end = node.end_byte
        if _KEYWORDS.get(kind) in wanted:
            declarations += _declarations(syntax, node, _KEYWORDS[kind], gap)
        elif kind == "import_declaration":
            imports += _imports(syntax, node)
        elif kind == "package_clause":
            package = syntax.text(node.named_children[-1])
    if not package:
        raise ReadError(path, 1, "Go syntax error: no package clause")
    if b"+" in (rest := syntax.source[end:]):
        markers += _free_markers(rest + b"\n", syntax.source.count(b"\n") + 2)
    return TopLevel(syntax, package, imports, declarations, markers)


def _free_markers(gap: bytes, line: int, starts_file: bool = False) -> list[Located]:
    """The markers above some line that are in no doc comment, or are in the package's."""
    if b"+" not in gap:
        return []
    _, groups, doc = split_groups(gap.decode(), follows_code=not starts_file)
    if starts_file:
        groups.append(doc)
    return [(text, line + offset) for group in groups for text, offset in markers_in(group)]


def _imports(syntax: Syntax, node: Node) -> Iterator[Import]:
    if node.type == "import_spec":
        yield Import(syntax.text_of(node, "name"), syntax.text_of(node, "path")[1:-1])
        return
    for child in node.named_children:
        yield from _imports(syntax, child)


def _declarations(syntax: Syntax, node: Node, kind: Keyword, gap: bytes) -> list[Declaration]:
    if kind == "func":
        names = (syntax.text_of(node, "name"),)
        return [Declaration(kind, names, _receiver(syntax, node), node, line_of(node), gap, False)]
    parts = [part for part in node.children[1:] if not part.is_extra]
    if parts[0].type == "var_spec_list":
        parts = [part for part in parts[0].children if not part.is_extra]
    if parts[0].type == "(":
        return _entries(syntax, parts, kind)
    return [Declaration(kind, _names(syntax, parts[0]), "", parts[0], line_of(node), gap, False)]


def _entries(syntax: Syntax, parts: list[Node], kind: Keyword) -> list[Declaration]:
    """What stands between parentheses. The comment above them belongs to no entry."""
    entries: list[Declaration] = []
    end = parts[0].end_byte
    for part in parts:
        if part.is_named:
            gap, end = syntax.source[end : part.start_byte], part.end_byte
            names, is_first = _names(syntax, part), not entries
            entries.append(Declaration(kind, names, "", part, line_of(part), gap, is_first))
    return entries


def _names(syntax: Syntax, entry: Node) -> tuple[str, ...]:
    # The grammar counts the commas of `const a, b` among its names.
    return tuple(
        syntax.text(name) for name in entry.children_by_field_name("name") if name.is_named
    )


def _receiver(syntax: Syntax, function: Node) -> str:
    words = _WORD.findall(syntax.text_of(function, "receiver").partition("[")[0])
    return words[-1] if words else ""
