"""YAML as plain data, with values typed the way Kubernetes and Helm read them.

Data is built straight from libyaml's events, several times faster than `yaml.load`.
"""

from collections.abc import Callable, Iterator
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
from crddoc.readers.yaml.data import children
from crddoc.regexes import lazy_regex

_WORDS: dict[str, bool | None] = {"": None, "~": None} | {
    spelling: value
    for value, words in ((True, "true yes y on"), (False, "false no n off"), (None, "null"))
    for word in words.split()
    for spelling in (word, word.title(), word.upper())
}
_NUMBER_STARTS = frozenset("+-.0123456789")
_INTEGER = lazy_regex(r"[-+]?(?:(0[0-7]+)|0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+|0|[1-9][0-9]*)")
_FLOAT = lazy_regex(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_LONGEST_NUMBER = 400
REPEATED_KEY = (
    "duplicate key {!r}: one of its values would be lost; remove one, or add a missing `---`"
)
_CONFLICT_MARKER = lazy_regex(r"(?m)^(?:<{7}|>{7}) ")
_CONFLICT = "invalid YAML: it has a merge conflict; in generated text, `crddoc fix` resolves that"
_SPECIAL_KEYS = frozenset((*_WORDS, "<<"))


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


def split_documents(source: bytes) -> Iterator[tuple[bytes, int]]:
    """The bytes and the first line of each document of a stream. Nothing is parsed."""
    start, line, end = 0, 1, 0
    # Most files hold one document, and Python finds that out far faster from the end.
    last = source.rfind(b"---") + len(b"---")
    while end := source.find(b"\n---", end, last) + 1:
        if not source[end + 3 : end + 4].strip():
            yield source[start:end], line
            line += source.count(b"\n", start, end)
            start = end
    yield source[start:], line


def load_all(text: str, file: str, first_line: int = 1) -> list[Any]:
    """Every document in a stream. Keys are their own text, and the last of a repeated key wins."""
    return _Builder(text, file, first_line).documents()


def load(text: str, file: str, first_line: int = 1) -> Any:
    """The first document, or None."""
    return next(iter(load_all(text, file, first_line)), None)


def load_manifests(
    text: str, file: str, first_line: int = 1, *, may_repeat_keys: bool = False
) -> list[Any]:
    """Every document as Kubernetes reads it, except that a repeated key is an error.

    There a key such as `y` or `off` is named "true" or "false", and a merge with `<<` overwrites
    the keys above it.
    """
    builder = ManifestBuilder(text, file, first_line)
    builder.may_repeat_keys = may_repeat_keys
    return builder.documents()


class _Builder:
    def __init__(self, text: str, file: str, first_line: int) -> None:
        self.next_event: Callable[[], Any] = CParser(text).get_event
        self._text = text
        self._file = file
        self._first_line = first_line
        self.anchors: dict[str, Any] = {}
        self._aliased_nodes = 0
        self._aliased_text = 0

    def documents(self) -> list[Any]:
        try:
            return [
                self.node(self.next_event(), 0)
                for event in iter(self.next_event, None)
                if type(event) is DocumentStartEvent
            ]
        except yaml.MarkedYAMLError as error:
            if marker := _CONFLICT_MARKER.search(self._text):
                line = self._first_line + self._text.count("\n", 0, marker.start())
                raise ReadError(self._file, line, _CONFLICT) from None
            line = self._first_line + (error.problem_mark.line if error.problem_mark else 0)
            cause = ", ".join(filter(None, (error.problem, error.context)))
            raise ReadError(self._file, line, f"invalid YAML: {cause}") from None
        except yaml.reader.ReaderError as error:
            line = self._first_line + self._text.encode().count(b"\n", 0, error.position)
            raise ReadError(self._file, line, f"invalid YAML: {error.reason}") from None

    def node(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is ScalarEvent:
            is_plain = event.implicit[0] or event.tag not in (None, "tag:yaml.org,2002:str")
            value = plain_scalar(event.value) if is_plain else event.value
        elif kind is AliasEvent:
            return self._alias(event, depth)
        elif depth >= limits.NESTING:
            raise self._error(event, limits.TOO_DEEP)
        elif kind is MappingStartEvent:
            value = self._mapping(depth + 1)
        else:
            value = []
            while type(item := self.next_event()) is not SequenceEndEvent:
                value.append(self.node(item, depth + 1))
        if event.anchor is not None:
            self.anchors[event.anchor] = value
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        next_event = self.next_event
        mapping: dict[str, Any] = {}
        while type(key := next_event()) is ScalarEvent:
            event = next_event()
            # Most of a CRD comes through here, so strings take no further call.
            if type(event) is ScalarEvent and event.anchor is None and event.tag is None:
                value = event.value
                if not event.style and (value in _WORDS or value[0] in _NUMBER_STARTS):
                    value = plain_scalar(value)
            else:
                value = self.node(event, depth)
            name = key.value
            if name in mapping or name in _SPECIAL_KEYS or name[0] in _NUMBER_STARTS:
                self._set_special(mapping, key, value)
            else:
                mapping[name] = value
        if type(key) is not MappingEndEvent:
            raise self._error(key, "invalid YAML: a mapping key must be a string")
        return mapping

    def _set_special(self, mapping: dict[str, Any], key: Any, value: Any) -> None:
        """Set a key that is repeated, or that may mean more than its text."""
        if _is_merge(key):
            mapping.update(self._merged(value, key) | mapping)
        else:
            mapping[key.value] = value

    def _merged(self, value: Any, key: Any) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for source in value if isinstance(value, list) else [value]:
            if not isinstance(source, dict):
                raise self._error(key, "invalid YAML: `<<` merges mappings only")
            merged = source | merged
        return merged

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self.anchors:
            raise self._error(event, f"invalid YAML: unknown or circular alias *{event.anchor}")
        value = self.anchors[event.anchor]
        level = [value]
        while level:
            depth += 1
            if cause := self._past_limit(level, depth):
                raise self._error(event, cause)
            level = [child for item in level for child in children(item)]
        return value

    def _past_limit(self, level: list[Any], depth: int) -> str:
        """Count one level of what an alias stands for, and say which limit that passes, if any."""
        self._aliased_nodes += len(level)
        if self._aliased_nodes > limits.ALIAS_NODES:
            return f"aliases expand past the limit of {limits.ALIAS_NODES:,} nodes"
        for item in level:
            texts = item if isinstance(item, dict) else [item]
            self._aliased_text += sum(len(text) for text in texts if type(text) is str)
        if self._aliased_text > limits.FILE_BYTES:
            return f"aliases expand past the limit of {limits.FILE_BYTES >> 20} MiB"
        return limits.TOO_DEEP if depth > limits.NESTING else ""

    def _error(self, event: Any, cause: str) -> ReadError:
        return ReadError(self._file, self._first_line + event.start_mark.line, cause)


class ManifestBuilder(_Builder):
    may_repeat_keys = False

    def __init__(self, text: str, file: str, first_line: int) -> None:
        super().__init__(text, file, first_line)
        # The names that only a merge gave, by the id of the mapping, which is kept beside them.
        self._inherited: dict[int, tuple[dict[str, Any], set[str]]] = {}

    def _set_special(self, mapping: dict[str, Any], key: Any, value: Any) -> None:
        _, inherited = self._inherited.setdefault(id(mapping), (mapping, set()))
        if _is_merge(key):
            merged = self._merged(value, key)
            inherited |= merged.keys() - mapping.keys()
            mapping.update(merged)
            return
        name = key.value if key.style or key.tag else manifest_key(key.value)
        if name in mapping and name not in inherited and not self.may_repeat_keys:
            raise self._error(key, REPEATED_KEY.format(name))
        inherited.discard(name)
        mapping[name] = value


def manifest_key(text: str) -> str:
    """The name that Kubernetes gives an unquoted key."""
    value = plain_scalar(text)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.7g}"
    return text if value is None else str(value)


def _is_merge(key: Any) -> bool:
    return key.value == "<<" and not key.style
