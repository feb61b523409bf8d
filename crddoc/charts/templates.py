"""The outline of a Go template: its actions and blocks. Expressions are parsed on demand."""

import re
from functools import lru_cache
from typing import NamedTuple

from crddoc import limits
from crddoc.charts.pipelines import Constant, Pipeline, parse_pipeline
from crddoc.crds.helm import ACTION, STRING
from crddoc.errors import ReadError
from crddoc.files.tree import Tree, decode

_OPENERS = frozenset(["if", "with", "range", "define", "block"])
_KEYWORD = re.compile(
    r"(?:-\s)?\s*+(/\*|else(?:\s++(?:if|with))?\b"
    r"|(?:if|with|range|define|block|end|template|break|continue)\b)?"
)
# What nearly every action looks like. The others are parsed at once, to see if they are valid.
_PLAIN = re.compile(r'(?:[\w\s$]++|\.(?!\.)|:=|[()]|\|(?!\s*+\|)|"[^"\\\n()]*+")++')


class Action(NamedTuple):
    offset: int
    keyword: str  # "" for a plain pipeline; `else if` and `else with` lose their `else`
    expression: str
    # For a block: itself and each `else`, with the actions that follow it.
    branches: "list[tuple[Action, list[Action]]] | None" = None


class Template(NamedTuple):
    file: str
    text: str
    body: list[Action]
    defines: dict[str, list[Action]]
    expressions: set[tuple[str, str]]  # each distinct keyword and expression

    def line(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def error(self, offset: int, cause: object) -> ReadError:
        return ReadError(self.file, self.line(offset), f"invalid template: {cause}")

    def pipeline(self, action: Action) -> Pipeline:
        try:
            return parse_pipeline(action.expression)
        except ValueError as error:
            raise self.error(action.offset, error) from None


def read_template(tree: Tree, path: str) -> Template:
    source = tree.read(path)
    return parse_template(decode(source, path) if b"{{" in source else "", path)


def parse_template(text: str, file: str) -> Template:
    template = Template(file, text, [], {}, set())
    body = template.body
    blocks: list[tuple[Action, list[Action]]] = []  # each open block, and the body that holds it
    for match in ACTION.finditer(text):
        offset = match.start()
        try:
            keyword, expression = parts = _split(match[0])
        except ValueError as error:
            raise template.error(offset, error) from None
        template.expressions.add(parts)
        if keyword in ("", "template"):
            body.append(Action(offset, keyword, expression))
        elif keyword in _OPENERS:
            if len(blocks) >= limits.NESTING:
                raise template.error(offset, f"nested past the limit of {limits.NESTING} levels")
            outer, body = body, []
            block = Action(offset, keyword, expression, [(Action(offset, *parts), body)])
            blocks.append((block, outer))
            if keyword in ("define", "block"):
                template.defines[_name(template, block)] = body
            if keyword != "define":
                outer.append(block)
        elif keyword == "end":
            if not blocks:
                raise template.error(offset, "`end` closes nothing")
            body = blocks.pop()[1]
        elif keyword.startswith("else"):
            branches = blocks[-1][0].branches if blocks else None
            if not branches or branches[-1][0].keyword in ("else", "define", "block"):
                raise template.error(offset, "`else` follows no `if`, `with` or `range`")
            body = []
            branches.append((Action(offset, keyword.split()[-1], expression), body))
    if blocks:
        raise template.error(blocks[-1][0].offset, f"`{blocks[-1][0].keyword}` has no `end`")
    return template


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


def _name(template: Template, block: Action) -> str:
    name = template.pipeline(block).commands[0][0]
    if not isinstance(name, Constant) or name.text is None:
        raise template.error(block.offset, f"`{block.keyword}` needs a name in quotes")
    return name.text
