"""Where keys and comments stand in a text.

This costs a second parse, so only a document with something to report pays for it.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml
from yaml._yaml import CParser

from crddoc.readers.yaml.data import Keys
from crddoc.readers.yaml.loader import load_all, manifest_key
from crddoc.regexes import lazy_regex

_Pair = tuple[yaml.Node, yaml.Node]  # a key and its value; an item of a list is both


class YamlEntry(NamedTuple):
    """A key of a mapping, or an item of a list."""

    keys: Keys
    key: yaml.Node  # for an item, the item itself
    value: yaml.Node
    line: int
    parent: yaml.Node


class YamlComment(NamedTuple):
    line: int
    column: int
    text: str  # after the `#`


class Positions:
    """Where things stand in the first document of a text that `load` accepts."""

    def __init__(self, text: str, first_line: int = 1) -> None:
        # JSON spells an emoji as two surrogates, which libyaml refuses. Lengths must not change.
        text = re.sub(r"\\u[dD](?=[89a-fA-F])", r"\\u0", text)
        try:
            self.root = _first_node(yaml.CBaseLoader(text))
        except yaml.composer.ComposerError:
            self.root = _first_node(_RedefiningComposer(text))
        self._first_line = first_line
        self._pairs: dict[int, dict[str | int, _Pair]] = {}

    def trail(self, keys: Keys) -> list[_Pair]:
        """The key and value nodes at each step, as far as the keys exist."""
        trail = []
        node = self.root
        for key in keys:
            if id(node) not in self._pairs:
                self._pairs[id(node)] = _by_either_name(node)
            pair = self._pairs[id(node)].get(key)
            if pair is None:
                break
            trail.append(pair)
            node = pair[1]
        return trail

    def line(self, keys: Keys) -> int:
        """The line of the last key that exists."""
        trail = self.trail(keys)
        return self._line_of(trail[-1][0] if trail else self.root)

    def entries(self) -> Iterator[YamlEntry]:
        """Every key and item in the order of the text, repeated keys too. Aliases are leaves."""
        return self._entries_below(self.root, (), set())

    def _entries_below(self, node: yaml.Node, keys: Keys, seen: set[int]) -> Iterator[YamlEntry]:
        seen.add(id(node))
        for name, (key, value) in _pairs_of(node):
            yield YamlEntry((*keys, name), key, value, self._line_of(key), node)
            if not isinstance(value, yaml.ScalarNode) and id(value) not in seen:
                yield from self._entries_below(value, (*keys, name), seen)

    def _line_of(self, node: yaml.Node) -> int:
        return self._first_line + node.start_mark.line


def compose(text: str, file: str, first_line: int = 1) -> Positions:
    """The positions in a text that may not be YAML at all. Raises ReadError."""
    load_all(text, file, first_line)
    return Positions(text, first_line)


def positions_if_yaml(text: str, first_line: int = 1) -> Positions:
    """For a text that may be JSON. In the rare one that is not also YAML, all is on line one."""
    try:
        return Positions(text, first_line)
    except yaml.YAMLError:
        return Positions("", first_line)


def comments(text: str) -> Iterator[YamlComment]:
    """The comments of a text that `load` accepts. A `#` inside a scalar starts none."""
    line, counted = 1, 0
    for start, end in _between_scalars(text):
        for comment in _COMMENT.finditer(text, start, end):
            offset = comment.start()
            line += text.count("\n", counted, offset)
            counted = offset
            yield YamlComment(line, offset - text.rfind("\n", 0, offset) - 1, comment[1])


_COMMENT = lazy_regex(r"(?<!\S)#(.*)")


def _between_scalars(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for event in iter(CParser(text).get_event, None):
        if type(event) is yaml.ScalarEvent:
            opening, closing = event.start_mark.index, event.end_mark.index  # type: ignore[union-attr]
            if event.style in ("|", ">"):  # a comment may follow on the line that opens a block
                opening = text.find("\n", opening, closing)
            yield start, opening
            start = closing
    yield start, len(text)


def _pairs_of(node: yaml.Node) -> list[tuple[str | int, _Pair]]:
    if isinstance(node, yaml.MappingNode):
        return [(key.value, (key, value)) for key, value in node.value]
    if isinstance(node, yaml.SequenceNode):
        return [(index, (item, item)) for index, item in enumerate(node.value)]
    return []


def _by_either_name(node: yaml.Node) -> dict[str | int, _Pair]:
    """A key such as `y` is found by its text, and by the name that Kubernetes gives it."""
    pairs = dict(_pairs_of(node))
    return {manifest_key(str(name)): pair for name, pair in pairs.items()} | pairs


def _first_node(loader: yaml.CBaseLoader) -> yaml.Node:
    start: Any = yaml.Mark("", 0, 0, 0, None, 0)
    node = loader.get_node() if loader.check_node() else None
    return node or yaml.ScalarNode("", "", start, start)


class _RedefiningComposer(yaml.composer.Composer, yaml.CBaseLoader):
    """Lets an anchor be defined again, which YAML and Helm allow and PyYAML does not."""

    def __init__(self, text: str) -> None:
        yaml.CBaseLoader.__init__(self, text)
        yaml.composer.Composer.__init__(self)

    def compose_node(self, parent: Any, index: Any) -> Any:
        event: Any = self.peek_event()
        if type(event) is not yaml.AliasEvent:
            self.anchors.pop(event.anchor, None)
        return super().compose_node(parent, index)
