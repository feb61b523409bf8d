"""Finds the lines of a few keys by indentation, which spares a second parse of a large file."""

import re
from collections.abc import Container, Sequence

from crddoc.readers.crd.model import Crd
from crddoc.readers.yaml import Keys, dig

# Each search is linear in the document, so for many keys one parse costs less.
MOST_SEARCHES = 300
_FIRST_CHILD = re.compile(rb" *+[{\[]?\n( *+)(?=[^\s#])")

_Span = tuple[int, int]  # where a key or item starts, and where its content does


def lines_of(crd: Crd, body: object, places: Sequence[Keys]) -> list[int]:
    """The line of each place, or of the last of its keys that `body` has."""
    places = [_existing(body, keys) for keys in places]
    document = crd.document
    layout = _Layout(document.source, document.is_json)
    searched = places if len(places) <= MOST_SEARCHES and not crd.keys else ()
    starts = {keys: span[0] for keys in searched if keys and (span := layout.find(keys))}
    lines, line, counted = {}, document.first_line, 1
    for keys in sorted(starts, key=starts.__getitem__):
        line += layout.source.count(b"\n", counted, starts[keys])
        lines[keys], counted = line, starts[keys]
    return [lines.get(keys) or crd.line(keys) for keys in places]


def _existing(body: object, keys: Keys) -> Keys:
    while keys and keys[-1] not in _keys_of(dig(body, *keys[:-1])):
        keys = keys[:-1]
    return keys


def _keys_of(value: object) -> Container[object]:
    if isinstance(value, list):
        return range(len(value))
    return value if isinstance(value, dict) else ()


class _Layout:
    """Block-style YAML or indented JSON. For anything else, `find` gives None."""

    def __init__(self, source: bytes, is_json: bool) -> None:
        self.source = b"\n" + source
        self._is_json = is_json
        self._inside: dict[int, int] = {}  # how far each block is known to reach
        self._found: dict[Keys, _Span | None] = {(): (0, is_json * (self.source.find(b"{") + 1))}

    def find(self, keys: Keys) -> _Span | None:
        if keys not in self._found:
            above = self.find(keys[:-1])
            self._found[keys] = above and self._child(keys, above[1])
        return self._found[keys]

    def _child(self, keys: Keys, start: int) -> _Span | None:
        key, skipped = keys[-1], 0
        if isinstance(key, int):
            opener, skipped = b"{" if self._is_json else b"- ", key
        else:
            opener = (f'"{key}":' if self._is_json else f"{key}:").encode(errors="replace")
        if not self._is_json and len(keys) == 1:
            indent = 0
        elif not self._is_json and isinstance(keys[-2], int):  # its first key follows the dash
            if self.source.startswith(opener, start) and not skipped:
                return start, start + len(opener)
            indent = start - self.source.rindex(b"\n", 0, start) - 1
        elif child := _FIRST_CHILD.match(self.source, start):
            indent = len(child[1])
        else:
            return None
        line, position = b"\n" + b" " * indent + opener, start - 1
        for _ in range(skipped + 1):
            if (position := self.source.find(line, position + 1)) < 0:
                return None
        # A line that is indented less would have ended the block.
        inside = self._inside.get(start, start)
        if re.compile(rb"\n(?!%b|\n)" % (b" " * indent)).search(self.source, inside, position):
            return None
        self._inside[start] = max(inside, position)
        return position + 1, position + len(line)
