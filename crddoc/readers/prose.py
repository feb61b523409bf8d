"""The English of a comment, and its sentences."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crddoc.regexes import lazy_regex

_BREAK = lazy_regex(
    r"""
    [.!?\n]  # one class at the start makes the search fast
    (?:
        (?<!\n) ["')\]]? (?=\s) (?<!\be\.g\.)(?<!\bi\.e\.)(?<!\b(?:eg|ie|vs|cf)\.)
            (?!(?<=\betc\.)\s++[a-z(])
        | (?<=\n) (?=[ \t]*+(?:
            \n | [-*•][ ]
            # Comments often leave out the full stop at the end of a line.
            | (?:If|When|The|This|It|By|For|Defaults?|Note|NOTE|TODO|Deprecated|Checked|See)\b
        ))
    )
    """,
    re.VERBOSE,
)


def vocabulary_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


def key_of(name: str) -> str:
    """What the spellings of one name share: `Cluster API` and `cluster-api` have one key."""
    return "".join(filter(str.isalnum, name.lower()))


class ProseComment(NamedTuple):
    """The text of one comment, from whichever kind of file."""

    file: str
    label: str  # the name of what it documents, if that is known
    text: str
    lines: tuple[int, ...]  # the number of each line of the text

    @property
    def title(self) -> str:
        return f"the comment on {self.label}" if self.label else "a comment"

    def line_at(self, offset: int) -> int:
        return self.lines[self.text.count("\n", 0, offset)]

    def sentence_at(self, offset: int) -> str:
        return next((one.text for one in sentences(self.text) if one.end > offset), "")


def prose_comment(
    file: str, label: str, lines: Iterable[tuple[str, int]], counted_from: int = 0
) -> ProseComment:
    """From the text and the number of each line, of which there is at least one."""
    texts, numbers = zip(*lines, strict=True)
    return ProseComment(file, label, "\n".join(texts), tuple(counted_from + n for n in numbers))


class Sentence(NamedTuple):
    text: str  # on one line, with single spaces
    start: int  # offsets into the comment's text
    end: int


def sentences(text: str) -> Iterator[Sentence]:
    """A sentence ends at its full stop, at an empty line or before a bullet."""
    start = 0
    for end in (*map(re.Match.end, _BREAK.finditer(text)), len(text)):
        part = text[start:end]
        if words := part.split():
            yield Sentence(" ".join(words), end - len(part.lstrip()), start + len(part.rstrip()))
        start = end
