"""The values that follow a marker's name."""

import json
import math
import re
from collections.abc import Callable, Mapping
from typing import Any

from crddoc import limits
from crddoc.readers.go.syntax import unquote

# A kind of value, or the kinds of several named ones. A name ending in `?` is optional.
Signature = str | Mapping[str, str]

_QUOTED = r'"(?:[^"\\]|\\.)*+"|`[^`]*+`'
_STRING = re.compile(_QUOTED)
_BARE = re.compile(rf'(?:{_QUOTED}|[^,;}}"`])++')
_KEY = re.compile(rf'(?:{_QUOTED}|[^,;:}}"`])++')
_MAP_START = re.compile(rf"\{{\s*+(?:\}}|(?!\{{){_KEY.pattern}:)")
_NAME = re.compile(r"(\w+)\s*=")
_SPACE = re.compile(r"\s*")
_INTEGER = re.compile(r"-?[0-9]{1,19}")
_NUMBER = re.compile(r"-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?")


def parse_arguments(text: str, signature: Signature) -> Any:
    """Raises ValueError for text that no release of the generator accepts."""
    if signature == "json":
        return None if text.strip().startswith("ref(") else _json(text)
    cursor = _Cursor(text)
    value = cursor.value(signature) if isinstance(signature, str) else cursor.named(signature)
    if cursor.peek():
        raise ValueError(f"unexpected {text[cursor.position :][:30]!r}")
    return value


def _json(text: str) -> Any:
    if text.count("[") + text.count("{") > limits.NESTING:
        raise ValueError("nested too deeply")
    return json.loads(text, parse_float=_finite, parse_constant=_finite)


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:30]} is not a JSON number")
    return number


class _Cursor:
    def __init__(self, text: str) -> None:
        self._text = text
        self._depth = 0
        self.position = 0

    def peek(self) -> str:
        self.position = _SPACE.match(self._text, self.position).end()  # type: ignore[union-attr]
        return self._text[self.position : self.position + 1]

    def _skip(self, sign: str) -> bool:
        found = self.peek() == sign
        self.position += found
        return found

    def _take(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        self.peek()
        if not (match := pattern.match(self._text, self.position)):
            raise ValueError(f"expected {what}")
        self.position = match.end()
        return match

    def named(self, signature: Mapping[str, str]) -> dict[str, Any]:
        values = {}
        while self.peek():
            name = self._take(_NAME, "name=value")[1]
            if not (kind := signature.get(name) or signature.get(name + "?")):
                raise ValueError(f"unknown argument {name!r}")
            values[name] = self.value(kind)
            if not self._skip(","):
                break
        for name in signature:
            if not name.endswith("?") and name not in values:
                raise ValueError(f"missing argument {name!r}")
        return values

    def value(self, kind: str) -> Any:
        match kind:
            case "flag":
                return True
            case "string":
                return self._string()
            case "strings":
                return self._list(self._string)
            case "values":
                return self._list(self._guess)
            case "any":
                values = self._separated(self._guess)
                return values[0] if len(values) == 1 else values
        value = self._guess()
        if type(value) not in {"int": (int,), "number": (int, float), "bool": (bool,)}[kind]:
            raise ValueError(f"expected {'true or false' if kind == 'bool' else 'a number'}")
        return value

    def _string(self, bare: re.Pattern[str] = _BARE) -> str:
        if self.peek() in ('"', "`"):
            return unquote(self._take(_STRING, "a closing quote")[0])
        return self._take(bare, "a value")[0].rstrip()

    def _guess(self) -> Any:
        if self.peek() == "{":
            return self._map() if _MAP_START.match(self._text, self.position) else self._items()
        is_quoted = self.peek() in ('"', "`")
        text = self._string()
        if is_quoted:
            return text
        if _INTEGER.fullmatch(text):
            return int(text)
        if len(text) < 100 and _NUMBER.fullmatch(text):
            return int(float(text)) if float(text).is_integer() else float(text)
        return {"true": True, "false": False}.get(text, text)

    def _items(self) -> list[Any]:
        """A braced list of guessed values, where a leading string makes strings of the rest."""
        items: list[Any] = []
        self._braced(
            lambda: items.append(
                self._string() if items and isinstance(items[0], str) else self._guess()
            )
        )
        return items

    def _map(self) -> dict[str, Any]:
        return dict(self._braced(self._entry))

    def _entry(self) -> tuple[str, Any]:
        key = self._string(_KEY)
        if not self._skip(":"):
            raise ValueError("expected a colon")
        return key, self.value("any")

    def _list(self, item: Callable[[], Any]) -> list[Any]:
        return self._braced(item) if self.peek() == "{" else self._separated(item)

    def _separated(self, item: Callable[[], Any]) -> list[Any]:
        items = [item()]
        while self._skip(";") and self.peek() not in ("", ",", "}"):
            items.append(item())
        return items

    def _braced(self, item: Callable[[], Any]) -> list[Any]:
        self._depth += 1
        if self._depth > limits.NESTING:
            raise ValueError("nested too deeply")
        self._skip("{")
        items = []
        while not self._skip("}"):
            items.append(item())
            if not self._skip(",") and self.peek() != "}":
                raise ValueError("expected a comma or a closing brace")
        self._depth -= 1
        return items
