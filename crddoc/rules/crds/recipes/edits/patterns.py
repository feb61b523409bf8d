"""The regular expressions of a build. They are a stranger's, so each search has a time limit."""

from functools import lru_cache

import regex

from crddoc import limits
from crddoc.readers.build.text import is_known
from crddoc.rules.crds.recipes.model import UnreadableEditError

_SECONDS = 2.0  # for one search
_FLAGS = {"i": regex.I, "I": regex.I, "m": regex.M, "M": regex.M, "s": regex.S, "x": regex.X}


class TextPattern:
    def __init__(self, source: str, flags: str = "") -> None:
        if not is_known(source):
            raise UnreadableEditError("what it looks for is not known")
        self._compiled = _compiled(source, sum({_FLAGS.get(flag, 0) for flag in flags}))

    def is_in(self, text: str) -> bool:
        return self._compiled.search(text, timeout=_SECONDS) is not None

    def replace(self, text: str, parts: list[str | int], everywhere: bool) -> str:
        """`parts` are texts and the numbers of groups."""
        if any(isinstance(part, int) and part > self._compiled.groups for part in parts):
            raise UnreadableEditError("it names a group that is not there")
        room = limits.FILE_BYTES - len(text)

        def replacement(match: regex.Match[str]) -> str:
            nonlocal room
            made = "".join(part if isinstance(part, str) else match[part] or "" for part in parts)
            if (room := room - len(made)) < 0:
                raise UnreadableEditError("its result is too large")
            return made

        return self._compiled.sub(replacement, text, 0 if everywhere else 1, timeout=_SECONDS)


@lru_cache(maxsize=256)
def _compiled(source: str, flags: int) -> regex.Pattern[str]:
    if regex.search(r"\{[0-9]{4}|\}\)*\{[0-9]", source):  # compiling unrolls such repeats
        raise UnreadableEditError("it repeats a pattern too often")
    try:
        return regex.compile(source, flags)
    except regex.error as error:
        raise UnreadableEditError(f"its pattern cannot be read: {error}") from None


def replacement_parts(text: str, group: str) -> list[str | int]:
    """A replacement as texts and groups. `group` matches how the language names a group."""
    parts: list[str | int] = []
    for piece in regex.finditer(rf"(?s)(?P<group>{group})|\\(?P<escaped>.)|[^\\$&]+|.", text):
        if piece["group"]:
            parts.append(int("0" + "".join(filter(str.isdecimal, piece[0]))))
        elif escaped := piece["escaped"]:
            parts.append({"n": "\n", "t": "\t"}.get(escaped, escaped))
        else:
            parts.append(piece[0])
    return parts
