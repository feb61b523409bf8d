"""The regular expressions of a build. They are a stranger's, so each search has a time limit."""

import re
from functools import lru_cache
from typing import Any

from crddoc import limits
from crddoc.readers.build.text import is_known
from crddoc.regexes import lazy_regex
from crddoc.rules.crds.recipes.model import UnreadableEditError

_SECONDS = 2.0  # for one search
_FLAGS = {"i": re.I, "I": re.I, "m": re.M, "M": re.M, "s": re.S, "x": re.X}  # `regex` has the same
# No group, no class, and no repeat but a last `.*`. Such a pattern cannot be slow, and so spares
# importing `regex`, which is the engine that can be stopped.
_PLAIN = lazy_regex(r"(?:\.\*\Z|[^\\()\[\]{}*+?|]|\\\W){0,200}+")


class TextPattern:
    def __init__(self, source: str, flags: str = "") -> None:
        if not is_known(source):
            raise UnreadableEditError("what it looks for is not known")
        bits = sum({_FLAGS.get(flag, 0) for flag in flags})
        is_plain = _PLAIN.fullmatch(source)
        self._compiled = re.compile(source, bits) if is_plain else _stoppable(source, bits)
        self._limit: dict[str, Any] = {} if is_plain else {"timeout": _SECONDS}

    def is_in(self, text: str) -> bool:
        return self._compiled.search(text, **self._limit) is not None

    def replace(self, text: str, parts: list[str | int], everywhere: bool) -> str:
        """`parts` are texts and the numbers of groups."""
        if any(isinstance(part, int) and part > self._compiled.groups for part in parts):
            raise UnreadableEditError("it names a group that is not there")
        room = limits.FILE_BYTES - len(text)

        def replacement(match: re.Match[str]) -> str:
            nonlocal room
            made = "".join(part if isinstance(part, str) else match[part] or "" for part in parts)
            if (room := room - len(made)) < 0:
                raise UnreadableEditError("its result is too large")
            return made

        return str(self._compiled.sub(replacement, text, 0 if everywhere else 1, **self._limit))


@lru_cache(maxsize=256)
def _stoppable(source: str, flags: int) -> Any:
    import regex

    if re.search(r"\{[0-9]{4}|\}\)*\{[0-9]", source):  # compiling unrolls such repeats
        raise UnreadableEditError("it repeats a pattern too often")
    try:
        return regex.compile(source, flags)
    except regex.error as error:
        raise UnreadableEditError(f"its pattern cannot be read: {error}") from None


def replacement_parts(text: str, group: str) -> list[str | int]:
    """A replacement as texts and groups. `group` matches how the language names a group."""
    parts: list[str | int] = []
    for piece in re.finditer(rf"(?s)(?P<group>{group})|\\(?P<escaped>.)|[^\\$&]+|.", text):
        if piece["group"]:
            parts.append(int("0" + "".join(filter(str.isdecimal, piece[0]))))
        elif escaped := piece["escaped"]:
            parts.append({"n": "\n", "t": "\t"}.get(escaped, escaped))
        else:
            parts.append(piece[0])
    return parts
