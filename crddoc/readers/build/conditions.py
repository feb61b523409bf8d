"""Decides the tests of a shell script that need nothing but its variables."""

import re
from fnmatch import fnmatchcase

from tree_sitter import Node

from crddoc.readers.build.text import has_wildcard, is_known, without_unset
from crddoc.readers.build.words import Scope, source_of, value_of

_EQUALITY = {"=": True, "==": True, "!=": False}


def holds(node: Node, scope: Scope) -> bool | None:
    """Whether `[ -z "$a" ]` or `[[ $a == b ]]` is true. None if only running it would tell."""
    if node.type != "test_command" or node.named_child_count != 1:
        return None
    match node.named_children[0].children:
        case [operator, operand] if source_of(operator) in ("-z", "-n"):
            text = _value(operand, scope)
            return (not text) == (source_of(operator) == "-z") if is_known(text) else None
        case [left, operator, right] if source_of(operator) in _EQUALITY:
            is_match = matches(_value(left, scope), _value(right, scope))
            return None if is_match is None else is_match == _EQUALITY[source_of(operator)]
    return None


def _value(node: Node, scope: Scope) -> str:
    """The environment is taken to set nothing. A script's arguments may be anything."""
    text = value_of(node, scope)
    return text if re.search(r"⟦[0-9@*#]", text) else without_unset(text)


def matches(text: str, pattern: str) -> bool | None:
    """Whether a pattern matches. None if the text is unknown, or is a glob that a loop is at."""
    if not is_known(text + pattern) or has_wildcard(text) or "$" in pattern:
        return None
    return fnmatchcase(text, pattern)
