"""Finds the comments of a syntax tree, and the code that each belongs to."""

from functools import cache

from tree_sitter import Node, Query, QueryCursor

from crddoc.readers.go.comments import Located
from crddoc.readers.go.syntax import Syntax, language, last_line_of, line_of


def declaration_of(comment: Node) -> Node:
    """The code that a comment trails or stands above; at the end of a block, the last comment."""
    if trailed := _trailed_code(comment):
        return trailed
    node = comment
    while node.type == "comment" and node.next_named_sibling:
        node = node.next_named_sibling
    return node


def first_comment_line(declaration: Node) -> int:
    """Where the comments above a declaration start, or its own line if it has none."""
    first = declaration
    while (above := first.prev_named_sibling) and above.type == "comment":
        if _trailed_code(above):
            break
        first = above
    return line_of(first)


def _trailed_code(comment: Node) -> Node | None:
    before = comment.prev_named_sibling
    if before is None or before.type == "comment":
        return None
    return before if last_line_of(before) == line_of(comment) else None


def doc_extent(syntax: Syntax, first: int, last: int) -> tuple[int, int]:
    """A declaration's first line and the comment on top of it, from any of those lines."""
    commented = {
        line
        for comment in _comment_nodes(syntax)
        if not _text_before(syntax, comment).strip()
        for line in range(line_of(comment), last_line_of(comment) + 1)
    }
    while first - 1 in commented:
        first -= 1
    while last in commented:
        last += 1
    return first, last


def _text_before(syntax: Syntax, node: Node) -> bytes:
    """What precedes a node on its line."""
    return syntax.source[node.start_byte - node.start_point[1] : node.start_byte]


def comment_runs(syntax: Syntax) -> list[list[Located]]:
    """The lines of each run of adjacent comments, without slashes, stars and indentation."""
    runs: list[list[Located]] = []
    previous = None
    for comment in _comment_nodes(syntax):
        if previous is None or not _continues(syntax, previous, comment):
            runs.append([])
        previous = comment
        text = syntax.text(comment)
        texts = text[2:-2].split("\n") if text.startswith("/*") else [text[2:]]
        for line, text in enumerate(texts, line_of(comment)):
            runs[-1].append((text.lstrip("/* \t").rstrip(), line))
    return runs


def _continues(syntax: Syntax, previous: Node, comment: Node) -> bool:
    between = syntax.source[previous.end_byte : comment.start_byte]
    if between.strip() or between.count(b"\n") > 1:
        return False
    # One that stands further left does not continue a comment that trails code.
    return comment.start_point[1] >= previous.start_point[1]


def _comment_nodes(syntax: Syntax) -> list[Node]:
    nodes = QueryCursor(_comment_query()).captures(syntax.root).get("comment", [])
    return sorted(nodes, key=lambda node: node.start_byte)


@cache
def _comment_query() -> Query:
    return Query(language(), "(comment) @comment")
