"""Reads a regular expression as globs, where that is all it amounts to. It is never run."""

import re
from itertools import product

from crddoc.regexes import lazy_regex

_PIECE = lazy_regex(
    r"\((?:\?:)?(?P<group>[^()]*)\)(?P<optional>\?)?"
    r"|(?P<varying>(?:\[[^\][]*\]|\\[dwsSb]|\.)(?:[*+?]|\{[\d,]+\})?)"
    r"|\\?(?P<literal>[^()|*+?{}])(?P<maybe>\?)?"
)
_MOST_GLOBS = 256


def globs_of(expression: str) -> list[str]:
    """The globs that together match what an expression finds; none if it is beyond globs."""
    globs = []
    for alternative in re.split(r"\|(?![^()]*\))", expression):
        body = alternative.removeprefix("^").removesuffix("$")
        head, tail = "*" * (alternative[:1] != "^"), "*" * (alternative[-1:] != "$")
        if not (expanded := _expanded(body)):
            return []
        globs += [re.sub(r"\*+", "*", head + glob + tail) for glob in expanded]
    return globs


def _expanded(expression: str) -> list[str]:
    globs, position = [""], 0
    while position < len(expression):
        if not (piece := _PIECE.match(expression, position)):
            return []
        position = piece.end()
        if piece["group"] is not None:
            choices = [glob for part in piece["group"].split("|") for glob in _expanded(part)]
        else:
            choices = [piece["literal"] or "*"]
        choices += [""] * bool(piece["optional"] or piece["maybe"])
        globs = ["".join(pair) for pair in product(globs, choices)]
        if len(globs) > _MOST_GLOBS:
            return []
    return globs
