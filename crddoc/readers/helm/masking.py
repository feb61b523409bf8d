"""Turns a Helm template into YAML with every position unchanged."""

import json
import re
from bisect import bisect_right
from typing import NamedTuple

# What an action that prints a value leaves behind, padded to the action's length.
PLACEHOLDER = "\ue000"

STRING = r'"(?:[^"\\\n]++|\\.)*+"|`[^`]*+`'
# An action that is never closed runs to the end, which keeps the search linear.
ACTION = re.compile(
    r"\{\{(?:-?\s*+/\*.*?(?:\*/\s*+-?|\Z)"
    rf"""|(?:[^}}"`'\\]++|{STRING}|'["`]'|\\"|[^}}]|\}}(?!\}}))*+)(?:\}}\}}|\Z)""",
    re.DOTALL,
)
_LITERAL = re.compile(rf"\{{\{{\s*+({STRING})\s*+\}}\}}")
_SILENT = re.compile(
    r"\{\{-?\s*+(?:/\*|(?:if|else|end|with|range|define|block)\b|\$\w*\s*:?=|fail\b)"
)
_DESCRIPTION = re.compile(
    r"^([ ]*+)description:[ ]++(?!\{\{)[^\s#].*(?:\n++\1[ ].*)*+", re.MULTILINE
)


class Action(NamedTuple):
    """A `{{ ... }}` that was taken out."""

    line: int
    text: str
    prints: bool  # false for control flow, comments and assignments
    alone: bool  # it had its line to itself, so it may print whole blocks


def mask_actions(text: str, first_line: int = 1) -> tuple[str, list[Action]]:
    """Blank out actions, or put a placeholder where they print part of a line.

    Actions that print inside a description are left: they are usually the comment's own text.
    """
    descriptions = [match.span() for match in _DESCRIPTION.finditer(text)]
    starts = [start for start, _ in descriptions]
    pieces, actions = [], []
    position, line, line_is_blank = 0, first_line, True
    for match in ACTION.finditer(text):
        start, end = match.span()
        before, action = text[position:start], match[0]
        line += before.count("\n")
        _, newline, indent = before.rpartition("\n")
        line_is_blank = (line_is_blank or bool(newline)) and not indent.strip()
        prints = not _SILENT.match(action)
        index = bisect_right(starts, start) - 1
        in_description = index >= 0 and start < descriptions[index][1]
        if prints and in_description and not _prints_block(action):
            line_is_blank, replacement = False, action
        else:
            # `labels: {{ ... | nindent 4 }}` starts a line of its own, and more keys may follow.
            starts_line = line_is_blank or (_prints_block(action) and indent.rstrip().endswith(":"))
            alone = starts_line and _REST_IS_BLANK.match(text, end) is not None
            actions.append(Action(line, action, prints, alone))
            replacement = re.sub(r"[^\n]", " ", action)
            if prints and not alone:
                first, newline, rest = replacement.partition("\n")
                replacement = PLACEHOLDER * len(first) + newline + rest
                line_is_blank = False
        pieces += [before, replacement]
        line += action.count("\n")
        position = end
    return "".join([*pieces, text[position:]]), actions


_REST_IS_BLANK = re.compile(r"[ \t]*+(?:\n|\Z|\{\{-?\s*+(?:end|else)\b)")


def _prints_block(action: str) -> bool:
    return "nindent" in action


def render_literals(text: str) -> str:
    """Replace each action that only prints a string, the way templates spell `{{`."""

    def value(match: re.Match[str]) -> str:
        try:
            return match[1][1:-1] if match[1][0] == "`" else str(json.loads(match[1]))
        except ValueError:
            return match[0]

    return _LITERAL.sub(value, text)
