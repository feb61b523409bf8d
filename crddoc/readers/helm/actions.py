"""Recognises the actions of a Go template: the `{{ ... }}` and the keyword that it starts with."""

import re
from typing import Literal

from crddoc.regexes import lazy_regex

STRING = r'"(?:[^"\\\n]++|\\.)*+"|`[^`]*+`'
# An action that is never closed runs to the end, which keeps the search linear.
ACTION = lazy_regex(
    r"\{\{(?:-?\s*+/\*.*?(?:\*/\s*+-?|\Z)"
    rf"""|(?:[^}}"`'\\]++|{STRING}|'["`]'|\\"|[^}}]|\}}(?!\}}))*+)(?:\}}\}}|\Z)""",
    re.DOTALL,
)

Role = Literal["open", "else", "end", "assign", "comment", "print"]

COMMENT = "/*"
OPENERS = ("if", "with", "range", "define", "block")
_ROLES: dict[str, Role] = {
    **dict.fromkeys(OPENERS, "open"),
    "else": "else",
    "end": "end",
    COMMENT: "comment",
}
_KEYWORD = lazy_regex(
    r"\{\{(?:-\s)?\s*+(/\*|else(?:\s++(?:if|with))?\b"
    r"|(?:if|with|range|define|block|end|template|break|continue)\b)?"
)
_ASSIGNMENT = lazy_regex(r"\$\w*+\s*+:?=")
_FAILURE = lazy_regex(r"fail\b")


def split_action(action: str) -> tuple[str, str]:
    """The keyword of an action, or "" if it has none, and the expression that follows."""
    match = _KEYWORD.match(action)
    assert match is not None
    expression = action[match.end() :].removesuffix("}}").removesuffix("-")
    return match[1] or "", expression.strip()


def role_of(action: str) -> Role:
    keyword, expression = split_action(action)
    if keyword:
        return _ROLES.get(keyword.split()[0], "print")
    return "assign" if _ASSIGNMENT.match(expression) else "print"


def prints(action: str) -> bool:
    """Whether an action leaves text in the output."""
    return role_of(action) == "print" and not _FAILURE.match(split_action(action)[1])
