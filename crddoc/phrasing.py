"""Turns of phrase that the messages of several rules share."""

from collections.abc import Iterable

LONGEST_QUOTE = 160


def listed(names: Iterable[str]) -> str:
    """ "A, B and C", with each name once."""
    *others, last = dict.fromkeys(names)
    return f"{', '.join(others)} and {last}" if others else last


def lower_first(name: str) -> str:
    """The JSON name that goes with a Go name."""
    return name[0].lower() + name[1:]


def shortened(text: str, limit: int) -> str:
    return text[:limit] + "…" if len(text) > limit else text


def quote(value: object) -> str:
    """A value for use in a sentence. Strings are not escaped, so that patterns stay readable."""
    import json

    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    text = shortened(text.strip("\n").replace("\n", " "), LONGEST_QUOTE)
    return f'"{text}"' if isinstance(value, str) else text
