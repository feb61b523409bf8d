"""Reads choices and regular expressions as plain names and globs. No expression is ever run."""

import re
from itertools import islice, product

LONGEST_NAME = 320  # as a key of Kubernetes can be
_MOST_NAMES = 256
# How each piece of a regular expression is written in a glob with choices.
_REWRITES = (
    (r"(\[[^\][]*\]|\\[dwsSb]|(?<!\\)\.)([*+?]|\{[\d,]+\})?", "\0"),
    (r"\((?:\?:)?([^()]*)\)\?|\\?([^\\()])\?", r"{\1\2|}"),
    (r"\((?:\?:)?([^()]*)\)", r"{\1}"),
    (r"\\|\0*\^|\$\0*", ""),
)


def expanded(text: str) -> list[str]:
    """The names in `{HTTP,NO}_PROXY`."""
    pieces = [re.split(r"[,|] ?", piece) for piece in re.split(r"\{([^{}]*)\}", text)]
    names = map("".join, islice(product(*pieces), _MOST_NAMES))
    return list(filter(None, names))


def globs_of(expression: str) -> list[str]:
    """The globs that together match what an expression finds; none if it is beyond globs."""
    globs = []
    for alternative in re.split(r"\|(?![^()]*\))", expression.removeprefix("(?i)")):
        text = f"\0{alternative}\0"  # a NUL stands for any text
        for piece, replacement in _REWRITES:
            text = re.sub(piece, replacement, text)
        globs += expanded(text)
    is_beyond = re.search(r"[(){}*+?]", "".join(globs))
    return [] if is_beyond else [re.sub("\0+", "*", glob) for glob in globs]
