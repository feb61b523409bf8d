"""`//crddoc:ignore RULE reason`, and the lines of Go that it covers."""

from typing import NamedTuple

from tree_sitter import Node

from crddoc.files.tree import Tree
from crddoc.readers.go.attachment import declaration_of, first_comment_line
from crddoc.readers.go.syntax import last_line_of, line_of, parse

NEEDLE = b"crddoc:ignore"
# What these hold are declarations of their own: a type's fields, and a block's statements.
_CONTAINERS = ("type_declaration", "type_spec", "statement_list")


class Directive(NamedTuple):
    line: int
    rules: list[str]
    covers: range


def read_directives(tree: Tree, path: str) -> list[Directive]:
    syntax = tree.memo(parse, path)
    directives = []
    position = 0
    while (position := syntax.source.find(NEEDLE, position + 1)) > 0:
        node = syntax.root.descendant_for_byte_range(position, position + 1)
        if node is None or node.type != "comment":
            continue
        words = syntax.text(node)[2:].split()
        if words[0] == NEEDLE.decode():
            rules = words[1].split(",") if len(words) > 1 else [""]
            directives.append(Directive(line_of(node), rules, _covered(node)))
    return directives


def _covered(comment: Node) -> range:
    """The declaration that a comment trails or stands above, with its other comments."""
    declaration = declaration_of(comment)
    is_container = declaration.type in _CONTAINERS
    last = line_of(declaration) if is_container else last_line_of(declaration)
    return range(first_comment_line(declaration), last + 1)
