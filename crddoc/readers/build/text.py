"""Words and paths of a build, parts of which may not be known without running it.

An unknown part stands in the text as `⟦NAME⟧` for a variable that nothing sets, and as `⟦⟧` for
the output of a program. So `⟦TMP⟧/a.yaml` still equals itself, and nothing else.
"""

import posixpath
import re
from functools import cache, lru_cache

from crddoc.files.tree import join
from crddoc.regexes import lazy_regex

# Stands for the absolute path of the tree, which a git revision does not have.
ROOT = "/⟪root⟫"

UNKNOWN = "⟦⟧"
UNKNOWN_PART = lazy_regex(r"⟦([^⟦⟧]*)⟧")

# A line, with those that a backslash joins to it.
CONTINUED_LINE = lazy_regex(r"(?:[^\\\n]++|\\.)++", re.DOTALL)

_WILDCARDS = {"**/": "((?:.*/)?)", "*": "([^/]*)", "?": "([^/])"}
_WILDCARD = lazy_regex(r"(\*\*/|\*|\?|\[[^\]/\\\[]+\])")
_MOST_WILDCARDS = 6  # each multiplies the time that a failing match takes


def unset(name: str) -> str:
    """What a variable that nothing sets expands to."""
    return f"⟦{name}⟧"


def captured(pipe: str) -> str:
    """Unknown output that a variable holds. It names its pipe, so that the data can be followed."""
    return f"⟦{pipe.replace('/', '|')}⟧"


def pipes_in(text: str) -> list[str]:
    """The pipes whose captured output is part of a text."""
    return [name.replace("|", "/") for name in UNKNOWN_PART.findall(text) if "|" in name]


def is_known(text: str) -> bool:
    return "⟦" not in text


def is_wholly_unknown(text: str) -> bool:
    return not is_known(text) and not UNKNOWN_PART.sub("", text)


def without_unset(text: str) -> str:
    """The text as it is when the environment sets no variable."""
    return re.sub(r"⟦[^⟦⟧|]+⟧", "", text)


def resolve(directory: str, word: str) -> str:
    """The path that a word names, from the tree's root. One outside starts with `/` or `..`."""
    if word.startswith(("⟦", "~")):
        word = "/" + word
    path = join(absolute(directory), word)
    return (path + "/").removeprefix(ROOT + "/").removesuffix("/")


def absolute(path: str) -> str:
    return posixpath.normpath(posixpath.join(ROOT, path))


@lru_cache(maxsize=4096)
def has_wildcard(path: str) -> bool:
    return _WILDCARD.search(path) is not None


@cache
def glob_pattern(glob: str) -> re.Pattern[str]:
    """A shell's glob as a regular expression, with a group for each wildcard."""
    pieces = _WILDCARD.split(glob)
    if len(pieces[1::2]) > _MOST_WILDCARDS:
        return re.compile(re.escape(glob))
    try:
        return re.compile("".join(map(_regular, pieces)))
    except re.error:  # such as the range [z-a]
        return re.compile(re.escape(glob))


def _regular(piece: str) -> str:
    if piece.startswith("[") and _WILDCARD.fullmatch(piece):
        return "({})".format(piece.replace("[!", "[^", 1))
    return _WILDCARDS.get(piece) or re.escape(piece)


def carried_over(source: str, target: str, path: str) -> str:
    """Where a path goes when `a/*.yaml` goes to `b/crd-*.yaml`.

    The target's wildcards take what the last of the source's matched. If they differ, they stay.
    """
    if not has_wildcard(target):
        return target
    pieces = _WILDCARD.split(target)
    wildcards = pieces[1::2]
    match = glob_pattern(source).fullmatch(path)
    if match and _WILDCARD.findall(source)[-len(wildcards) :] == wildcards:
        pieces[1::2] = match.groups()[-len(wildcards) :] or wildcards
    return "".join(pieces)
