"""The outline of a Go template: its actions and blocks."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from crddoc import limits
from crddoc.errors import ReadError
from crddoc.files.tree import Tree, decode
from crddoc.readers.helm.actions import ACTION, COMMENT, OPENERS, STRING, split_action
from crddoc.readers.helm.charts import read_bytes
from crddoc.readers.helm.pipelines import Constant, parse_pipeline

_DEEPEST_COMMENT = 200  # columns; looking further would be slow on one long line
_NAMED = ("define", "block")
_INERT = frozenset([COMMENT, "define", "break", "continue"])
_BARE = frozenset(["end", "else", "break", "continue"])


Actions = range  # of the numbers of some actions


class Action(NamedTuple):
    number: int  # in its template, from 0
    keyword: str  # "" for a plain pipeline; `else if` and `else with` lose their `else`
    expression: str

    @property
    def is_test(self) -> bool:
        return self.keyword.endswith(("if", "with", "range"))


class Template:
    """Raises ReadError if it is malformed."""

    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.file = file
        self.parts: list[tuple[str, str]] = []  # the keyword and expression of each action
        self.defines: dict[str, Actions] = {}
        self._closers: dict[int, int] = {}  # the `else` or `end` of each branch
        try:
            self.parts.extend(map(_checked_parts, ACTION.findall(text)))
        except ValueError as error:
            raise self._error(len(self.parts), error) from None
        self.body = range(len(self.parts))
        self._match_blocks()

    @property
    def is_partial(self) -> bool:
        """Helm renders such a file only through the templates that it defines."""
        return self.file.rpartition("/")[2].startswith("_")

    def _match_blocks(self) -> None:
        blocks: list[int] = []  # the latest branch of each open block
        for number, (keyword, _) in enumerate(self.parts):
            if not keyword:
                continue
            if keyword in OPENERS:
                self._open(blocks, number)
            elif keyword == "end":
                self._end(blocks, number)
            elif keyword.startswith("else"):
                self._else(blocks, number)
        if blocks:
            openers = {closer: opener for opener, closer in self._closers.items()}
            first = blocks[-1]
            while first in openers:
                first = openers[first]
            raise self._error(first, f"`{self.parts[first][0]}` has no `end`")

    def _open(self, blocks: list[int], number: int) -> None:
        if len(blocks) >= limits.NESTING:
            raise self._error(number, limits.TOO_DEEP)
        blocks.append(number)

    def _else(self, blocks: list[int], number: int) -> None:
        if not blocks or self.parts[blocks[-1]][0] in ("else", *_NAMED):
            raise self._error(number, "`else` follows no `if`, `with` or `range`")
        self._closers[blocks[-1]] = number
        blocks[-1] = number

    def _end(self, blocks: list[int], number: int) -> None:
        if not blocks:
            raise self._error(number, "`end` closes nothing")
        last = blocks.pop()
        self._closers[last] = number
        if self.parts[last][0] in _NAMED:
            self.defines[self._name(last)] = range(last + 1, number)

    def _name(self, number: int) -> str:
        keyword, expression = self.parts[number]
        name = parse_pipeline(expression).commands[0][0]
        if not isinstance(name, Constant) or name.text is None:
            raise self._error(number, f"`{keyword}` needs a name in quotes")
        return name.text

    def actions(self, body: Actions) -> Iterator[Action]:
        """Those that are run, with a block standing for all that it holds."""
        number = body.start
        while number < body.stop:
            if self.parts[number][0] not in _INERT:
                yield Action(number, *self.parts[number])
            while number in self._closers:
                number = self._closers[number]
            number += 1

    def branches(self, block: Action) -> Iterator[tuple[Action, Actions]]:
        """A block itself and each of its `else`, with what follows it."""
        number = block.number
        while closer := self._closers.get(number):
            keyword, expression = self.parts[number]
            yield Action(number, keyword.split()[-1], expression), range(number + 1, closer)
            number = closer

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return [match.span() for match in ACTION.finditer(self.text)]

    @cached_property
    def _line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.text)]

    def line(self, number: int) -> int:
        return bisect_left(self._line_ends, self._spans[number][0]) + 1

    def is_in_comment(self, number: int) -> bool:
        """Whether an action stands on a line that is a YAML comment."""
        offset = self._spans[number][0]
        start = self.text.rfind("\n", 0, offset) + 1
        return self.text[start : min(offset, start + _DEEPEST_COMMENT)].lstrip().startswith("#")

    def text_of_define(self, name: str) -> str:
        """From after the name to the close of its `end`, or "" if it is not defined here."""
        if (body := self.defines.get(name)) is None:
            return ""
        start, end = self._spans[body.start - 1][0], self._spans[body.stop][1]
        return self.text[start:end].partition(f'"{name}"')[2]

    def _error(self, number: int, cause: object) -> ReadError:
        return ReadError(self.file, self.line(number), f"invalid template: {cause}")


def read_template(tree: Tree, path: str) -> Template:
    source = tree.memo(read_bytes, path)
    return Template(decode(source, path) if b"{{" in source else "", path)


@lru_cache(maxsize=8192)
def _checked_parts(action: str) -> tuple[str, str]:
    """The keyword and the expression of `{{ ... }}`. Raises ValueError with the cause."""
    keyword, expression = split_action(action)
    if keyword == COMMENT:
        if not expression.endswith("*/"):
            raise ValueError("a comment is never closed")
        return keyword, ""
    if not action.endswith("}}"):
        raise ValueError("`{{` is never closed")
    if keyword not in _BARE:
        _check_expression(expression)
    elif expression:
        raise ValueError(f"unexpected text after `{keyword}`")
    return keyword, expression


def _check_expression(expression: str) -> None:
    has_opening = "{{" in expression and "{{" in re.sub(STRING, "", expression)
    if has_opening and expression.count('"') % 2 == 0:
        raise ValueError("`{{` is never closed")
    parse_pipeline(expression)
