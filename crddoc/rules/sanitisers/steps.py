"""What the code of a sanitiser does, as plain data."""

from collections.abc import Iterable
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
    form: Literal["field", "key", "symbol"]
    constant: str = ""  # the identifier that holds it
    group: str = ""  # the identifier of the list that it came from
    ignores_case: bool = False
    passed_at: CodeLine | None = None  # the call that handed it to a helper


class Step(NamedTuple):
    action: Action
    name: Name
    path: FieldPath  # down to what holds the named thing
    site: CodeLine
    kind: str = ""  # the type of object that it is limited to
    helpers: tuple[str, ...] = ()  # the functions on the way to it
    details: tuple[str, ...] = ()  # the fields that a filter reads, or that a new value sets

    @property
    def fields(self) -> FieldPath:
        """Its path as a text would give it: in lower case, and without the usual wrappers."""
        lowered = (part.lower() for part in self.path)
        return tuple(part for part in lowered if part not in (ELEMENT, "objectmeta", "metadata"))

    @property
    def holder(self) -> str:
        return last_field(self.path)

    @property
    def identity(self) -> str:
        """What makes it the same step in another revision."""
        return f"{self.holder.lower()} {self.name.text} {self.kind}"


class Unread(NamedTuple):
    """Code that may change the input, and fits no pattern."""

    site: CodeLine
    what: str


class Trace(NamedTuple):
    steps: list[Step]
    unread: list[Unread]
    # Other names in the code, which a text may speak of: types, helpers, and what is only built
    # or tidied.
    other_names: set[str]
    input_fields: set[str]  # where the package declares the input's type
    inputs: set[str]  # the parameters that hold the object
    copied_fields: set[str]  # into a fresh value, which drops the rest without naming them


def last_field(path: FieldPath) -> str:
    return next((part for part in reversed(path) if part != ELEMENT), "")


def by_line(steps: Iterable[Step]) -> list[list[Step]]:
    lines: dict[CodeLine, list[Step]] = {}
    for step in steps:
        lines.setdefault(step.site, []).append(step)
    return [lines[site] for site in sorted(lines)]
