"""The outline of a Go template: its actions and blocks. Expressions are parsed on demand."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from crddoc import limits
from crddoc.errors import ReadError
from crddoc.files.tree import Tree, decode
from crddoc.readers.helm.files import read_bytes
from crddoc.readers.helm.masking import ACTION, STRING
from crddoc.readers.helm.pipelines import Constant, Pipeline, parse_pipeline

_NAMED = ("define", "block")
_OPENERS = frozenset(["if", "with", "range", *_NAMED])
_INERT = frozenset(["/*", "define", "break", "continue"])
_KEYWORD = re.compile(
    r"(?:-\s)?\s*+(/\*|else(?:\s++(?:if|with))?\b"
    r"|(?:if|with|range|define|block|end|template|break|continue)\b)?"
)
# What nearly every action looks like. The others are parsed at once, to see if they are valid.
_PLAIN = re.compile(
    r"(?:\$\w*+(?:, \$\w*+)? :?= )?+"
    r'(?:[\w\s$]++|\.(?!\.)|:=|[()]|\|(?!\s*+\|)|"(?:[^"\\\n()]++|\\[n"])*+")++'
)


Body = range  # of the numbers of some actions


class Action(NamedTuple):
    number: int  # in its template, from 0
    keyword: str  # "" for a plain pipeline; `else if` and `else with` lose their `else`
    expression: str


class Template:
    """Raises ReadError if it is malformed. Most are only searched, so the parts stay flat."""

    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.file = file
        self.parts: list[tuple[str, str]] = []  # the keyword and expression of each action
        self.defines: dict[str, Body] = {}
        self._closers: dict[int, int] = {}  # the `else` or `end` of each branch
        try:
            self.parts.extend(map(_split, ACTION.findall(text)))
        except ValueError as error:
            raise self._error(len(self.parts), error) from None
        self.body = range(len(self.parts))
        self._match_blocks()

    def _match_blocks(self) -> None:
        blocks: list[list[int]] = []  # the branches of each open block
        for number, (keyword, _) in enumerate(self.parts):
            if not keyword:
                continue
            if keyword in _OPENERS:
                if len(blocks) >= limits.NESTING:
                    raise self._error(number, f"nested past the limit of {limits.NESTING} levels")
                blocks.append([number])
            elif keyword == "end":
                if not blocks:
                    raise self._error(number, "`end` closes nothing")
                last = blocks.pop()[-1]
                self._closers[last] = number
                if self.parts[last][0] in _NAMED:
                    self.defines[self._name(last)] = range(last + 1, number)
            elif keyword.startswith("else"):
                if not blocks or self.parts[blocks[-1][-1]][0] in ("else", *_NAMED):
                    raise self._error(number, "`else` follows no `if`, `with` or `range`")
                self._closers[blocks[-1][-1]] = number
                blocks[-1].append(number)
        if blocks:
            raise self._error(blocks[-1][0], f"`{self.parts[blocks[-1][0]][0]}` has no `end`")

    def _name(self, number: int) -> str:
        action = Action(number, *self.parts[number])
        name = self.pipeline(action).commands[0][0]
        if not isinstance(name, Constant) or name.text is None:
            raise self._error(number, f"`{action.keyword}` needs a name in quotes")
        return name.text

    def actions(self, body: Body) -> Iterator[Action]:
        """Those that are run, with a block standing for all that it holds."""
        number = body.start
        while number < body.stop:
            if self.parts[number][0] not in _INERT:
                yield Action(number, *self.parts[number])
            while number in self._closers:
                number = self._closers[number]
            number += 1

    def branches(self, block: Action) -> Iterator[tuple[Action, Body]]:
        """A block itself and each of its `else`, with what follows it."""
        number = block.number
        while closer := self._closers.get(number):
            keyword, expression = self.parts[number]
            yield Action(number, keyword.split()[-1], expression), range(number + 1, closer)
            number = closer

    def pipeline(self, action: Action) -> Pipeline:
        try:
            return parse_pipeline(action.expression)
        except ValueError as error:
            raise self._error(action.number, error) from None

    @cached_property
    def _offsets(self) -> list[int]:
        return [match.start() for match in ACTION.finditer(self.text)]

    def line(self, number: int) -> int:
        return self.text.count("\n", 0, self._offsets[number]) + 1

    def is_in_comment(self, number: int) -> bool:
        """Whether an action stands on a line that is a YAML comment."""
        offset = self._offsets[number]
        start = self.text.rfind("\n", 0, offset) + 1
        return self.text[start : min(offset, start + 200)].lstrip().startswith("#")

    def _error(self, number: int, cause: object) -> ReadError:
        return ReadError(self.file, self.line(number), f"invalid template: {cause}")


def read_template(tree: Tree, path: str) -> Template:
    source = tree.memo(read_bytes, path)
    return Template(decode(source, path) if b"{{" in source else "", path)


@lru_cache(maxsize=8192)
def _split(action: str) -> tuple[str, str]:
    """The keyword and the expression of `{{ ... }}`."""
    match = _KEYWORD.match(action, 2)
    assert match is not None
    keyword = match[1] or ""
    if keyword == "/*":
        if not action.removesuffix("}}").removesuffix("-").rstrip().endswith("*/"):
            raise ValueError("a comment is never closed")
        return keyword, ""
    expression = action[match.end() : -2].removesuffix("-").strip()
    if not action.endswith("}}"):
        raise ValueError("`{{` is never closed")
    if keyword in ("end", "else", "break", "continue"):
        if expression:
            raise ValueError(f"unexpected text after `{keyword}`")
    elif not _PLAIN.fullmatch(expression) or expression.count("(") != expression.count(")"):
        if "{{" in re.sub(STRING, "", expression) and expression.count('"') % 2 == 0:
            raise ValueError("`{{` is never closed")  # the search ran on into the next action
        parse_pipeline(expression)
    return keyword, expression
