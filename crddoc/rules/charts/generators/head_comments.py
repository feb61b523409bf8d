"""Which comment belongs to which key, as Go's yaml.v3 decides it for helm-docs."""

import re
from typing import NamedTuple

import yaml

from crddoc.readers.helm.values import Values

CommentLines = list[tuple[int, str]]  # line numbers, and lines without their indentation


class _Entry(NamedTuple):
    """A key or a list item that starts a line."""

    node: yaml.Node
    line: int
    end: int  # the last line of its own text, without its children
    indent: int  # of the innermost block that is open after it
    opens: bool  # it ends in `:`, so a comment below it cannot be its foot


def entries(node: yaml.Node) -> list[tuple[yaml.Node, yaml.Node]]:
    """The keys and values of a mapping. An item of a list is its own key."""
    if isinstance(node, yaml.SequenceNode):
        return [(item, item) for item in node.value]
    return list(node.value) if isinstance(node, yaml.MappingNode) else []


def head_comments(values: Values, old_parser: bool) -> dict[int, CommentLines]:
    """The comment above each key and list item, by the `id` of its node."""
    found: list[_Entry] = []
    _collect(values.positions.root, 0, found, set())
    # A comment right after a list item's dash is its first key's.
    lines = [re.sub(r"^( *)-( +#)", r"\1 \2", line) for line in values.lines]
    comments = {}
    previous = None
    for entry in found:
        if _is_below_lone_dash(entry, values.lines):
            continue  # the comment is its first key's
        starts_line = previous is None or entry.line > previous.line
        if starts_line and (comment := _head(lines, previous, entry.line)):
            comments[id(entry.node)] = comment
        previous = entry._replace(opens=False) if old_parser else entry
    return comments


def _is_below_lone_dash(entry: _Entry, lines: list[str]) -> bool:
    if not isinstance(entry.node, yaml.MappingNode) or entry.node.flow_style:
        return False
    return not lines[entry.line][: entry.node.start_mark.column].strip()


def _collect(node: yaml.Node, indent: int, found: list[_Entry], seen: set[int]) -> None:
    if not isinstance(node, yaml.CollectionNode) or id(node) in seen:
        return
    seen.add(id(node))
    if not node.flow_style:
        first = node.value[0][0] if isinstance(node, yaml.MappingNode) else node
        indent = first.start_mark.column
    for key, value in entries(node):
        is_alias = found and key.start_mark.line < found[-1].line  # it has its anchor's position
        if not is_alias:
            found.append(_entry(key, value, indent))
            _collect(value, indent, found, seen)


def _entry(key: yaml.Node, value: yaml.Node, indent: int) -> _Entry:
    line = end = key.start_mark.line
    if not entries(value):
        mark = value.end_mark
        end = max(line, mark.line - 1 if mark.column == 0 else mark.line)
    is_block = isinstance(value, yaml.CollectionNode) and not value.flow_style
    is_empty = value.start_mark.index == value.end_mark.index
    is_alias = value.start_mark.line < line
    return _Entry(key, line, end, indent, opens=(is_block or is_empty) and not is_alias)


def _head(lines: list[str], previous: _Entry | None, line: int) -> CommentLines:
    """The comment lines above a line, less those that count as the foot of what came before."""
    first = _first_comment_line(lines, previous, line)
    indent = previous.indent if previous else 0
    head: CommentLines = []
    column, seen_blank = 0, False
    for number in range(first, line + 1):
        text = lines[number].lstrip()
        if not text:
            is_foot = not seen_blank and (column < indent or _is_right_below(head, first, previous))
            if previous is None or is_foot:
                head = []
            seen_blank = True
            continue
        here = len(lines[number]) - len(text)
        if here < indent and here != column:
            head = []
        if number < line:
            column = column if head else here
            head.append((number + 1, text))
    return head


def _first_comment_line(lines: list[str], previous: _Entry | None, line: int) -> int:
    """Where the comments and blank lines above a line begin."""
    floor = previous.end + 1 if previous else 0
    while line > floor and lines[line - 1].lstrip()[:1] in ("#", ""):
        line -= 1
    return line


def _is_right_below(comment: CommentLines, first: int, previous: _Entry | None) -> bool:
    """Whether a comment follows a finished entry with no blank line between them."""
    is_finished = previous is None or not previous.opens
    return is_finished and bool(comment) and comment[0][0] == first + 1
