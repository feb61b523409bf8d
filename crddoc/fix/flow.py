"""JSON, and YAML's flow notation, where brackets and commas show the structure."""

import json
import re
from typing import Any

import yaml

from crddoc.controllergen.goyaml import scalar_style
from crddoc.fix.notation import Addition, Entry, Key, Notation
from crddoc.fix.order import KeyOrder
from crddoc.fix.splice import Splice
from crddoc.readers.yaml import Positions
from crddoc.readers.yaml.loader import manifest_key
from crddoc.regexes import lazy_regex

_WORD = lazy_regex(r"[A-Za-z][\w./-]*+", re.ASCII)
_NOT_IN_YAML = "\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"
_FIRST_INDENT = lazy_regex(r"[{\[]\n([ \t]*+)")


class Flow:
    """The `Notation` of one collection in brackets, and of all within it."""

    def __init__(self, text: str, masked: str, start: int, end: int, order: KeyOrder) -> None:
        """The collection that opens at `start`."""
        self._text = text
        self._offset = start
        self._order = order
        source = masked[start:end]
        top = Positions(source).root
        self.root = Entry("", start, start, self._end(top))
        self._nodes = {start: top}  # by the position of the value
        self._is_json = re.match(r'[\[{\s]*+"', source) is not None
        self._space = "" if re.match(r"[^:,]*+[:,]\S", source) else " "
        indent = _FIRST_INDENT.search(source)
        self._indent = indent[1].removeprefix(self._margin(start)) if indent else ""
        # Go's encoder escapes HTML, and Python's all that is not ASCII.
        self._escaped = "<>&" if re.search(r"\\u00(?:3[ce]|26)", source) else ""
        self._is_ascii = source.isascii() and bool(re.search(r"\\u(?!00[0-7])\w{4}", source))

    def inside(self, holder: Entry) -> tuple[Notation, list[Entry]]:
        node = self._nodes[holder.value]
        if self._start(node) < holder.start:
            return self, []  # an alias
        if isinstance(node, yaml.MappingNode):
            children = [(_name(key), key, value) for key, value in node.value]
        else:
            children = [(index, item, item) for index, item in enumerate(node.value)]
        self._nodes.update((self._start(value), value) for _, _, value in children)
        return self, [
            Entry(key, self._start(first), self._start(value), self._end(value))
            for key, first, value in children
        ]

    def replace(self, entry: Entry, value: Any) -> Splice:
        spelled = self._value(entry.key, value, self._own_margin(entry))
        return Splice(entry.value, entry.end, spelled)

    def remove(self, entries: list[Entry], index: int, first_kept: int) -> Splice:
        if index < first_kept:
            return Splice(entries[index].start, entries[index + 1].start, "")
        return Splice(entries[index - 1].end, entries[index].end, "")

    def insert(
        self, holder: Entry, entries: list[Entry], index: int, first_kept: int, new: Addition
    ) -> Splice:
        margin = self._own_margin(entries[-1])
        comma = f",{self._space}" if margin is None else f",\n{margin}"
        text = self._entry(new.key, new.value, margin)
        if index <= first_kept:
            return Splice(entries[first_kept].start, entries[first_kept].start, text + comma)
        return Splice(entries[index - 1].end, entries[index - 1].end, comma + text)

    def _start(self, node: Any) -> int:
        return int(self._offset + node.start_mark.index)

    def _end(self, node: Any) -> int:
        return int(self._offset + node.end_mark.index)

    def _margin(self, position: int) -> str:
        line_start = self._text.rfind("\n", 0, position) + 1
        before = self._text[line_start:position]
        return before.removesuffix(before.lstrip(" \t"))

    def _own_margin(self, entry: Entry) -> str | None:
        """The margin of an entry that starts a line, in a text that is indented."""
        margin = self._margin(entry.start)
        starts_line = self._text.endswith("\n" + margin, 0, entry.start)
        return margin if starts_line and self._indent else None

    def _entry(self, key: Key, value: Any, margin: str | None) -> str:
        spelled = self._value(key, value, margin)
        return spelled if isinstance(key, int) else f"{self._scalar(key)}:{self._space}{spelled}"

    def _value(self, key: Key, value: Any, margin: str | None) -> str:
        """With no margin, it is written on one line."""
        if not (value and isinstance(value, dict | list)):
            return self._scalar(value)
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        children = self._order.children(key, value)
        if margin is None:
            entries = (self._entry(*child, None) for child in children)
            return opening + f",{self._space}".join(entries) + closing
        inner = margin + self._indent
        lines = (inner + self._entry(*child, inner) for child in children)
        return opening + "\n" + ",\n".join(lines) + f"\n{margin}{closing}"

    def _scalar(self, value: Any) -> str:
        is_word = isinstance(value, str) and _WORD.fullmatch(value) and not scalar_style(value)
        if is_word and not self._is_json:
            return str(value)
        return json_scalar(value, self._escaped, self._is_ascii)


def _name(key: Any) -> Key:
    return str(key.value) if key.style else manifest_key(key.value)


def json_scalar(value: Any, escaped: str = "", is_ascii: bool = False) -> str:
    """A scalar as JSON that is YAML too. The `escaped` characters are spelled as numbers."""
    spelled = json.dumps(value, ensure_ascii=is_ascii)
    return re.sub(f"[{_NOT_IN_YAML}{escaped}]", lambda found: f"\\u{ord(found[0]):04x}", spelled)
