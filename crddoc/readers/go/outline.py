"""What a search of a Go file's bytes says that it may declare, so that few files need parsing.

Each pattern starts with a plain word, which is what makes a search fast.
"""

import re
from typing import NamedTuple

from crddoc.files.tree import Tree
from crddoc.readers.go.constraints import constraint_of
from crddoc.readers.go.syntax import refuse_utf16
from crddoc.regexes import lazy_regex

GROUP_OF_TYPES = "("  # in place of a name: `type ( ... )` may declare anything

_TYPE = lazy_regex(rb"type\b(?<![\w.-]type)(?<![\w,.] type)(?<!// type)")
_TYPE_NAME = lazy_regex(rb"(?:\s++|/\*[^*]*+\*/|//.*)*+(\(|[\w\x80-\xff]+)")
_MARSHALER = lazy_regex(rb"Marshal(?<!\.Marshal)(?:JSON|Text)\s*\(")
_PACKAGE_MARKER = lazy_regex(rb"\+(?:groupName|versionName|kubebuilder:skip\b)")
_PRESENCE_MARKER = lazy_regex(rb"\+kubebuilder:validation:(?:Optional|Required)")
_PACKAGE_INDENT = lazy_regex(rb"^([ \t]*+)package\b", re.MULTILINE)
_IMPORT = lazy_regex(rb'import\b(?:\s*+\((?://.*|[^)])*+|[^"`\n]*+["`][^"`\n]*+["`])')
_IMPORT_PATH = lazy_regex(rb'["`]([^"`\s]++)["`]')


class Outline(NamedTuple):
    constraint: str
    type_names: list[str]
    has_marshaler: bool
    has_package_marker: bool


def outline(tree: Tree, path: str) -> Outline:
    source = tree.source(path)
    refuse_utf16(source, path)
    has_marshaler = bool(_MARSHALER.search(source))
    return Outline(
        constraint_of(source), type_names_in(source), has_marshaler, _has_package_marker(source)
    )


def type_names_in(source: bytes) -> list[str]:
    keywords = (
        word for word in _TYPE.finditer(source) if _may_start_statement(source, word.start())
    )
    names = (_TYPE_NAME.match(source, keyword.end()) for keyword in keywords)
    return [name[1].decode(errors="replace") for name in names if name]


def _may_start_statement(source: bytes, position: int) -> bool:
    before = source[max(position - 80, 0) : position].rstrip(b" \t")
    return not before or before.endswith((b"\n", b";", b"*/"))


def _has_package_marker(source: bytes) -> bool:
    if b"+" not in source:  # as in most generated code; one byte is ten times as quick to look for
        return False
    if _PACKAGE_MARKER.search(source):
        return True
    if not _PRESENCE_MARKER.search(source):
        return False
    # Fields have these too, so they count only where they stand as far left as the package clause.
    indent = clause[1] if (clause := _PACKAGE_INDENT.search(source)) else b""
    return bool(re.search(rb"\n%b//[ \t]*%b" % (indent, _PRESENCE_MARKER.pattern), b"\n" + source))


def words_before_struct(source: bytes) -> list[str]:
    pieces = source.split(b" struct")[:-1]
    return [piece[piece.rfind(b" ") + 1 :].decode(errors="replace") for piece in pieces]


def imported_paths(tree: Tree, path: str) -> list[str]:
    """Every path that a file imports, and perhaps some text that only looks like one."""
    declarations = b" ".join(_IMPORT.findall(tree.source(path)))
    return [found.decode(errors="replace") for found in _IMPORT_PATH.findall(declarations)]
