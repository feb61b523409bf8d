"""Finds the lines of a few keys without a second parse, where the layout is the usual one."""

import re
from collections.abc import Sequence
from functools import cache

from crddoc.crds.model import Crd
from crddoc.yamldata import Keys, dig

# Each search is linear in the document, so for many keys one parse costs less.
_MOST_SEARCHES = 300
_CHILD = re.compile(rb"[ ]*+[{\[]?\n( *+)(?=[^\s#])")
_SIMPLE_KEY = re.compile(r"[\w./-]+", re.ASCII)

_Span = tuple[int, int]  # where a key or item starts, and where its content does


def lines_of(crd: Crd, body: object, places: Sequence[Keys]) -> list[int]:
    """The line of each place, or of the last of its keys that `body` has."""
    document = crd.document
    source = b"\n" + document.source
    if crd.keys or len(places) > _MOST_SEARCHES:
        return [crd.line(keys) for keys in places]

    @cache
    def find(keys: Keys) -> _Span | None:
        if len(keys) == 1 and not document.is_json:
            return _key(source, str(keys[0]), 0, 0, quoted=False)
        if not keys:
            return 0, source.find(b"{") + 1
        if not (above := find(keys[:-1])):
            return None
        start, key = above[1], keys[-1]
        in_item = isinstance(keys[-2:][0], int) and len(keys) > 1 and not document.is_json
        if in_item:
            if source.startswith(f"{key}:".encode(), start):
                return start, start + len(str(key)) + 1
            indent = start - source.rindex(b"\n", 0, start) - 1
        elif child := _CHILD.match(source, start):
            indent = len(child[1])
        else:
            return None
        if isinstance(key, int):
            return _item(source, key, indent, start, b"{" if document.is_json else b"- ")
        return _key(source, key, indent, start, quoted=document.is_json)

    lines = []
    for keys in places:
        while keys and dig(body, *keys) is None:
            keys = keys[:-1]
        span = find(keys) if keys else None
        lines.append(
            document.first_line + source.count(b"\n", 1, span[0]) if span else crd.line(keys)
        )
    return lines


def _key(source: bytes, key: str, indent: int, start: int, quoted: bool) -> _Span | None:
    if not _SIMPLE_KEY.fullmatch(key):
        return None
    line = b"\n" + b" " * indent + (f'"{key}":' if quoted else f"{key}:").encode()
    position = source.find(line, start)
    if position < 0 or _leaves(source, indent, start, position):
        return None
    return position + 1, position + len(line)


def _item(source: bytes, index: int, indent: int, start: int, opener: bytes) -> _Span | None:
    line = b"\n" + b" " * indent + opener
    position = start - 1
    for _ in range(index + 1):
        if (position := source.find(line, position + 1)) < 0:
            return None
    return (
        None if _leaves(source, indent, start, position) else (position + 1, position + len(line))
    )


def _leaves(source: bytes, indent: int, start: int, end: int) -> bool:
    """Whether a line between two positions is indented less, so that they lie in two blocks."""
    return (
        indent > 0
        and re.compile(rb"\n(?! {%d}|\n)" % indent).search(source, start, end) is not None
    )
