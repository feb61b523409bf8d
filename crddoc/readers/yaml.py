"""YAML as plain data, typed the way Kubernetes reads it, and positions on demand.

Data is built straight from libyaml's events, several times faster than `yaml.load`. Positions
cost a second pass, so only a document with something to report pays for them.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any

import yaml
from yaml._yaml import CParser
from yaml.events import (
    AliasEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
)

from crddoc import limits
from crddoc.errors import ReadError

Keys = tuple[str | int, ...]

_WORDS: dict[str, bool | None] = {"": None, "~": None} | {
    spelling: value
    for value, words in ((True, "true yes y on"), (False, "false no n off"), (None, "null"))
    for word in words.split()
    for spelling in (word, word.title(), word.upper())
}
_NUMBER_STARTS = frozenset("+-.0123456789")
_INTEGER = re.compile(r"[-+]?(?:(0[0-7]+)|0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+|0|[1-9][0-9]*)")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_LONGEST_NUMBER = 400
_TOO_DEEP = f"nested past the limit of {limits.NESTING} levels"


def plain_scalar(text: str) -> Any:
    """The value of an unquoted scalar. Dates and the bare `=` stay strings."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] in _NUMBER_STARTS and len(text) < _LONGEST_NUMBER:
        digits = text.replace("_", "")
        if match := _INTEGER.fullmatch(digits):
            return int(digits, 8 if match[1] else 0)
        if _FLOAT.fullmatch(digits):
            return float(digits)
    return text


def load_all(text: str, file: str, first_line: int = 1) -> list[Any]:
    """Every document in a stream. Mapping keys are always strings."""
    builder = _Builder(CParser(text).get_event, file, first_line)
    try:
        return [
            builder.node(builder.next_event(), 0)
            for event in iter(builder.next_event, None)
            if type(event) is DocumentStartEvent
        ]
    except yaml.MarkedYAMLError as error:
        line = first_line + (error.problem_mark.line if error.problem_mark else 0)
        cause = ", ".join(filter(None, (error.problem, error.context)))
        raise ReadError(file, line, f"invalid YAML: {cause}") from None
    except yaml.reader.ReaderError as error:
        line = first_line + text.encode().count(b"\n", 0, error.position)
        raise ReadError(file, line, f"invalid YAML: {error.reason}") from None


def load(text: str, file: str, first_line: int = 1) -> Any:
    """The first document, or None."""
    return next(iter(load_all(text, file, first_line)), None)


def load_json(text: str, file: str) -> Any:
    import json

    try:
        data = json.loads(text)
    except RecursionError:
        raise ReadError(file, 0, _TOO_DEEP) from None
    except ValueError as error:
        cause = f"invalid JSON: {getattr(error, 'msg', error)}"
        raise ReadError(file, getattr(error, "lineno", 0), cause) from None
    level = [data]
    for _ in range(limits.NESTING + 1):
        level = [child for item in level for child in children(item) if type(child) is not str]
    if level:
        raise ReadError(file, 0, _TOO_DEEP)
    return data


class _Builder:
    def __init__(self, next_event: Callable[[], Any], file: str, first_line: int) -> None:
        self.next_event = next_event
        self._file = file
        self._first_line = first_line
        self._anchors: dict[str, Any] = {}
        self._aliased_nodes = 0
        self._aliased_text = 0

    def node(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is ScalarEvent:
            is_plain = event.implicit[0] or event.tag not in (None, "tag:yaml.org,2002:str")
            value = plain_scalar(event.value) if is_plain else event.value
        elif kind is AliasEvent:
            return self._alias(event, depth)
        elif depth >= limits.NESTING:
            raise self._too_deep(event)
        elif kind is MappingStartEvent:
            value = self._mapping(depth + 1)
        else:
            value = []
            while type(item := self.next_event()) is not SequenceEndEvent:
                value.append(self.node(item, depth + 1))
        if event.anchor is not None:
            self._anchors[event.anchor] = value
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        next_event = self.next_event
        mapping: dict[str, Any] = {}
        while type(key := next_event()) is ScalarEvent:
            event = next_event()
            if type(event) is ScalarEvent and event.anchor is None and event.tag is None:
                # Most of a CRD comes through here, so strings take no further call.
                text = event.value
                typed = not event.style and (text in _WORDS or text[0] in _NUMBER_STARTS)
                mapping[key.value] = plain_scalar(text) if typed else text
            elif key.value == "<<" and not key.style:
                for name, value in self._merged(self.node(event, depth), key).items():
                    mapping.setdefault(name, value)
            else:
                mapping[key.value] = self.node(event, depth)
        if type(key) is not MappingEndEvent:
            raise self._error(key, "invalid YAML: a mapping key must be a string")
        return mapping

    def _merged(self, value: Any, key: Any) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for source in value if isinstance(value, list) else [value]:
            if not isinstance(source, dict):
                raise self._error(key, "invalid YAML: `<<` merges mappings only")
            merged = source | merged
        return merged

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise self._error(event, f"invalid YAML: unknown or circular alias *{event.anchor}")
        value = self._anchors[event.anchor]
        level = [value]
        while level:
            self._aliased_nodes += len(level)
            if self._aliased_nodes > limits.ALIAS_NODES:
                cause = f"aliases expand past the limit of {limits.ALIAS_NODES:,} nodes"
                raise self._error(event, cause)
            for item in level:
                texts = item if isinstance(item, dict) else [item]
                self._aliased_text += sum(len(text) for text in texts if type(text) is str)
            if self._aliased_text > limits.FILE_BYTES:
                cause = f"aliases expand past the limit of {limits.FILE_BYTES >> 20} MiB"
                raise self._error(event, cause)
            if (depth := depth + 1) > limits.NESTING:
                raise self._too_deep(event)
            level = [child for item in level for child in children(item)]
        return value

    def _too_deep(self, event: Any) -> ReadError:
        return self._error(event, _TOO_DEEP)

    def _error(self, event: Any, cause: str) -> ReadError:
        return ReadError(self._file, self._first_line + event.start_mark.line, cause)


def children(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()


def dig(value: Any, *keys: str | int) -> Any:
    """The value under some keys and indices, or None if the data has another shape."""
    for key in keys:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
        else:
            return None
    return value


def key_path(keys: Keys) -> str:
    """Keys and indices as `.spec.versions[0]`."""
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)


class _RedefiningComposer(yaml.composer.Composer, yaml.CBaseLoader):
    """Lets an anchor be defined again, which YAML and Helm allow and PyYAML does not."""

    def __init__(self, text: str) -> None:
        yaml.CBaseLoader.__init__(self, text)
        yaml.composer.Composer.__init__(self)

    def compose_node(self, parent: Any, index: Any) -> Any:
        event: Any = self.peek_event()
        if type(event) is not AliasEvent:
            self.anchors.pop(event.anchor, None)
        return super().compose_node(parent, index)


def _first_node(loader: yaml.CBaseLoader) -> yaml.Node | None:
    return loader.get_node() if loader.check_node() else None


class Positions:
    """Where things stand in the first document of a text that `load` accepts."""

    def __init__(self, text: str, first_line: int = 1) -> None:
        # JSON spells an emoji as two surrogates, which libyaml refuses. Lengths must not change.
        text = re.sub(r"\\u[dD](?=[89a-fA-F])", r"\\u0", text)
        start: Any = yaml.Mark("", 0, 0, 0, None, 0)
        try:
            root = _first_node(yaml.CBaseLoader(text))
        except yaml.composer.ComposerError:
            root = _first_node(_RedefiningComposer(text))
        self.root = root or yaml.ScalarNode("", "", start, start)
        self._first_line = first_line
        self._entries: dict[int, dict[str | int, tuple[yaml.Node, yaml.Node]]] = {}

    def trail(self, keys: Keys) -> list[tuple[yaml.Node, yaml.Node]]:
        """The key and value nodes at each step, as far as the keys exist."""
        trail = []
        node = self.root
        for key in keys:
            if (entry := self._entries_of(node).get(key)) is None:
                break
            trail.append(entry)
            node = entry[1]
        return trail

    def line(self, keys: Keys) -> int:
        """The line of the last key that exists."""
        trail = self.trail(keys)
        return self._first_line + (trail[-1][0] if trail else self.root).start_mark.line

    def _entries_of(self, node: yaml.Node) -> dict[str | int, tuple[yaml.Node, yaml.Node]]:
        if id(node) not in self._entries:
            entries: dict[str | int, tuple[yaml.Node, yaml.Node]] = {}
            if isinstance(node, yaml.MappingNode):
                entries = {key.value: (key, value) for key, value in node.value}
            elif isinstance(node, yaml.SequenceNode):
                entries = {index: (item, item) for index, item in enumerate(node.value)}
            self._entries[id(node)] = entries
        return self._entries[id(node)]
