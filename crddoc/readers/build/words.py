"""Expands the words of a shell command: quotes, variables and command substitutions."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Protocol

from tree_sitter import Node

from crddoc.readers.build.shell_variables import BREAK
from crddoc.readers.build.text import UNKNOWN, has_wildcard, is_known, is_wholly_unknown, unset
from crddoc.regexes import lazy_regex

_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution", "arithmetic_expansion")
_BRACES = lazy_regex(r"\{([^{}]*,[^{}]*)\}")
_ESCAPES = {"n": "\n", "t": "\t"}


class Scope(Protocol):
    """What expansion needs of a shell."""

    def lookup(self, name: str) -> str | None: ...

    def assign_at(self, node: Node, name: str, value: str) -> None: ...

    def output_of(self, node: Node) -> str: ...

    def pipe_from(self, node: Node) -> str: ...

    def spend(self, text: str) -> str: ...


def source_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def words_of(node: Node, scope: Scope) -> list[str]:
    """The words that one argument becomes."""
    text = _expand(node, scope, splits=True)
    if not text and node.type in ("string", "raw_string"):
        return [] if "@" in source_of(node) else [""]
    words = [word for word in text.split(BREAK) if word]
    if any(source_of(child) == "{" for child in node.children):
        return [each for word in words for each in _alternatives(word)]
    return words


def value_of(node: Node | None, scope: Scope) -> str:
    """The text of a word where the shell does not split it, as in an assignment."""
    if node is None:
        return ""
    if node.type == "array":
        return BREAK.join(word for item in node.named_children for word in words_of(item, scope))
    return _expand(node, scope, splits=False).replace(BREAK, " ")


def _alternatives(word: str) -> list[str]:
    """`a.{x,y}` as `a.x` and `a.y`."""
    if not (braces := _BRACES.search(word)):
        return [word]
    before, after = word[: braces.start()], word[braces.end() :]
    return [before + choice + after for choice in braces[1].split(",")]


def _expand(node: Node, scope: Scope, splits: bool) -> str:
    kind = node.type
    if kind in _EXPANSIONS:
        value = scope.spend(_substitution(node, scope))
        return re.sub(r"\s+", BREAK, value) if splits else value
    if kind in ("concatenation", "command_name"):
        return "".join(_expand(child, scope, splits) for child in node.children)
    if kind == "string":
        return _double_quoted(node, scope)
    if kind == "process_substitution":
        return scope.pipe_from(node)
    text = source_of(node)
    if kind == "raw_string":
        return text[1:-1]
    if kind == "ansi_c_string":
        return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text[2:-1])
    return "" if kind == "comment" else re.sub(r"\\\n|\\(.)", r"\1", text)


def _double_quoted(node: Node, scope: Scope) -> str:
    source, position = node.text or b"", 1
    pieces = []
    for child in node.named_children:
        if child.type in _EXPANSIONS:
            # The grammar counts the white space before an expansion as part of it.
            start = child.end_byte - len((child.text or b"").lstrip()) - node.start_byte
            pieces += [_unescaped(source[position:start]), _expand(child, scope, splits=False)]
            position = child.end_byte - node.start_byte
    return "".join([*pieces, _unescaped(source[position:-1])])


def _unescaped(quoted: bytes) -> str:
    return re.sub(r'\\\n|\\([$`"\\])', r"\1", quoted.decode(errors="replace"))


def _substitution(node: Node, scope: Scope) -> str:
    if node.type == "command_substitution":
        return scope.output_of(node)
    if node.type == "arithmetic_expansion" or node.child_count < 2:
        return UNKNOWN
    parameter, *rest = node.children[1:]
    name, _, index = source_of(parameter).removesuffix("]").partition("[")
    value = scope.lookup(name)
    if value and index not in ("", "@", "*"):
        items = value.split(BREAK)
        value = items[int(index)] if index in map(str, range(len(items))) else UNKNOWN
    if len(rest) > 1:
        return _modified(name, value, rest[0], rest[1:-1], scope)
    return unset(name) if value is None else value


def _modified(name: str, value: str | None, sign: Node, rest: list[Node], scope: Scope) -> str:
    """`${name:-default}`, `${name%suffix}` and the like."""
    operator = source_of(sign)
    operand = "".join(value_of(node, scope) for node in rest)
    text = unset(name) if value is None else value
    if operator in _EDITS:
        return _EDITS[operator](text, operand) if is_known(operand) else UNKNOWN
    if text and not is_wholly_unknown(text):
        results = {"-": text, "=": text, "?": text, "+": operand}
    else:
        results = {"-": operand, "=": operand, "?": text, "+": ""}
    if operator.endswith("="):
        scope.assign_at(sign, name, results["="])
    return results.get(operator.removeprefix(":"), UNKNOWN)


def _replaced(text: str, operand: str, count: int) -> str:
    old, _, new = operand.partition("/")
    is_plain = old and not has_wildcard(old) and len(text) < _LONGEST_EDITED
    return text.replace(old, new, count) if is_plain else UNKNOWN


def _without_prefix(text: str, pattern: str, lengths: range) -> str:
    return next((text[n:] for n in lengths if fnmatchcase(text[:n], pattern)), text)


def _without_suffix(text: str, pattern: str, starts: range) -> str:
    return next((text[:n] for n in starts if fnmatchcase(text[n:], pattern)), text)


def _positions(text: str) -> range:
    return range(len(text) + 1 if len(text) < _LONGEST_EDITED else 0)


_LONGEST_EDITED = 1000  # trimming takes time that grows with the square of the length
_EDITS: dict[str, Callable[[str, str], str]] = {
    "/": lambda text, operand: _replaced(text, operand, 1),
    "//": lambda text, operand: _replaced(text, operand, -1),
    "#": lambda text, pattern: _without_prefix(text, pattern, _positions(text)),
    "##": lambda text, pattern: _without_prefix(text, pattern, _positions(text)[::-1]),
    "%": lambda text, pattern: _without_suffix(text, pattern, _positions(text)[::-1]),
    "%%": lambda text, pattern: _without_suffix(text, pattern, _positions(text)),
}
