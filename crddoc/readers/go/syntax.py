"""Parses Go with tree-sitter."""

import math
import re
import time
from functools import cache
from typing import NamedTuple

import tree_sitter_go
from tree_sitter import Language, Node, Parser

from crddoc import limits
from crddoc.errors import ReadError
from crddoc.files.tree import Tree, decode
from crddoc.regexes import lazy_regex

_PIECE = 1024  # bytes that the parser is given at a time
_BYTES_A_SECOND = 100_000  # a fiftieth of its usual speed
# Valid Go that the grammar does not know, which is rare: these are compiled on first use.
_CONSTANTS_ON_ONE_LINE = rb"const \(.*\)"
_GENERIC_METHOD = rb"(\nfunc \([^)\n]*+\) \w++)(\[.*?\])(?=\()"
# Since Go 1.26 `new` also takes a value, which the grammar accepts of any other function.
_TYPE_ONLY = (
    rb"(?=\[|map\[|(?:chan|struct|interface|func)\b)(?:(?:struct|interface)\{\}|[^(){}\n])*+\)"
)
_NEW_OF_A_VALUE = rb"\bnew\((?!%b)" % _TYPE_ONLY
# As gofmt lays one out: its signature, and the indented lines up to the closing brace.
_FUNCTION = lazy_regex(rb"(\nfunc .*+(?:(?<=[(,])\n[\t)].*+)*+(?<=\{)\n)((?:\t.*\n|\n)*+)(?=\}\n)")
_FUNCTION_IN_A_COMMENT = lazy_regex(
    rb"\n[ \t]*+/\*(?:[^*\n/]++|/(?!\*)|\*(?!/)|\n(?!func ))*+\nfunc "
)
_ESCAPE = lazy_regex(rb"\\(?:x.{0,2}|u.{0,4}|U.{0,8}|[0-3]..|.)")
_ESCAPED = lazy_regex(r'"(?:[^"\\]|\\[abfnrtv\\"xuU]|\\[0-3][0-7]{2})*+"')


class Syntax(NamedTuple):
    source: bytes
    root: Node

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode()

    def text_of(self, node: Node, part: str) -> str:
        """The text of a node's named part, or nothing if it has none."""
        child = node.child_by_field_name(part)
        return self.text(child) if child else ""


@cache
def language() -> Language:
    return Language(tree_sitter_go.language())


def refuse_utf16(source: bytes, path: str) -> None:
    """No search for bytes would find anything in such a file."""
    if b"\0" in source[:4]:
        raise ReadError(path, 0, "it is UTF-16, which Go cannot read; save the file as UTF-8")


def parse(tree: Tree, path: str) -> Syntax:
    """A file's syntax tree. Raises ReadError if it is not Go."""
    return parse_source(tree.source(path), path)


def parse_source(source: bytes, path: str) -> Syntax:
    source = source.replace(b"\r", b"")
    decode(source, path)
    if not source.endswith(b"\n"):
        source += b"\n"
    root = _parsed(source, path)
    if root.has_error:
        root = _parsed(_in_older_go(source), path)
    syntax = Syntax(source, root)
    if root.has_error:
        _refuse_errors(syntax, path)
    return syntax


def parse_without_code(source: bytes, path: str) -> Syntax:
    """The same with the functions emptied: quicker, and blind to Go that is newer than the grammar.

    Lines keep their numbers.
    """
    try:
        return parse_source(without_code(source), path)
    except ReadError:
        return parse_source(source, path)  # what looked like a function may have been a string


def without_code(source: bytes) -> bytes:
    if b"/*" in source and _FUNCTION_IN_A_COMMENT.search(source):
        return source
    return _FUNCTION.sub(lambda found: found[1] + b"\n" * found[2].count(b"\n"), source)


def _parsed(source: bytes, path: str) -> Node:
    """The parser takes minutes over some text that is not Go, and stops only if its input ends."""
    seconds = limits.PARSE_SECONDS + len(source) // _BYTES_A_SECOND
    deadline = time.process_time() + seconds

    def piece(offset: int, _: object) -> bytes:
        return source[offset : offset + _PIECE] if time.process_time() < deadline else b""

    root = _parser().parse(piece).root_node
    if time.process_time() >= deadline:
        raise ReadError(path, 0, f"parsing it passed the limit of {seconds} seconds; is it Go?")
    deadline = math.inf  # a node reads its text through `piece` too
    return root


@cache
def _parser() -> Parser:
    return Parser(language())


def _in_older_go(source: bytes) -> bytes:
    """Source that the grammar knows, with every other byte in its place."""
    source = re.sub(_GENERIC_METHOD, lambda found: found[1].ljust(len(found[0])), source)
    return re.sub(_NEW_OF_A_VALUE, b"nEw(", source)


def _refuse_errors(syntax: Syntax, path: str) -> None:
    for node in [syntax.root] if syntax.root.is_error else syntax.root.children:
        if not node.has_error:
            continue
        code = syntax.source[node.start_byte : node.end_byte]
        if node.type == "const_declaration" and re.fullmatch(_CONSTANTS_ON_ONE_LINE, code):
            continue
        while broken := next((child for child in node.children if child.has_error), None):
            node = broken
        found = syntax.source[node.start_byte : node.end_byte].decode(errors="replace")
        cause = f"missing {node.type!r}" if node.is_missing else f"near {found[:30]!r}"
        raise ReadError(path, line_of(node), f"Go syntax error: {cause}")


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def last_line_of(node: Node) -> int:
    row, column = node.end_point  # a case clause ends with its line break
    return row + (column > 0)


def string_of(syntax: Syntax, literal: Node, path: str) -> str:
    """The value of a string in a file. The grammar lets pass some escapes that Go refuses."""
    try:
        return unquote(syntax.text(literal))
    except ValueError as error:
        raise ReadError(path, line_of(literal), f"Go syntax error: {error}") from None


def unquote(literal: str) -> str:
    """The value of a Go string literal. Raises ValueError if it is not one."""
    if len(literal) < 2 or literal[0] not in '"`' or literal[-1] != literal[0]:
        raise ValueError(f"not a string: {literal}")
    if literal[0] == "`" or "\\" not in literal:
        return literal[1:-1]
    if not _ESCAPED.fullmatch(literal):
        raise ValueError(f"invalid escape in {literal}")
    try:
        value = _ESCAPE.sub(_escaped_bytes, literal[1:-1].encode())
    except UnicodeError as error:
        raise ValueError(f"invalid escape in {literal}") from error
    return value.decode(errors="replace")


def _escaped_bytes(escape: re.Match[bytes]) -> bytes:
    """Python has every escape that Go has, but in Go only `\\u` and `\\U` name a character."""
    character = escape[0].decode("unicode_escape")
    return character.encode("utf-8" if escape[0][1] in b"uU" else "latin-1")
