"""Splits the English of a comment into sentences."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_BREAK = re.compile(
    r"""
    [.!?]["')\]]?(?=\s)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\b(?:eg|ie|vs|cf)\.)
    | \n(?=[ \t]*+(?:
        \n | [-*•][ ]
        # Comments often leave out the full stop at the end of a line.
        | (?:If|When|The|This|It|By|For|Defaults?|Note|NOTE|TODO|Deprecated|Checked|See)\b
    ))
    """,
    re.VERBOSE,
)


def vocabulary_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


def key_of(name: str) -> str:
    """What the spellings of one name share: `Cluster API` and `cluster-api` have one key."""
    return "".join(filter(str.isalnum, name.lower()))


class Sentence(NamedTuple):
    text: str  # on one line, with single spaces
    start: int  # offsets into the comment's text
    end: int


def sentences(text: str) -> Iterator[Sentence]:
    """A sentence ends at its full stop, at an empty line or before a bullet."""
    start = 0
    for end in (*(match.end() for match in _BREAK.finditer(text)), len(text)):
        part = text[start:end]
        if words := part.split():
            yield Sentence(" ".join(words), end - len(part.lstrip()), start + len(part.rstrip()))
        start = end
