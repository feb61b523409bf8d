"""Splits a Makefile into assignments, rules, conditionals and includes.

make's syntax is one of lines, and what a line means can depend on the variables above it. The
tree-sitter grammar fails on a third of real Makefiles, so this reads them as make itself does.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crddoc.files.tree import Tree
from crddoc.readers.build.files import build_text


class MakeAssignment(NamedTuple):
    name: str
    operator: str  # =, :=, ?=, += or !=
    text: str
    line: int


class MakeRule(NamedTuple):
    targets: str
    prerequisites: str  # or an assignment that holds for these targets alone
    recipe: list[tuple[int, str]]  # each line with its number, from every branch of a conditional


class MakeDirective(NamedTuple):
    keyword: str  # include, else, endif, or a conditional's
    text: str


MakeStatement = MakeAssignment | MakeRule | MakeDirective

_LOGICAL_LINE = re.compile(r"((?:[^\\\n]++|\\.|\\\Z)*+)(?:\n|\Z)", re.DOTALL)
_COMMENT = re.compile(r"(?<!\\)#.*")
_REFERENCE = r"\$[({](?:[^(){}]|[({](?:[^(){}]|[({][^(){}]*+[)}])*+[)}])*+[)}]"
_MODIFIERS = r"(?:(?:export|override|private)\s++)*"
_ASSIGNMENT = re.compile(
    rf"{_MODIFIERS}((?:{_REFERENCE}|[^\s:=?+!]|[?+!](?!=))++)\s*+(::?=|[?+!]?=)\s*+(.*)", re.DOTALL
)
_DEFINE = re.compile(rf"{_MODIFIERS}define\s++([^\s:=?+]++)")
_DIRECTIVE = re.compile(r"[-s]?(include|ifn?eq|ifn?def|else|endif)\b(?![-.])\s*+(.*)")
_RULE = re.compile(rf"((?:{_REFERENCE}|[^:])++)::?((?:{_REFERENCE}|[^;])*+);?(.*)")


def read_makefile(tree: Tree, path: str) -> list[MakeStatement]:
    statements: list[MakeStatement] = []
    rule = None
    lines = _logical_lines(build_text(tree, path))
    for number, line in lines:
        if rule and line.startswith("\t"):
            rule.recipe.append((number, line[1:].replace("\\\n\t", "\\\n")))
        elif statement := _statement(_plain(line), number, lines):
            statements.append(statement)
            if not isinstance(statement, MakeDirective):
                rule = statement if isinstance(statement, MakeRule) else None
    return statements


def parse_assignment(text: str, line: int) -> MakeAssignment | None:
    match = _ASSIGNMENT.fullmatch(text.strip())
    return MakeAssignment(match[1], match[2].replace("::", ":"), match[3], line) if match else None


def parse_directive(text: str) -> MakeDirective | None:
    match = _DIRECTIVE.fullmatch(text)
    return MakeDirective(match[1], match[2]) if match else None


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line with those that a backslash joins to it."""
    number = 1
    for line in _LOGICAL_LINE.findall(text):
        if line and not line.startswith("#"):
            yield number, line
        number += 1 + line.count("\n")


def _plain(line: str) -> str:
    """A line outside a recipe, joined up and without its comment."""
    joined = " ".join(part.strip() for part in line.split("\\\n"))
    return _COMMENT.sub("", joined).replace("\\#", "#").strip()


def _statement(text: str, number: int, lines: Iterator[tuple[int, str]]) -> MakeStatement | None:
    if text.startswith(".PHONY"):
        return None  # a third of all statements, and it says nothing here
    if define := _DEFINE.match(text):
        return MakeAssignment(define[1], "=", "\n".join(_definition(lines)), number)
    if statement := parse_assignment(text, number) or parse_directive(text):
        return statement
    if rule := _RULE.fullmatch(text):
        return MakeRule(rule[1], rule[2].strip(), [(number, rule[3])] if rule[3] else [])
    return None


def _definition(lines: Iterator[tuple[int, str]]) -> Iterator[str]:
    for _, line in lines:
        if line.split()[:1] == ["endef"]:
            return
        yield line
