"""The finding for a source whose generated copies have fallen behind it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from crddoc.edits import Edit
from crddoc.findings import Finding, Place
from crddoc.phrasing import listed

MISSING = "missing"
LEFT_OVER = "left over"


class Original(NamedTuple):
    """The comment or declaration that copies are made from."""

    file: str
    line: int
    label: str
    end_line: int = 0


class StalePart(NamedTuple):
    """One way in which one place of a copy differs from its original."""

    original: Original
    aspect: str  # MISSING, LEFT_OVER, or what differs, such as "description"
    place: Place
    texts: tuple[str, str] | None = None  # what the copy says, and what it should
    edits: tuple[Edit, ...] = ()


def by_cause(
    parts: Iterable[StalePart], cause_of: Callable[[StalePart], Hashable]
) -> list[list[StalePart]]:
    causes: dict[Hashable, list[StalePart]] = {}
    for part in parts:
        causes.setdefault(cause_of(part), []).append(part)
    return list(causes.values())


def stale_message(label: str, aspect: str, files: Iterable[str]) -> str:
    if aspect == MISSING:
        return f"{label} is missing from {listed(files)}"
    if aspect == LEFT_OVER:
        return f"{label} is left over in {listed(files)}"
    return f"the {aspect} of {label} is out of date in {listed(files)}"


def stale_advice(parts: Sequence[StalePart], remedy: str) -> str:
    """What to do, with `crddoc fix` offered only where it would leave nothing."""
    is_repairable = all(part.edits for part in parts)
    return f"{remedy}, or run `crddoc fix`." if is_repairable else f"{remedy}."


def stale_finding(
    parts: Sequence[StalePart], message: str, identity: tuple[str, ...], advice: str
) -> Finding:
    """One finding for parts with one cause. It sits on the original and lists every place."""
    original = parts[0].original
    return Finding(
        original.file,
        original.line,
        message,
        identity,
        related=tuple(dict.fromkeys(part.place for part in parts)),
        advice=advice,
        texts=parts[0].texts,
        end_line=original.end_line,
        edits=tuple(edit._replace(place=part.place) for part in parts for edit in part.edits),
    )
