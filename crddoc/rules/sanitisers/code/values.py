"""What a Go expression in a sanitiser can stand for. None stands for anything else."""

from collections import ChainMap
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from crddoc.rules.sanitisers.code.symbols import Symbols
from crddoc.rules.sanitisers.steps import ELEMENT, CodeLine, FieldPath, Name


class InputPart(NamedTuple):
    """The input, or some part of it."""

    path: FieldPath = ()
    keys: tuple[Name, ...] = ()  # where the last step is a key: each one that it may be
    kind: str = ""  # the type that a switch or an assertion narrowed the input to
    clone: int = 0  # tells one copy of the input from another
    is_loop_key: bool = False  # the key or index of an element, or the element at that index
    ignores_case: bool = False
    passed_at: CodeLine | None = None  # the call that handed it to a helper

    def below(self, *steps: str) -> "InputPart":
        return InputPart((*self.path, *steps), kind=self.kind, clone=self.clone)

    @property
    def is_element(self) -> bool:
        return self.path[-1:] == (ELEMENT,)

    @property
    def collection(self) -> FieldPath | None:
        """The innermost slice or map that it lies in."""
        ends = [index for index, step in enumerate(self.path) if step == ELEMENT]
        return self.path[: ends[-1]] if ends else None


class Test(NamedTuple):
    """One thing that a condition asks about a part of the input."""

    subject: InputPart
    site: CodeLine
    name: Name | None = None  # it asks whether the subject is this
    asks_if_empty: bool = False
    holds: bool = True


class Condition(NamedTuple):
    """The tests in a boolean. How `&&` and `||` join them does not change which names are steps."""

    tests: tuple[Test, ...] = ()

    def negated(self) -> "Condition":
        return Condition(tuple(test._replace(holds=not test.holds) for test in self.tests))


def joined(conditions: "list[Condition]") -> Condition:
    return Condition(tuple(test for condition in conditions for test in condition.tests))


@dataclass
class Selection:
    """Some of the elements of a collection of the input."""

    source: FieldPath
    kept_when: list[Condition] = field(default_factory=list)  # one for each line that keeps one
    replaced_when: list[Condition] = field(default_factory=list)


@dataclass(eq=False)
class Fresh:
    """A slice, map or struct that the code makes itself."""

    entries: "list[Value]" = field(default_factory=list)  # elements, or the keys of a map
    values: "list[Value]" = field(default_factory=list)  # of a map
    fields: "dict[str, Value]" = field(default_factory=dict)
    label: str = ""  # the identifier that it is declared under
    selection: Selection | None = None
    filled_with: InputPart | None = None  # by `Unmarshal`, `Get` or the like

    @property
    def is_empty(self) -> bool:
        return not (self.entries or self.fields or self.selection)


class Slice(NamedTuple):
    """`part[low:high]`."""

    part: InputPart
    bounds: Condition  # where a search found one of them


class Computed(NamedTuple):
    """What code outside the repository returned, or an operator made, from parts of the input."""

    parts: tuple[InputPart, ...]


class Zero:
    """`nil`, `0` or `""`."""


class Scope(NamedTuple):
    file: str
    symbols: Symbols
    variables: "ChainMap[str, Value]"

    def inner(self) -> "Scope":
        return self._replace(variables=self.variables.new_child())


class Closure(NamedTuple):
    """A function, with the names that it can see."""

    node: Node
    scope: Scope
    name: str = ""


Value = InputPart | Name | Condition | Fresh | Slice | Computed | Zero | Closure | bool | None


def is_zero(value: Value) -> bool:
    if isinstance(value, Fresh):
        return value.is_empty
    return value is False or isinstance(value, Zero)


def entries_of(fresh: Fresh) -> list[Value]:
    """Its entries. Names among them remember the list, for a text may name that instead."""
    return [
        entry._replace(group=entry.group or fresh.label) if isinstance(entry, Name) else entry
        for entry in fresh.entries
    ]


def names_in(value: Value) -> list[Name]:
    if isinstance(value, Fresh):
        return [entry for entry in entries_of(value) if isinstance(entry, Name)]
    return [value] if isinstance(value, Name) else []


def text_or_star(value: Value) -> str:
    """A value as part of a string: its text, or `*` if that is not known."""
    return value.text if isinstance(value, Name) and value.form == "key" else "*"


def parts_in(*values: Value) -> tuple[InputPart, ...]:
    """The parts of the input that went into some values."""
    found: list[InputPart] = []
    for value in values:
        match value:
            case InputPart():
                found.append(value)
            case Slice():
                found.append(value.part)
            case Computed():
                found += value.parts
    return tuple(found)


def as_condition(value: Value, site: CodeLine) -> Condition:
    """A value as a boolean. Of one that names nothing, all that is known is what it reads."""
    if isinstance(value, Condition):
        return value
    return Condition(tuple(Test(part, site) for part in parts_in(value)))


def is_one_of(subject: Value, names: Value, site: CodeLine, pattern: str = "{}") -> Condition:
    """The condition that a part of the input is one of some names, or matches a pattern of one."""
    if not (isinstance(subject, InputPart) and names_in(names)):
        return as_condition(Computed(parts_in(subject, names)), site)
    tests = []
    for name in names_in(names):
        text = name.text if name.form == "symbol" else pattern.format(name.text)
        ignores_case = name.ignores_case or subject.ignores_case
        tests.append(Test(subject, site, name._replace(text=text, ignores_case=ignores_case)))
    return Condition(tuple(tests))
