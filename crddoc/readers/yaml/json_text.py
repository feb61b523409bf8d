"""JSON, which tools print where YAML is expected, and which libyaml cannot always read."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

from crddoc import limits
from crddoc.errors import ReadError
from crddoc.readers.yaml.data import children
from crddoc.regexes import lazy_regex

_OPENING = lazy_regex(rb'\s*+(?:\[\s*+)?\{\s*+"')
_JUNCTION = lazy_regex(rb'\}\s*+\{\s*+"')  # also found, rarely, at the end of a string
_SPACE = lazy_regex(r"\s*+")


def looks_like_json(source: bytes) -> bool:
    """Whether a text opens as a JSON object, or a list of them."""
    return _OPENING.match(source) is not None


def split_json(source: bytes) -> Iterator[tuple[bytes, int]]:
    """The bytes and the first line of each value, where several follow one another."""
    if not _JUNCTION.search(source):
        yield source, 1
        return
    text = source.decode(errors="surrogateescape")
    start, line = 0, 1
    for end in _ends(text):
        yield text[start:end].encode(errors="surrogateescape"), line
        line += text.count("\n", start, end)
        start = end
    yield text[start:].encode(errors="surrogateescape"), line


def _ends(text: str) -> Iterator[int]:
    """Where each value but the last ends. What is not JSON is left for its reader to report."""
    decoder, position = json.JSONDecoder(), 0
    with suppress(ValueError, RecursionError):
        while (position := _skip_space(text, position)) < len(text):
            position = _skip_space(text, decoder.raw_decode(text, position)[1])
            if position < len(text):
                yield position


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def load_json(text: str, file: str, first_line: int = 1, *, may_repeat_keys: bool = True) -> Any:
    to_mapping = None if may_repeat_keys else partial(_unique, file=file, line=first_line)
    try:
        data = json.loads(text, object_pairs_hook=to_mapping)
    except RecursionError:
        raise ReadError(file, 0, limits.TOO_DEEP) from None
    except ValueError as error:
        line = error.lineno + first_line - 1 if isinstance(error, json.JSONDecodeError) else 0
        raise ReadError(file, line, f"invalid JSON: {getattr(error, 'msg', error)}") from None
    if _is_too_deep(data):
        raise ReadError(file, 0, limits.TOO_DEEP)
    return data


def _is_too_deep(data: Any) -> bool:
    level = [data]
    for _ in range(limits.NESTING + 1):
        below = chain.from_iterable(map(children, level))
        level = [child for child in below if type(child) is not str]
    return bool(level)


def dump_json(value: Any, escapes_html: bool, indent: str | None = None) -> str:
    """As Go's encoder writes it."""
    separators = None if indent else (",", ":")
    text = json.dumps(value, ensure_ascii=False, indent=indent, separators=separators)
    special = "[<>&\u2028\u2029]" if escapes_html else "[\u2028\u2029]"
    return re.sub(special, lambda found: f"\\u{ord(found[0]):04x}", text)


def _unique(pairs: list[tuple[str, Any]], file: str, line: int) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise ReadError(file, line, f"duplicate key {name!r}: one of its values would be lost")
    return mapping
