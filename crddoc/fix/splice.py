"""Works out the edit that sets, adds or removes one description in a document's text."""

import re
from typing import Any, NamedTuple

import yaml

from crddoc.fix.scalars import KEY, Habits, block_entry, flow_value

_NEXT_LINE = re.compile(r"([^\n]*)\n*+( *)")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def apply_edits(text: str, edits: list[Edit]) -> str:
    pieces, position = [], 0
    for edit in edits:
        pieces += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join([*pieces, text[position:]])


class Splicer:
    def __init__(self, text: str, parsed_text: str, habits: Habits) -> None:
        """`parsed_text` is the text with Helm's actions blanked out."""
        self._text = text
        self._parsed = parsed_text
        self._habits = habits

    def edit(self, holder: yaml.Node, node: yaml.MappingNode, wanted: str | None) -> Edit:
        """Give the mapping under the key `holder` a description, or none."""
        entries = node.value
        # Of a key that is written twice, as a merge can leave it, the last counts.
        index = max((i for i, (key, _) in enumerate(entries) if key.value == KEY), default=None)
        if not entries:
            return self._fill(holder, node, wanted or "")
        if index is None:
            return self._add(node, wanted or "")
        key, value = entries[index]
        if wanted is None:
            return self._remove(holder, node, index)
        if node.flow_style:
            return Edit(_start(value), _end(value), flow_value(wanted, self._habits))
        end = self._end_of(value)
        return Edit(_start(key), end, self._entry(wanted, key.start_mark.column, end))

    def _entry(self, wanted: str, column: int, end: int) -> str:
        # A literal block would swallow a comment that follows it, or one indented below it.
        rest, indent = _NEXT_LINE.match(self._text, end).groups()  # type: ignore[union-attr]
        keeps_blank_lines = wanted.endswith("\n\n") and self._text.startswith("\n\n", end)
        is_crowded = bool(rest) or len(indent) > column or keeps_blank_lines
        return block_entry(wanted, column, self._habits, quoted=is_crowded and "\n" in wanted)

    def _end_of(self, value: Any) -> int:
        """Where a value's own text ends. A block scalar's mark is past the blank lines below."""
        if value.style not in ("|", ">"):
            return _end(value)
        block = self._parsed[_start(value) : _end(value)]
        if "+" in block.partition("\n")[0]:
            return _start(value) + len(block.removesuffix("\n"))
        return _start(value) + len(block.rstrip(" \n"))

    def _content_end(self, position: int) -> int:
        """The end of the last line with YAML on it before a position."""
        while self._parsed[position - 1] in " \n":
            position -= 1
        return position

    def _add(self, node: yaml.MappingNode, wanted: str) -> Edit:
        following = next((key for key, _ in node.value if key.value > KEY), None)
        if node.flow_style:
            key = following or node.value[-1][0]
            space = self._text[self._content_end(_start(key)) : _start(key)]
            entry = f'"{KEY}":{" " * bool(space)}{flow_value(wanted, self._habits)}'
            if following:
                return Edit(_start(key), _start(key), f"{entry},{space}")
            end = _end(node.value[-1][1])
            return Edit(end, end, f",{space}{entry}")
        column = node.value[0][0].start_mark.column
        end = self._content_end(_start(following) if following else _end(node))
        end += len(_NEXT_LINE.match(self._text, end)[1])  # type: ignore[index]
        return Edit(end, end, "\n" + " " * column + self._entry(wanted, column, end))

    def _fill(self, holder: Any, node: yaml.MappingNode, wanted: str) -> Edit:
        """Put a description in `{}`."""
        line_start = self._text.rfind("\n", 0, _start(holder)) + 1
        if holder.style or self._text[line_start : _start(holder)].strip():
            return Edit(
                _start(node), _end(node), f'{{"{KEY}": {flow_value(wanted, self._habits)}}}'
            )
        column = holder.start_mark.column + 2
        entry = "\n" + " " * column + self._entry(wanted, column, _end(node))
        return Edit(self._content_end(_start(node)), _end(node), entry)

    def _remove(self, holder: yaml.Node, node: yaml.MappingNode, index: int) -> Edit:
        entries = node.value
        key, value = entries[index]
        if node.flow_style:
            if len(entries) == 1:
                return Edit(_start(node), _end(node), "{}")
            if index + 1 < len(entries):
                return Edit(_start(key), _start(entries[index + 1][0]), "")
            return Edit(_end(entries[index - 1][1]), _end(value), "")
        end = self._end_of(value)
        line_start = self._text.rfind("\n", 0, _start(key))
        if len(entries) == 1:
            colon = self._text.index(":", _end(holder)) + 1
            return Edit(colon, end, " {}" + self._text[colon:line_start])
        has_comment = _NEXT_LINE.match(self._text, end)[1].strip()  # type: ignore[index]
        return Edit(_start(key) if has_comment else line_start, end, "")


def _start(node: yaml.Node) -> int:
    return int(node.start_mark.index)


def _end(node: yaml.Node) -> int:
    return int(node.end_mark.index)
