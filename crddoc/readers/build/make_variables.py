"""Expands make's variables and functions.

Nothing is expanded until it is asked for. So that `:=` still sees the values of its own time, a
variable keeps all its definitions, and each has a place in the order of reading.
"""

import re
import sys
from bisect import bisect_left
from collections.abc import Callable, Mapping
from typing import NamedTuple

from crddoc.readers.build.commands import BuildLine
from crddoc.readers.build.make_functions import TEXT_FUNCTIONS, patsubst
from crddoc.readers.build.makefile import MakeAssignment, pieces_of
from crddoc.readers.build.reading import Reading
from crddoc.readers.build.text import (
    UNKNOWN,
    absolute,
    has_wildcard,
    resolve,
    unset,
    without_unset,
)
from crddoc.regexes import lazy_regex

_END = sys.maxsize  # a place after every definition
_DEEPEST = 50  # references within references
_CALL = lazy_regex(r"([a-z-]+)\s+(.*)", re.DOTALL)
_NAME = lazy_regex(r"\$[({](?:call\s+)?([\w.-]+)")
_SILENT_FUNCTIONS = ("info", "warning", "error")


class _Definition(NamedTuple):
    operator: str
    text: str
    place: int
    origin: BuildLine


class _Context(NamedTuple):
    place: int  # only definitions before it are seen
    bound: Mapping[str, str]  # by `call`, `foreach` or a rule


class MakeVariables:
    def __init__(
        self,
        reading: Reading,
        directory: str,
        shell: Callable[[str], str],
        evaluate: Callable[[str], None],
        overrides: Mapping[str, str],
    ) -> None:
        """`shell` gives what a command prints, and `evaluate` reads a text as a Makefile."""
        self._reading = reading
        self._directory = directory
        self._shell = shell
        self._evaluate = evaluate
        here = absolute(directory)
        self._fixed = {"CURDIR": here, "PWD": here, "MAKE": "make", **overrides}
        self._definitions: dict[str, list[_Definition]] = {"RM": [_default("rm -f")]}
        self._count = 0
        self._settled: dict[int, str] = {}  # the values of `:=`, by place
        self._expanding: set[tuple[str, int]] = set()
        self._depth = 0

    def define(self, assignment: MakeAssignment, file: str) -> None:
        name, operator, text, line = assignment
        earlier = self._definitions.setdefault(self.expand(name), [])
        if operator == "?=" and earlier:
            return
        if operator == "!=":
            operator, text = ":=", f"$(shell {text})"
        self._count += 1
        earlier.append(_Definition(operator, text, self._count, BuildLine(file, line)))

    def origins(self) -> dict[str, BuildLine]:
        """Where each variable is last set."""
        return {name: each[-1].origin for name, each in self._definitions.items() if each}

    def names_behind(self, text: str) -> set[str]:
        """The variables that expanding a text may use, found without expanding anything."""
        names: set[str] = set()
        pending = [text]
        while pending:
            for name in set(_NAME.findall(pending.pop())) - names:
                names.add(name)
                pending += self.texts_of(name)
        return names

    def texts_of(self, name: str) -> list[str]:
        """What a variable is set to anywhere, not expanded."""
        if name in self._fixed:
            return [self._fixed[name]]
        return [definition.text for definition in self._definitions.get(name, ())]

    def value(self, name: str) -> str | None:
        return self._value(name, _Context(_END, {}))

    def expand(self, text: str, bound: Mapping[str, str] | None = None) -> str:
        return self._expand(text, _Context(_END, bound or {}))

    def _value(self, name: str, context: _Context) -> str | None:
        if name in context.bound:
            return context.bound[name]
        if name in self._fixed:
            return self._fixed[name]
        seen = _in_force(self._definitions.get(name, []), context.place)
        if not seen or (name, context.place) in self._expanding:
            return None
        self._expanding.add((name, context.place))
        is_immediate = seen[0].operator == ":="
        parts = [
            self._settle(each) if is_immediate else self._expand(each.text, context)
            for each in seen
        ]
        self._expanding.remove((name, context.place))
        return " ".join(parts).strip(" ") if parts[1:] else parts[0]

    def _settle(self, definition: _Definition) -> str:
        place = definition.place
        if place not in self._settled:
            self._settled[place] = self._expand(definition.text, _Context(place, {}))
        return self._settled[place]

    def _expand(self, text: str, context: _Context) -> str:
        if "$" not in text:
            return text
        if self._depth > _DEEPEST:
            return UNKNOWN
        self._depth += 1
        pieces = [
            self._reading.spend(self._reference(piece, context)) if is_reference else piece
            for piece, is_reference in pieces_of(text)
        ]
        self._depth -= 1
        return "".join(pieces)

    def _reference(self, text: str, context: _Context) -> str:
        """The value of what stands between `$(` and `)`."""
        if call := _CALL.fullmatch(text):
            return self._function(call[1], call[2], context)
        name, _, substitution = self._expand(text, context).partition(":")
        value = self._value(name, context)
        if value is None:
            return "" if name.isdecimal() or not name.strip("\\\n\t ") else unset(name)
        old, equals, new = substitution.partition("=")
        if not equals:
            return value
        return patsubst(old, new, value) if "%" in old else patsubst("%" + old, "%" + new, value)

    def _function(self, name: str, text: str, context: _Context) -> str:
        if function := TEXT_FUNCTIONS.get(name):
            wanted = function.__code__.co_argcount
            arguments = [self._expand(each, context) for each in split_at_commas(text, wanted)]
            return function(*arguments) if len(arguments) == wanted else UNKNOWN
        if name in _FUNCTIONS:
            return _FUNCTIONS[name](self, text, context)
        return "" if name in _SILENT_FUNCTIONS else UNKNOWN

    def _call(self, text: str, context: _Context) -> str:
        name, *arguments = (self._expand(each, context) for each in split_at_commas(text))
        outer = {key: value for key, value in context.bound.items() if not key.isdecimal()}
        numbered = {str(number): value for number, value in enumerate(arguments, 1)}
        value = self._value(name.strip(), context._replace(bound=outer | numbered))
        # A function from a file that is not here most likely passes its arguments to a command.
        return " ".join([unset(name.strip()), *arguments]) if value is None else value

    def _foreach(self, text: str, context: _Context) -> str:
        name, words, body, *_ = [*split_at_commas(text, 3), "", ""]
        return " ".join(
            self._expand(body, context._replace(bound={**context.bound, name.strip(): word}))
            for word in self._expand(words, context).split()
        )

    def _if(self, text: str, context: _Context) -> str:
        condition, then, otherwise, *_ = [*split_at_commas(text, 3), "", ""]
        is_true = without_unset(self._expand(condition, context)).strip()
        return self._expand(then if is_true else otherwise, context)

    def _or(self, text: str, context: _Context) -> str:
        values = (without_unset(self._expand(each, context)) for each in split_at_commas(text))
        return next(filter(None, map(str.strip, values)), "")

    def _eval(self, text: str, context: _Context) -> str:
        self._evaluate(self._expand(text, context))
        return ""

    def _abspath(self, text: str, context: _Context) -> str:
        words = self._expand(text, context).split()
        return " ".join(absolute(resolve(self._directory, word)) for word in words)

    def _wildcard(self, text: str, context: _Context) -> str:
        return " ".join(
            path for word in self._expand(text, context).split() for path in self._glob(word)
        )

    def _glob(self, word: str) -> list[str]:
        """The paths that a word matches. A glob of YAML stays, as the build may add to it."""
        if has_wildcard(word) and word.endswith((".yaml", ".yml")):
            return [word]
        if not has_wildcard(word):
            return [word] if self._reading.glob(resolve(self._directory, word)) else []
        return self._reading.words_for(word, self._directory)


_FUNCTIONS: dict[str, Callable[[MakeVariables, str, _Context], str]] = {
    "call": MakeVariables._call,
    "foreach": MakeVariables._foreach,
    "if": MakeVariables._if,
    "or": MakeVariables._or,
    "eval": MakeVariables._eval,
    "abspath": MakeVariables._abspath,
    "realpath": MakeVariables._abspath,
    "wildcard": MakeVariables._wildcard,
    "shell": lambda self, text, context: self._shell(self._expand(text, context)),
}


def _in_force(definitions: list[_Definition], place: int) -> list[_Definition]:
    """The last one before a place that sets the variable, and those that add to it.

    A loop of `$(eval ...)` may set one variable thousands of times.
    """
    end = bisect_left(definitions, place, key=lambda each: each.place)
    setting = (n for n in reversed(range(end)) if definitions[n].operator != "+=")
    return definitions[next(setting, 0) : end]


def _default(text: str) -> _Definition:
    return _Definition("=", text, 0, BuildLine("", 0))


def split_at_commas(text: str, most: int = sys.maxsize) -> list[str]:
    """A function's arguments. The last of `most` keeps any further commas."""
    arguments: list[str] = []
    depth = start = 0
    for sign in re.finditer(r"[(){},]", text):
        depth += (sign[0] in "({") - (sign[0] in ")}")
        if sign[0] == "," and not depth and len(arguments) < most - 1:
            arguments.append(text[start : sign.start()])
            start = sign.end()
    return [*arguments, text[start:]]
