"""`//crddoc:ignore RULE reason`, and the lines of Go that it covers."""

from typing import NamedTuple

from tree_sitter import Node

from crddoc.files.tree import Tree
from crddoc.readers.go.syntax import last_line_of, line_of, parse

NEEDLE = b"crddoc:ignore"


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
    before = comment.prev_named_sibling
    if before and before.type != "comment" and last_line_of(before) == line_of(comment):
        declaration = before
    else:
        declaration = comment
        while declaration.type == "comment" and declaration.next_named_sibling:
            declaration = declaration.next_named_sibling
    first = declaration
    while (above := first.prev_named_sibling) and above.type == "comment":
        code = above.prev_named_sibling
        if code and code.type != "comment" and last_line_of(code) == line_of(above):
            break
        first = above
    # The fields of a type are declarations of their own, and so are a block's statements.
    is_container = declaration.type in ("type_declaration", "type_spec", "statement_list")
    last = line_of(declaration) if is_container else last_line_of(declaration)
    return range(line_of(first), last + 1)
