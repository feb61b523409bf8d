"""One way in which a committed file differs from what would be generated."""

from typing import Literal, NamedTuple

from crddoc.findings import Place


class Mismatch(NamedTuple):
    name: str
    line: int  # in values.yaml; 0 for what is left over
    kind: Literal["missing", "left over"] | str  # or the cell or keyword that differs
    place: Place
    texts: tuple[str, str] | None = None
