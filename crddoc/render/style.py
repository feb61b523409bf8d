"""Makes strangers' text safe for a terminal, and colours our own."""

import posixpath
from typing import Literal

from crddoc.regexes import lazy_regex

Colour = Literal["red", "green", "yellow", "cyan", "blue"]

# Controls, line separators, bidirectional overrides, and bytes of a name that are not UTF-8.
_UNPRINTABLE = lazy_regex("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line that a terminal shows as it is: anything it would act on is spelled out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else noun + 's'}"


def relative(path: str, scope: str) -> str:
    """A path of the tree as seen from the checked directory."""
    return posixpath.relpath("/" + path, "/" + scope) if scope else path


class Style:
    """Called on each piece of text that goes to a terminal."""

    def __init__(self, colour: bool = False) -> None:
        self.colour = colour

    def __call__(self, text: str, colour: Colour | None = None, *, bold: bool = False) -> str:
        """Printable text, coloured if colour is on."""
        if not self.colour:
            return printable(text)
        from termcolor import colored

        return colored(printable(text), colour, attrs=["bold"] if bold else [], force_color=True)
