"""Parses a sed script, as GNU sed reads it."""

import re
from typing import NamedTuple

from crddoc.rules.crds.recipes.edits.patterns import TextPattern, replacement_parts
from crddoc.rules.crds.recipes.model import UnreadableEditError

LAST_LINE = -1

Address = int | TextPattern | str  # a line, a pattern, or `+3` for three lines further


class Substitution(NamedTuple):
    pattern: TextPattern
    parts: list[str | int]
    is_global: bool


class SedCommand(NamedTuple):
    addresses: tuple[Address, ...]
    is_negated: bool
    letter: str
    text: str = ""  # what `a`, `i` and `c` write, or a label
    substitution: Substitution | None = None


_BETWEEN_COMMANDS = r"(?:[\s;]|#.*)*+"
_NOTHING = r"(?!)"  # a pattern that never matches
_BRACKETS = r"\[\^?\]?(?:\[:\w+:\]|[^\]])*+\]"
_SWAPPED = "(){}+?|"  # special with a backslash in basic expressions, and without in extended ones
_WORD_EDGES = {r"\<": r"\m", r"\>": r"\M"}


class SedParser:
    def __init__(self, script: str, is_extended: bool) -> None:
        self._script = script
        self._is_extended = is_extended
        self._position = 0
        self._last_pattern = ""

    def commands(self) -> list[SedCommand]:
        commands = []
        self._take(_BETWEEN_COMMANDS)
        while self._position < len(self._script):
            commands.append(self._command())
            self._take(_BETWEEN_COMMANDS)
        return commands

    def _take(self, pattern: str) -> str:
        match = re.compile(pattern).match(self._script, self._position)
        self._position = match.end() if match else self._position
        return match[0] if match else ""

    def _command(self) -> SedCommand:
        addresses = self._address()
        if self._take(r"\s*,\s*"):
            addresses += self._address()
        is_negated = bool(self._take(r"\s*!"))
        letter = self._take(r"\s*\S").strip()
        command = SedCommand(addresses, is_negated, letter)
        if letter == "s":
            return command._replace(substitution=self._substitution())
        if letter in ("a", "i", "c"):
            return command._replace(text=self._text())
        if letter in (":", "b", "t"):
            return command._replace(text=self._take(r"[^;\n}]*").strip())
        if letter not in tuple("{}dDnNpPqhHgGx"):
            raise UnreadableEditError(f"it uses sed's command {letter!r}")
        return command

    def _address(self) -> tuple[Address, ...]:
        if number := self._take(r"\+?[0-9]{1,9}"):
            return (number if number.startswith("+") else int(number),)
        if self._take(r"\$"):
            return (LAST_LINE,)
        if opening := self._take(r"/|\\."):
            return (self._pattern(self._until(opening[-1], _BRACKETS), self._take("[IM]*")),)
        return ()

    def _until(self, delimiter: str, kept_whole: str = _NOTHING) -> str:
        end = re.escape(delimiter)
        text = self._take(rf"(?s)(?:\\.|{kept_whole}|(?!{end}).)*+")
        if not (delimiter and self._take(end)):
            raise UnreadableEditError("a pattern does not end")
        return text

    def _substitution(self) -> Substitution:
        delimiter = self._take(".")
        source, replacement = self._until(delimiter, _BRACKETS), self._until(delimiter)
        flags = self._take("[gIiMm]*")
        parts = replacement_parts(replacement, r"&|\\[0-9]")
        return Substitution(self._pattern(source, flags), parts, "g" in flags)

    def _text(self) -> str:
        """After `a\\` white space is kept, and after a bare `a` it is not."""
        self._take(r"[ \t]*(?:\\\n?)?")
        text = self._take(r"(?s)(?:\\.|[^\n])*+")
        return "".join(map(str, replacement_parts(text, _NOTHING)))

    def _pattern(self, source: str, flags: str) -> TextPattern:
        """An empty pattern stands for the one before it."""
        self._last_pattern = source or self._last_pattern
        translated = re.sub(rf"(?s){_BRACKETS}|\\.|.", self._translated, self._last_pattern)
        return TextPattern(translated, flags + "s")

    def _translated(self, piece: re.Match[str]) -> str:
        text = piece[0]
        if text.startswith("["):
            return re.sub(r"\\(?![nt])", r"\\\\", text)
        if text == "$":
            is_anchor = self._is_extended or re.match(r"$|\\[)|]", piece.string[piece.end() :])
            return "$" if is_anchor else r"\$"
        if not self._is_extended and text[-1] in _SWAPPED:
            return text[1:] or "\\" + text
        return _WORD_EDGES.get(text, text)
