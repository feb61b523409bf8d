"""Parses the part of jq's language, and of yq's dialect of it, that builds use on CRDs."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from crddoc.readers.build.text import UNKNOWN, is_known
from crddoc.regexes import lazy_regex
from crddoc.rules.crds.recipes.model import UnreadableEditError


class Filter(NamedTuple):
    """An operator or a function, by name, and what it works on."""

    name: str
    operands: tuple["Filter", ...] = ()
    value: Any = None  # of a literal, or the name of a variable


IDENTITY = Filter(".")

_TOKEN = lazy_regex(
    r"""\s*+(?:\#.*+\s*+)*+(
        "(?:[^"\\]|\\.)*+"
      | -?[0-9]+(?:\.[0-9]+)?
      | \.[A-Za-z_*⟦][\w*⟦⟧/-]*+ | \.[0-9]{1,9}+
      | \$?[A-Za-z_]\w*+ | ⟦[^⟦⟧]*+⟧
      | \.\.\.? | //=? | [-+*|=!<>]= | \*[n+d?]++(?=\s) | \S
    )""",
    re.VERBOSE,
)
# How tightly each operator binds.
_PRECEDENCE = {
    "|": 1,
    ",": 2,
    "//": 3,
    **dict.fromkeys(["=", "|=", "+=", "-=", "*=", "//="], 4),
    "or": 5,
    "and": 6,
    **dict.fromkeys(["==", "!=", "<", ">", "<=", ">="], 7),
    **dict.fromkeys(["+", "-"], 8),
    **dict.fromkeys(["*", "*n", "*+"], 9),
}
_CONSTANTS = {"true": True, "false": False, "null": None}
# What yq can set about a node without changing the data: `.. style="double"`.
_LOOKS = ("style", "comments", "head_comment", "line_comment", "foot_comment")
_MOST_TOKENS = 20_000
_MOST_DIGITS = 100  # Python refuses to read a very long number


@lru_cache(maxsize=256)
def parse_filter(script: str) -> Filter:
    tokens = _TOKEN.findall(script)
    if len(tokens) > _MOST_TOKENS:
        raise UnreadableEditError("it is too long")
    parser = _Parser(tokens)
    parsed = parser.expression()
    parser.expect("")
    return parsed


def literal(value: Any) -> Filter:
    return Filter("literal", value=value)


def _constants_in(filters: tuple[Filter, ...]) -> list[Any] | None:
    """The values of `1, "a"`, so that their list is built once. None if any is worked out."""
    values, pending = [], list(filters)
    while pending:
        node = pending.pop()
        if node.name == ",":
            pending += node.operands
        elif node.name == "literal":
            values.append(node.value)
        else:
            return None
    return values[::-1]


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._pending = tokens[::-1]

    @property
    def _next(self) -> str:
        return self._pending[-1] if self._pending else ""

    def _take(self) -> str:
        return self._pending.pop() if self._pending else ""

    def _accept(self, token: str) -> bool:
        is_next = self._next == token
        if is_next:
            self._take()
        return is_next

    def expect(self, token: str) -> None:
        if not self._accept(token):
            raise UnreadableEditError(f"{self._next or 'the end'!r} is not expected there")

    def expression(self, loosest: int = 1) -> Filter:
        left = self._term()
        if self._accept("as"):
            name = self._take()
            self.expect("|")
            return Filter("as", (left, self.expression()), name)
        while _PRECEDENCE.get(self._next, 0) >= loosest:
            operator = self._take()
            groups_left = operator != "|"
            left = Filter(operator, (left, self.expression(_PRECEDENCE[operator] + groups_left)))
        return left

    def _term(self) -> Filter:
        term = self._primary()
        while True:
            if self._accept("?"):
                continue  # nothing here fails on data of another shape
            if self._next in _LOOKS:
                self._take()  # `style`
                self._take()  # `=`
                self._term()
                return IDENTITY
            if not (step := self._step()):
                return term
            term = Filter("index", (term, *step.operands))

    def _step(self) -> Filter | None:
        """`.name`, `."name"`, `[key]` or `[]`."""
        if self._next == ".":
            self._take()
            if self._next.startswith('"'):
                return Filter("step", (self._primary(),))
            if self._next != "[":
                raise UnreadableEditError("a dot leads nowhere")
        if _is_step(self._next):
            name = self._take()[1:]
            return Filter("step", (literal(int(name) if name.isdecimal() else name),))
        if not self._accept("["):
            return None
        self._accept("*")
        keys = () if self._next == "]" else (self.expression(),)
        self.expect("]")
        return Filter("step", keys)

    def _primary(self) -> Filter:
        if _is_step(self._next):
            return self._start_of_path()
        token = self._take()
        if token in _OPENERS:
            return _OPENERS[token](self)
        if token in _CONSTANTS:
            return literal(_CONSTANTS[token])
        if token.startswith('"'):
            return literal(_string(token))
        if re.match(r"-?[0-9]", token):
            return literal(float(token) if "." in token else int(token[:_MOST_DIGITS]))
        if token.startswith("$"):
            return Filter("$", value=token)
        return self._call(token) if is_known(token) else literal(UNKNOWN)

    def _start_of_path(self) -> Filter:
        """A dot that leads to a key is left for `_step`."""
        following = "".join(self._pending[-2:-1])
        if not following.startswith(('"', "[")):
            self._accept(".")
        return IDENTITY

    def _call(self, name: str) -> Filter:
        if not (name.isidentifier() or name.startswith("..")):
            raise UnreadableEditError(f"{name or 'the end'!r} is not expected there")
        operands = []
        if self._accept("("):
            operands.append(self.expression())
            while self._accept(";"):
                operands.append(self.expression())
            self.expect(")")
        if name == "sub" and len(operands) == 1:  # yq also takes a comma between its two
            return Filter(name, operands[0].operands)
        return Filter(name, tuple(operands))

    def _group(self) -> Filter:
        inner = self.expression()
        self.expect(")")
        return inner

    def _array(self) -> Filter:
        items = () if self._next == "]" else (self.expression(),)
        self.expect("]")
        constants = _constants_in(items)
        return Filter("array", items) if constants is None else literal(constants)

    def _object(self) -> Filter:
        parts = []
        while not self._accept("}"):
            key = literal(self._take()) if self._next.isidentifier() else self._term()
            self.expect(":")
            parts += [key, self.expression(_PRECEDENCE[","] + 1)]
            self._accept(",")
        return Filter("object", tuple(parts))

    def _conditional(self) -> Filter:
        condition = self.expression()
        self.expect("then")
        then = self.expression()
        if self._accept("elif"):
            return Filter("if", (condition, then, self._conditional()))
        otherwise = self.expression() if self._accept("else") else IDENTITY
        self.expect("end")
        return Filter("if", (condition, then, otherwise))


_OPENERS = {
    "(": _Parser._group,
    "[": _Parser._array,
    "{": _Parser._object,
    "if": _Parser._conditional,
}
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}


def _is_step(token: str) -> bool:
    return token.startswith(".") and not token.startswith("..")


def _string(token: str) -> str:
    """Unlike JSON, yq keeps a backslash that escapes nothing, as regular expressions have them."""
    if re.search(r"(?<!\\)\\\(", token):
        raise UnreadableEditError("it fills values into a string")
    text = re.sub(r"(?s)\\(u[0-9a-fA-F]{4}|.)", _unescaped, token[1:-1])
    # As in JSON, two escapes spell an emoji.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(escape: re.Match[str]) -> str:
    if len(escape[1]) > 1:
        return chr(int(escape[1][1:], 16))
    return _ESCAPES.get(escape[1], escape[0])
