"""Small helpers for words, and the turns of phrase that several messages share."""

from collections.abc import Iterable, Sequence

LONGEST_QUOTE = 160


def listed(names: Iterable[str]) -> str:
    """ "A, B and C", with each name once."""
    *others, last = dict.fromkeys(names)
    return f"{', '.join(others)} and {last}" if others else last


def location(file: str, line: int) -> str:
    """`file:line`, or the file alone where no line is to blame."""
    return f"{file}:{line}" if line else file


def lower_first(name: str) -> str:
    """The JSON name that goes with a Go name."""
    return name[0].lower() + name[1:]


def shared_length(first: Sequence[str], second: Sequence[str]) -> int:
    """How many letters two texts, or how many words two lists, both start with."""
    pairs = enumerate(zip(first, second, strict=False))
    differing = (index for index, (one, other) in pairs if one != other)
    return next(differing, min(len(first), len(second)))


def shortened(text: str, limit: int) -> str:
    return text[:limit] + "…" if len(text) > limit else text


def quote(value: object) -> str:
    """A value for use in a sentence. Strings are not escaped, so that patterns stay readable."""
    import json

    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    text = shortened(text.strip("\n").replace("\n", " "), LONGEST_QUOTE)
    return f'"{text}"' if isinstance(value, str) else text
