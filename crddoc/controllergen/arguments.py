"""The values that follow a marker's name."""

import json
import math
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from crddoc import limits
from crddoc.controllergen.release import Release
from crddoc.readers.go.syntax import unquote
from crddoc.regexes import lazy_regex

# A kind of value, or the kinds of several named ones. A name ending in `?` is optional.
Signature = str | Mapping[str, str]

_QUOTED = r'"(?:[^"\\]|\\.)*+"|`[^`]*+`'
_STRING = lazy_regex(_QUOTED)
# A string without quotes takes its first character whatever that is.
_BARE = lazy_regex(rf'[^"`](?:{_QUOTED}|[^,;}}"`])*+')
_BARE_UP_TO_COLON = lazy_regex(rf'[^"`](?:{_QUOTED}|[^,;:}}"`])*+')
_KEY_AND_COLON = lazy_regex(rf"(?:{_QUOTED}|{_BARE_UP_TO_COLON.pattern})\s*+:")
_UP_TO_SEMICOLON = lazy_regex(rf'(?:{_QUOTED}|[^,;"`])*+;')
_TOKEN = lazy_regex(rf"{_QUOTED}|[^\W\d]\w*|\S")
_NAME = lazy_regex(r"(\w+)\s*=")
_SPACE = lazy_regex(r"\s*")
_BOOLEAN = lazy_regex(r"(?:true|false)\b")
_INTEGER = lazy_regex(r"-?[0-9]{1,19}")
_NUMBER = lazy_regex(r"-?(?:[0-9]{1,400}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_END_OF_VALUE = lazy_regex(r"\s*+(?:[,;}]|\Z)")
_SPACED_MINUS = lazy_regex(r"\s+-")
_BAD_OCTAL = lazy_regex(r"-?0[0-9]*[89][0-9]*")

_INT64 = range(-(2**63), 2**63)
_WRITTEN_AS_INTEGER = range(-(2**63), 2**64)

_ARGUMENTS_SINCE = {
    "messageExpression": Release.knows_message_expressions,
    "reason": Release.knows_rule_reasons,
    "fieldPath": Release.knows_rule_reasons,
    "optionalOldSelf": Release.knows_optional_old_self,
}


class _ListOf(NamedTuple):
    """A kind of value that was guessed: a list takes the kind of all its items from the first."""

    item: "_Kind"


_Kind = str | _ListOf


def parse_arguments(text: str, signature: Signature, release: Release) -> Any:
    """Raises ValueError for text that this release of the generator does not accept."""
    if signature == "json":
        return None if text.strip().startswith("ref(") else _json(text)
    cursor = _Cursor(text, release)
    value = cursor.value(signature) if isinstance(signature, str) else cursor.named(signature)
    if cursor.peek():
        raise ValueError(f"unexpected {text[cursor.position :][:30]!r}")
    return value


def _json(text: str) -> Any:
    if text.count("[") + text.count("{") > limits.NESTING:
        raise ValueError("nested too deeply")
    try:
        return json.loads(text, parse_int=_float64, parse_float=_float64, parse_constant=_float64)
    except json.JSONDecodeError:
        raise ValueError("expected JSON") from None


def _float64(text: str) -> int | float:
    """A number as it comes out after the generator has held it as a float."""
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text[:30]} is not a JSON number")
    if not number.is_integer():
        return number
    # Go writes the shortest digits that mean this float, and pads them with zeros.
    digits, _, exponent = repr(number).partition("e")
    whole, _, fraction = digits.partition(".")
    integer = int(whole + fraction.ljust(int(exponent), "0")) if exponent else int(number)
    return integer if integer in _WRITTEN_AS_INTEGER else number


class _Cursor:
    """Reads values from left to right, with the slips of the generator's own scanner."""

    def __init__(self, text: str, release: Release) -> None:
        self._text = text
        self._release = release
        self.position = 0

    def peek(self) -> str:
        self.position = self._after_space(self.position)
        return self._text[self.position : self.position + 1]

    def _after_space(self, position: int) -> int:
        return _SPACE.match(self._text, position).end()  # type: ignore[union-attr]

    def _skip(self, sign: str) -> bool:
        if self.peek() != sign:
            return False
        self.position += 1
        return True

    def _take(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        self.peek()
        if not (match := pattern.match(self._text, self.position)):
            raise ValueError(f"expected {what}")
        self.position = match.end()
        return match

    def named(self, signature: Mapping[str, str]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        while self.peek() and (not values or self._skip(",")):
            name = self._take(_NAME, "name=value")[1]
            kind = self._kind_of(name, signature)
            # Only the last argument can be left empty.
            values[name] = "" if kind == "string" and not self.peek() else self.value(kind)
        for name in signature:
            if not name.endswith("?") and name not in values:
                raise ValueError(f"missing argument {name!r}")
        return values

    def _kind_of(self, name: str, signature: Mapping[str, str]) -> str:
        kind = signature.get(name) or signature.get(name + "?")
        is_too_new = name in _ARGUMENTS_SINCE and not _ARGUMENTS_SINCE[name](self._release)
        if kind is None or is_too_new:
            raise ValueError(f"unknown argument {name!r}")
        return kind

    def value(self, kind: _Kind, depth: int = 0) -> Any:
        if depth > limits.NESTING // 2:
            raise ValueError("nested too deeply")
        match kind:
            case "flag":
                return True
            case "bool":
                return self._take(_BOOLEAN, "true or false")[0] == "true"
            case "int":
                return self._integer()
            case "number":
                return self._number()
            case "string":
                return self._string()
            case "strings":
                return self._list(self._string)
            case "values":
                return self._list(lambda: self.value(self._guess(self.position), depth + 1))
            case "map":
                return dict(self._braced(lambda: self._entry(depth + 1)))
            case _ListOf(item):
                return self._list(lambda: self.value(item, depth + 1)) or None
        return self._anything(depth)

    def _anything(self, depth: int) -> Any:
        guessed = self._guess(self.position)
        is_list = _UP_TO_SEMICOLON.match(self._text, self.position)
        is_one_number = guessed in ("int", "number") and not is_list
        if is_one_number and _SPACED_MINUS.match(self._text, self.position):
            raise ValueError("a space stands before the minus sign")
        return self.value(_ListOf(guessed) if is_list else guessed, depth + 1)

    def _guess(self, position: int, depth: int = 0) -> _Kind:
        """The kind of the value at a position, from how it starts."""
        position = self._after_space(position)
        if self._text.startswith("{", position) and depth < limits.NESTING:
            return self._guess_in_braces(self._after_space(position + 1), depth)
        if _BOOLEAN.match(self._text, position):
            return "bool"
        number = _NUMBER.match(self._text, position)
        if number is None or (self._text[position] == "." and not self._release.reads_fractions):
            return "string"
        is_whole_value = _END_OF_VALUE.match(self._text, number.end())
        is_number = is_whole_value and not _BAD_OCTAL.fullmatch(number[0])
        if self._release.reads_almost_numbers_as_text and not is_number:
            return "string"
        return "int" if number[0].removeprefix("-").isdecimal() else "number"

    def _guess_in_braces(self, position: int, depth: int) -> _Kind:
        if self._text.startswith("}", position) and self._release.writes_empty_defaults:
            return "map"
        first = self._guess(position, depth + 1)
        has_key = first == "string" and _KEY_AND_COLON.match(self._text, position)
        return "map" if has_key else _ListOf(first)

    def _integer(self) -> int:
        digits = self._take(_INTEGER, "a whole number")[0]
        if int(digits) not in _INT64 or _BAD_OCTAL.fullmatch(digits):
            raise ValueError(f"{digits} is not a number that Go can read")
        return int(digits)

    def _number(self) -> int | float:
        if not self._release.reads_fractions:
            return _float64(str(self._integer()))
        return _float64(self._take(_NUMBER, "a number")[0])

    def _string(self, is_key: bool = False) -> str:
        if self.peek() in ('"', "`"):
            return unquote(self._take(_STRING, "a closing quote")[0])
        ends_at_colon = is_key or not self._release.reads_colons_without_quotes
        text = self._take(_BARE_UP_TO_COLON if ends_at_colon else _BARE, "a value")[0]
        # The generator loses the last token of a value that a space follows, as in `a ; b`.
        return text[: list(_TOKEN.finditer(text))[-1].start()] if text[-1].isspace() else text

    def _entry(self, depth: int) -> tuple[str, Any]:
        key = self._string(is_key=True)
        if not self._skip(":"):
            raise ValueError("expected a colon")
        return key, self.value("any", depth)

    def _list(self, item: Callable[[], Any]) -> list[Any]:
        """`{a,b}` or `a;b`."""
        if self.peek() == "{":
            return self._braced(item)
        if not self._text.strip():
            raise ValueError("expected a value")
        items = []
        while self.peek() not in ("", ",", "}"):
            items.append(item())
            if not self._skip(";"):
                break
        return items

    def _braced(self, item: Callable[[], Any]) -> list[Any]:
        if not self._skip("{"):
            raise ValueError("expected an opening brace")
        items = []
        while not self._skip("}"):
            items.append(item())
            if not self._skip(",") and self.peek() != "}":
                raise ValueError("expected a comma or a closing brace")
        return items
