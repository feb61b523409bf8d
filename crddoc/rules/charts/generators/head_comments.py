"""Which comment belongs to which key, as Go's yaml.v3 decides it for helm-docs."""

from typing import NamedTuple

import yaml

from crddoc.readers.helm.values import Values

Comment = list[tuple[int, str]]  # line numbers, and lines without their indentation


class _Anchor(NamedTuple):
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


def head_comments(values: Values, old_parser: bool) -> dict[int, Comment]:
    """The comment above each key and list item, by the `id` of its node."""
    anchors: list[_Anchor] = []
    _collect(values.positions.root, 0, anchors, set())
    comments = {}
    previous = None
    for anchor in anchors:
        before = values.lines[anchor.line][: anchor.node.start_mark.column]
        if isinstance(anchor.node, yaml.MappingNode) and not (
            anchor.node.flow_style or before.strip()
        ):
            continue  # below a lone `-`, the comment is the first key's
        starts_line = previous is None or anchor.line > previous.line
        if starts_line and (comment := _head(values.lines, previous, anchor.line)):
            comments[id(anchor.node)] = comment
        previous = anchor._replace(opens=False) if old_parser else anchor
    return comments


def _collect(node: yaml.Node, indent: int, anchors: list[_Anchor], seen: set[int]) -> None:
    if not isinstance(node, yaml.CollectionNode) or id(node) in seen:
        return
    seen.add(id(node))
    if not node.flow_style:
        first = node.value[0][0] if isinstance(node, yaml.MappingNode) else node
        indent = first.start_mark.column
    for key, value in entries(node):
        line = end = key.start_mark.line
        if anchors and line < anchors[-1].line:
            continue  # an alias, which has the position of its anchor
        is_block = isinstance(value, yaml.CollectionNode) and not value.flow_style
        opens = is_block or value.start_mark.index == value.end_mark.index
        if not entries(value):
            mark = value.end_mark
            end = max(line, mark.line - (mark.column == 0))
        anchors.append(_Anchor(key, line, end, indent, opens and value.start_mark.line >= line))
        _collect(value, indent, anchors, seen)


def _head(lines: list[str], previous: _Anchor | None, line: int) -> Comment:
    """The comment lines above a line, less those that count as the foot of what came before."""
    first = line
    floor = previous.end + 1 if previous else 0
    while first > floor and lines[first - 1].lstrip()[:1] in ("#", ""):
        first -= 1
    indent = previous.indent if previous else 0
    head: Comment = []
    column, seen_blank = 0, False
    for number in range(first, line + 1):
        text = lines[number].lstrip()
        here = len(lines[number]) - len(text)
        if not text:
            hugs = bool(head) and head[0][0] == first + 1 and not (previous and previous.opens)
            if previous is None or (not seen_blank and (hugs or column < indent)):
                head = []
            seen_blank = True
            continue
        if head and here < indent and here != column:
            head = []
        if number < line:
            column = column if head else here
            head.append((number + 1, text))
    return head
