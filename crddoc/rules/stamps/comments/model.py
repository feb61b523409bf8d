"""One comment, from whichever kind of file."""

import re
from typing import NamedTuple

from crddoc.findings import Place

_GENERATED = re.compile(rb"(?m)^// Code generated .* DO NOT EDIT\.?$")


class Comment(NamedTuple):
    file: str
    label: str  # the name of what it documents, if that is known
    text: str
    lines: tuple[int, ...]  # the number of each line of the text
    copies: tuple[Place, ...] = ()
    operator: str = ""  # someone else's operator, if that is what its file is about

    @property
    def title(self) -> str:
        return f"the comment on {self.label}" if self.label else "a comment"

    def line_at(self, offset: int) -> int:
        return self.lines[self.text.count("\n", 0, offset)]


def is_generated(source: bytes) -> bytes:
    """The line by which a Go file declares itself generated, or nothing."""
    header = source[: max(source.find(b"\npackage "), 0)]
    match = _GENERATED.search(header)
    return match[0] if match else b""
