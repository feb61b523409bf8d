"""What the code of a sanitiser does, as plain data."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import Literal, NamedTuple

# `filter` drops elements by a test that names none; `keep` drops all but the named ones.
Action = Literal["drop", "set", "add", "filter", "keep"]

# The fields and keys that lead from the input to some part of it.
FieldPath = tuple[str, ...]
ELEMENT = "[]"  # in a path, any element of a slice or map


class CodeLine(NamedTuple):
    file: str
    line: int


class Name(NamedTuple):
    """What a step acts on."""

    text: str
    # A key is any string, with `*` for a part that varies. A symbol is the name of a constant
    # from another module, whose value is out of reach.
    form: Literal["field", "key", "symbol"] = "key"
    constant: str = ""  # the identifier that holds it
    group: str = ""  # the identifier of the list that it came from
    passed_at: CodeLine | None = None  # the call that handed it to a helper


class Step(NamedTuple):
    action: Action
    name: Name
    path: FieldPath  # down to what holds the named thing, without elements
    site: CodeLine
    kind: str  # the type of object that it is limited to, if any
    helpers: tuple[str, ...]  # the functions on the way to it
    details: tuple[str, ...]  # the fields that a filter reads, a new value sets or an element joins

    @property
    def holder(self) -> str:
        return "".join(self.path[-1:])

    @property
    def is_field(self) -> bool:
        """A key that looks like a field is one, as in an unstructured object."""
        text = self.name.text
        return self.name.form == "field" or (text.isalnum() and not text.isupper())

    @property
    def place(self) -> FieldPath:
        return as_written(self.path)

    @property
    def identity(self) -> str:
        """What makes it the same step in another revision."""
        return f"{self.holder.lower()} {self.name.text} {self.kind}"


class Trace(NamedTuple):
    steps: list[Step]
    unread: list[str]  # where code may change the input and fits no pattern, and what it does
    other_names: set[str]  # that a text may speak of: types, helpers, what is only built or tidied
    inputs: dict[str, list[str]]  # each one's fields, where the package declares its type
    copied_fields: set[str]  # into a fresh value, which drops the rest without naming them


def as_written(path: FieldPath) -> FieldPath:
    """A path as a text would give it: in lower case, and without the usual wrappers."""
    lowered = map(str.lower, path)
    return tuple(part for part in lowered if part not in (ELEMENT, "objectmeta", "metadata"))


def by_line(steps: Iterable[Step]) -> list[list[Step]]:
    site = attrgetter("site")
    return [list(line) for _, line in groupby(sorted(dict.fromkeys(steps), key=site), site)]
