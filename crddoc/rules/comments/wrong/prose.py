"""A comment's text as it ships, and what can be wrong at some place in it."""

from typing import NamedTuple

from crddoc.controllergen.text import shipped_lines
from crddoc.readers.go.comments import Doc
from crddoc.readers.prose import sentences


class Prose(NamedTuple):
    text: str
    offsets: tuple[int, ...]  # of each line, counted from the declaration's

    def offset_at(self, position: int) -> int:
        return self.offsets[self.text.count("\n", 0, position)]

    def sentence_at(self, position: int) -> str:
        return next((one.text for one in sentences(self.text) if one.end > position), "")


class Contradiction(NamedTuple):
    position: int  # in the prose
    predicate: str  # follows "the comment of Type.Field"
    advice: str


def prose_of(doc: Doc) -> Prose:
    lines = shipped_lines(doc)
    return Prose("\n".join(text for text, _ in lines), tuple(offset for _, offset in lines))
