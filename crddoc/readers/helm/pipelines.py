"""The expression inside one action of a Go template."""

import re
from functools import lru_cache
from typing import NamedTuple

from crddoc import limits
from crddoc.readers.helm.actions import STRING
from crddoc.regexes import lazy_regex

_TOKEN = lazy_regex(
    rf"""\s*+(?:(?P<string>{STRING})
    |(?P<constant>'(?:[^'\\\n]|\\.)++'|[-+]?\.?\d[\w.+-]*+)
    |(?P<field>\$\w*+(?:\.\w++)*+|(?:\.\w++)++|\.)
    |(?P<function>\w++(?:\.\w++)*+)
    |(?P<open>\()|(?P<close>\)(?:\.\w++)*+)|(?P<pipe>\|)|(?P<stray>\S))""",
    re.VERBOSE,
)
_DECLARATION = lazy_regex(r"(\$\w*+)\s*+(?:,\s*+(\$\w*+)\s*+)?(:?=)")


class Constant(NamedTuple):
    text: str | None  # None for anything but a string


class FunctionName(NamedTuple):
    name: str


class FieldAccess(NamedTuple):
    base: "str | Pipeline"  # "" for the dot, a variable, or what stands in parentheses
    keys: tuple[str, ...]


Operand = Constant | FunctionName | FieldAccess


class Pipeline(NamedTuple):
    commands: list[list[Operand]]
    variables: tuple[str, ...] = ()
    reassigns: bool = False


@lru_cache(maxsize=8192)
def parse_pipeline(text: str) -> Pipeline:
    """Raises ValueError with the cause."""
    stack = [_opened(text, 0)]
    position = stack[0][1]
    while token := _TOKEN.match(text, position):
        kind = str(token.lastgroup)
        word, position = token[kind], token.end()
        commands = stack[-1][0].commands
        if kind == "open":
            if len(stack) >= limits.NESTING:
                raise ValueError(limits.TOO_DEEP)
            stack.append(_opened(text, position))
            position = stack[-1][1]
        elif kind == "close":
            if len(stack) == 1:
                raise ValueError("a `)` closes nothing")
            inner = _finished(stack.pop()[0])
            stack[-1][0].commands[-1].append(FieldAccess(inner, tuple(word.split(".")[1:])))
        elif kind == "pipe":
            commands.append([])
        else:
            commands[-1].append(_operand(kind, word))
    if len(stack) > 1:
        raise ValueError("a `(` is never closed")
    return _finished(stack[0][0])


def _opened(text: str, position: int) -> tuple[Pipeline, int]:
    """An empty pipeline, and where its commands start."""
    if match := _DECLARATION.match(text, position):
        variables = tuple(filter(None, match.group(1, 2)))
        return Pipeline([[]], variables, match[3] == "="), match.end()
    return Pipeline([[]]), position


def _finished(pipeline: Pipeline) -> Pipeline:
    if len(pipeline.commands) > 1 and not pipeline.commands[-1]:
        pipeline.commands.pop()  # Go lets a pipeline end in `|`
    if not all(pipeline.commands):
        raise ValueError("a value is missing")
    return pipeline


def _operand(kind: str, word: str) -> Operand:
    if kind == "field":
        base, *keys = word.rstrip(".").split(".")
        return FieldAccess(base, tuple(keys))
    if kind == "function":
        return FunctionName(word)
    if kind == "stray":
        raise ValueError("a string is never closed" if word in "\"`'" else f"unexpected {word!r}")
    return Constant(word[1:-1] if kind == "string" else None)
