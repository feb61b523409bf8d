"""Splits a Makefile into assignments, rules, conditionals and includes.

make's syntax is one of lines, and what a line means can depend on the variables above it. The
tree-sitter grammar fails on a third of real Makefiles, so this reads them as make itself does.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crddoc.files.tree import Tree
from crddoc.readers.build.files import build_text
from crddoc.regexes import lazy_regex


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
    keyword: str  # include, else, endif or a conditional's; none for a line like `$(eval ...)`
    text: str
    line: int = 0


MakeStatement = MakeAssignment | MakeRule | MakeDirective

_LOGICAL_LINE = lazy_regex(r"((?:[^\\\n]++|\\.|\\\Z)*+)(?:\n|\Z)", re.DOTALL)
_OPENING = lazy_regex(r"\$[({]")
_BRACKETS = {"(": re.compile(r"[()]"), "{": re.compile(r"[{}]")}
_COMMENT = lazy_regex(r"(?<!\\)#.*")
_MODIFIERS = r"(?:(?:export|override|private)\s++)*"
_ASSIGNMENT = lazy_regex(rf"(?s){_MODIFIERS}([^\s:=]+?)\s*+(::?=|[?+!]?=)\s*+(.*)")
_DEFINE = lazy_regex(rf"{_MODIFIERS}define\s++([^\s:=?+]++)")
_DIRECTIVE = lazy_regex(r"[-s]?(include|ifn?eq|ifn?def|else|endif)\b(?![-.])\s*+(.*)")
_RULE = lazy_regex(r"([^:]++)::?([^;]*+);?(.*)")


def read_makefile(tree: Tree, path: str) -> list[MakeStatement]:
    return parse_makefile(build_text(tree, path))


def parse_makefile(text: str) -> list[MakeStatement]:
    statements: list[MakeStatement] = []
    rule = None
    lines = _logical_lines(text)
    for number, line in lines:
        if rule and line.startswith("\t"):
            rule.recipe.append((number, line[1:].replace("\\\n\t", "\\\n")))
        elif statement := _statement(_plain(line), number, lines):
            statements.append(statement)
            if not isinstance(statement, MakeDirective):
                rule = statement if isinstance(statement, MakeRule) else None
    return statements


def parse_assignment(text: str, line: int) -> MakeAssignment | None:
    text = text.strip()
    if "=" not in text or not (match := _ASSIGNMENT.fullmatch(_masked(text))):
        return None
    name, value = text[slice(*match.span(1))], text[match.start(3) :]
    return MakeAssignment(name, match[2].replace("::", ":"), value, line)


def parse_directive(text: str) -> MakeDirective | None:
    match = _DIRECTIVE.fullmatch(text)
    return MakeDirective(match[1], match[2]) if match else None


def pieces_of(text: str) -> Iterator[tuple[str, bool]]:
    """The literal runs of a text, and what its references hold, which are marked True."""
    position = 0
    while (dollar := text.find("$", position)) >= 0:
        yield text[position:dollar], False
        sign = text[dollar + 1 : dollar + 2]
        if sign in _BRACKETS:
            end = _closing(text, dollar + 1)
            yield text[dollar + 2 : end], True
            position = end + 1
        else:
            yield sign, sign not in ("$", "")
            position = dollar + 2
    yield text[position:], False


def _closing(text: str, opening: int) -> int:
    depth = 0
    for bracket in _BRACKETS[text[opening]].finditer(text, opening):
        depth += 1 if bracket[0] == text[opening] else -1
        if not depth:
            return bracket.start()
    return len(text)


def _masked(text: str) -> str:
    """The text with letters in place of its references, whose `:` and `=` do not count."""
    pieces, position = [], 0
    for opening in _OPENING.finditer(text):
        if opening.start() >= position:
            end = _closing(text, opening.start() + 1)
            pieces += [text[position : opening.start()], "x" * (end - opening.start())]
            position = end
    return "".join([*pieces, text[position:]])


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
    if rule := _RULE.fullmatch(_masked(text)):
        targets, prerequisites, recipe = (text[slice(*rule.span(group))] for group in (1, 2, 3))
        return MakeRule(targets, prerequisites.strip(), [(number, recipe)] if recipe else [])
    return MakeDirective("", text, number) if text.startswith("$") else None


def _definition(lines: Iterator[tuple[int, str]]) -> Iterator[str]:
    for _, line in lines:
        if line.split()[:1] == ["endef"]:
            return
        yield line
