"""A change to a text."""

from collections.abc import Iterable
from typing import NamedTuple


class Splice(NamedTuple):
    """The characters from `start` up to `end`, and what replaces them."""

    start: int
    end: int
    text: str

    def moved(self, offset: int) -> "Splice":
        return Splice(self.start + offset, self.end + offset, self.text)


def in_order(splices: Iterable[Splice]) -> list[Splice]:
    """Sorted by position. Insertions at one position keep the order that they came in."""
    return sorted(splices, key=lambda splice: (splice.start, splice.end))


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """The text after some splices, which are in order and do not overlap."""
    pieces, position = [], 0
    for splice in splices:
        pieces += [text[position : splice.start], splice.text]
        position = splice.end
    return "".join([*pieces, text[position:]])
