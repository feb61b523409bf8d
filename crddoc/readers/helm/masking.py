"""Turns a Helm template into YAML with every position unchanged."""

import json
import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from crddoc.readers.helm.actions import ACTION, STRING, Role, prints, role_of
from crddoc.regexes import lazy_regex

# What an action that prints a value leaves behind, padded to the action's length.
PLACEHOLDER = "\ue000"

_LITERAL = lazy_regex(rf"\{{\{{\s*+({STRING})\s*+\}}\}}")
_DESCRIPTION = lazy_regex(
    r"^([ ]*+)description:[ ]++(?!\{\{)[^\s#].*(?:\n++\1[ ].*)*+", re.MULTILINE
)
_REST_IS_BLANK = lazy_regex(r"[ \t]*+(?:\n|\Z|\{\{-?\s*+(?:end|else)\b)")


class MaskedAction(NamedTuple):
    """A `{{ ... }}` that was taken out."""

    line: int
    text: str
    prints: bool  # false for control flow, comments and assignments
    alone: bool  # it had its line to itself, so it may print whole blocks

    @property
    def role(self) -> Role:
        return role_of(self.text)


def mask_actions(text: str, first_line: int = 1) -> tuple[str, list[MaskedAction]]:
    """Blank out actions, or put a placeholder where they print part of a line.

    Actions that print inside a description are left: they are usually the comment's own text.
    """
    descriptions = [match.span() for match in _DESCRIPTION.finditer(text)]
    pieces, actions = [], []
    position, line, line_is_blank = 0, first_line, True
    for match in ACTION.finditer(text):
        before = text[position : match.start()]
        line += before.count("\n")
        _, newline, line_start = before.rpartition("\n")
        line_is_blank = (line_is_blank or bool(newline)) and not line_start.strip()
        if _is_description_text(match, descriptions):
            replacement = match[0]
        else:
            alone = _is_alone(match, line_start, line_is_blank)
            actions.append(MaskedAction(line, match[0], prints(match[0]), alone))
            replacement = _mask(actions[-1])
        line_is_blank = line_is_blank and replacement.isspace()
        pieces += [before, replacement]
        line += match[0].count("\n")
        position = match.end()
    return "".join([*pieces, text[position:]]), actions


def _is_description_text(action: re.Match[str], descriptions: list[tuple[int, int]]) -> bool:
    index = bisect_right(descriptions, action.start(), key=lambda span: span[0]) - 1
    is_inside = index >= 0 and action.start() < descriptions[index][1]
    return is_inside and prints(action[0]) and not _prints_block(action[0])


def _is_alone(action: re.Match[str], line_start: str, line_is_blank: bool) -> bool:
    # `labels: {{ ... | nindent 4 }}` starts a line of its own, and more keys may follow.
    breaks_line = _prints_block(action[0]) and line_start.rstrip().endswith(":")
    ends_line = _REST_IS_BLANK.match(action.string, action.end()) is not None
    return (line_is_blank or breaks_line) and ends_line


def _prints_block(action: str) -> bool:
    return "nindent" in action


def _mask(action: MaskedAction) -> str:
    blanks = re.sub(r"[^\n]", " ", action.text)
    if action.alone or not action.prints:
        return blanks
    first, newline, rest = blanks.partition("\n")
    return PLACEHOLDER * len(first) + newline + rest


def block_starts(actions: Sequence[MaskedAction]) -> list[int]:
    """For each `else` and `end`, the index of the action that opened it; for others, their own."""
    starts = []
    open_blocks: list[int] = []
    for index, action in enumerate(actions):
        continues_block = open_blocks and action.role in ("else", "end")
        starts.append(open_blocks[-1] if continues_block else index)
        if action.role == "open":
            open_blocks.append(index)
        elif action.role == "end":
            del open_blocks[-1:]
    return starts


def render_literals(text: str) -> str:
    """Replace each action that only prints a string, the way templates spell `{{`."""

    def value(match: re.Match[str]) -> str:
        try:
            return match[1][1:-1] if match[1][0] == "`" else str(json.loads(match[1]))
        except ValueError:
            return match[0]

    return _LITERAL.sub(value, text)
