"""Turns of phrase that the messages of several rules share."""

from collections.abc import Iterable


def listed(names: Iterable[str]) -> str:
    """ "A, B and C", with each name once."""
    *others, last = dict.fromkeys(names)
    return f"{', '.join(others)} and {last}" if others else last


def shortened(text: str, limit: int) -> str:
    return text[:limit] + "…" if len(text) > limit else text
