"""What the splicer needs from a way of writing mappings and lists."""

from typing import Any, NamedTuple, Protocol

from crddoc.fix.splice import Splice

Key = str | int


class Entry(NamedTuple):
    """A key with its value, or an item of a list, and where it stands in the text."""

    key: Key
    start: int
    value: int  # the value starts here, or after white space that follows
    end: int


class Addition(NamedTuple):
    """An entry to write. The key of a list's item is any number."""

    key: Key
    value: Any


class UnsafeChangeError(Exception):
    """The text cannot take a change without more being lost. The argument says why."""


class Notation(Protocol):
    """`holder` is the entry whose value is the collection, and `entries` are the collection's."""

    def inside(self, holder: Entry) -> tuple["Notation", list[Entry]]:
        """The entries of a value, if it has any, and the notation that they are written in."""

    def replace(self, entry: Entry, value: Any) -> Splice: ...

    def remove(self, entries: list[Entry], index: int, first_kept: int) -> Splice: ...

    def insert(
        self, holder: Entry, entries: list[Entry], index: int, first_kept: int, new: Addition
    ) -> Splice:
        """Write an entry before the one at `index`, which may be one past the last."""
