"""What is wrong at some place in a comment."""

from typing import NamedTuple


class Contradiction(NamedTuple):
    position: int  # in the comment's text
    predicate: str  # follows "the comment of Type.Field"
    advice: str
