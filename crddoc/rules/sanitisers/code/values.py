"""What is known of a Go expression in a sanitiser."""

from collections import ChainMap
from dataclasses import dataclass, field
from typing import NamedTuple

from crddoc.rules.sanitisers.code.source import Code
from crddoc.rules.sanitisers.steps import ELEMENT, CodeLine, FieldPath, Name, as_written

NAMING_FIELDS = ("Name", "Key", "Type", "MountPath")  # by which an element is known


class Part(NamedTuple):
    """The input, or some part of it."""

    path: FieldPath = ()
    names: tuple[Name, ...] = ()  # its last field or key; several, if it may be any of a list
    kind: str = ""  # the type that a switch or an assertion narrowed the input to
    copied_at: CodeLine | None = None  # tells one copy of the input from another
    is_key: bool = False  # the key or index of an element, in place of its value
    is_altered: bool = False  # trimmed, split or the like: it can still be tested for a name

    def at(self, *names: Name) -> "Part":
        """One of its fields or keys or, with no name, any of its elements."""
        path = (*self.path, names[0].text if names else ELEMENT)
        return Part(path, names or self.names, self.kind, self.copied_at)

    @property
    def is_element(self) -> bool:
        return self.path[-1:] == (ELEMENT,)

    @property
    def collection(self) -> FieldPath | None:
        """The path of the innermost slice or map that it lies in."""
        ends = [index for index, step in enumerate(self.path) if step == ELEMENT]
        return self.path[: ends[-1]] if ends else None

    def is_within(self, other: "Part") -> bool:
        return self.path[: len(other.path)] == other.path


class Test(NamedTuple):
    """Asks whether a part of the input has some name or, with no name, anything else of it."""

    subject: Part
    name: Name = Name("")
    site: CodeLine | None = None
    asks_if_empty: bool = False

    @property
    def rank(self) -> tuple[bool, bool, bool]:
        """How well it says which element is meant. A test of another field counts only if alone."""
        is_of_name = not set(NAMING_FIELDS).isdisjoint(self.subject.path[-1:])
        return bool(self.name.text), self.subject.is_key, is_of_name


class Condition(dict[Test, bool]):
    """The tests behind a boolean, and how each comes out when it is true.

    How `&&` and `||` join them does not change which names are steps.
    """

    @staticmethod
    def of(*conditions: dict[Test, bool]) -> "Condition":
        """Where they differ on a test, the last one counts."""
        return Condition(ChainMap(*reversed(conditions)))

    @property
    def negated(self) -> "Condition":
        return Condition({test: not holds for test, holds in self.items()})

    def about(self, path: FieldPath) -> "Condition":
        """The tests of a collection's elements. Those of collections within them name none."""
        found = Condition()
        for test, holds in self.items():
            if test.subject.is_within(Part(path).at()):
                found[test if test.subject.collection == path else Test(test.subject)] = holds
        return found

    @property
    def naming(self) -> list[Test]:
        best = max([(True, False, False), *(test.rank for test in self)])
        return [test for test in self if test.rank == best]

    @property
    def picking(self) -> list[Test]:
        """The tests for a name that hold."""
        return list(filter(self.get, self.naming))

    def says_is_empty(self, part: Part) -> bool:
        """Whether a part, or all that is tested of it, is empty."""
        holding = filter(self.get, self)
        return any(test.asks_if_empty and test.subject.is_within(part) for test in holding)


@dataclass(eq=False)
class Value:
    """Each field holds one thing that may be known. `Value()` is anything at all."""

    part: Part | None = None  # what it is of the input, or takes its elements from
    name: Name | None = None  # a string
    truth: bool | None = None  # a constant boolean
    tests: Condition = field(default_factory=Condition)  # what it is computed from
    function: Code | None = None
    is_fresh: bool = False  # a zero value, or a slice, map or struct that the code makes itself
    entries: "list[Value]" = field(default_factory=list)  # its elements, or the keys of a map
    values: "list[Value]" = field(default_factory=list)  # of a map
    fields: "dict[str, Value]" = field(default_factory=dict)
    # One for each line that puts an element of the input in it, or something in place of one.
    kept_when: list[Condition] = field(default_factory=list)
    replaced_when: list[Condition] = field(default_factory=list)

    @property
    def names(self) -> list[Name]:
        """The string that it is, or those that it lists."""
        return [one.name for one in (self, *self.entries) if one.name]

    @property
    def is_zero(self) -> bool:
        return self.is_fresh and not any([self.entries, self.fields, self.part])

    @property
    def condition(self) -> Condition:
        """The value as a boolean."""
        return Condition({Test(self.part): True}) if self.part else self.tests

    @property
    def sources(self) -> list[Part]:
        """The parts of the input that went into it, or into its fields."""
        return [test.subject for test in computed(self, *self.fields.values()).tests]

    def holds(self, part: Part) -> bool:
        """Whether it is that part of the input, or some of the elements of it."""
        own = self.part
        return bool(own and not own.is_altered and as_written(own.path) == as_written(part.path))

    def declared_as(self, identifier: str) -> "Value":
        """Its names remember the identifier, for a text may use that. A boolean may yet change."""
        if self.name:
            return Value(name=self.name._replace(constant=self.name.constant or identifier))
        for index, entry in enumerate(self.entries):
            if entry.name and not entry.name.group:
                self.entries[index] = Value(name=entry.name._replace(group=identifier))
        return self if self.truth is None else Value()

    def passed_at(self, site: CodeLine) -> "Value":
        """A step is reported where its name is written, which may be the call of a helper."""
        names = self.part.names if self.part else self.names
        marked = tuple(name._replace(passed_at=name.passed_at or site) for name in names)
        if self.part and not self.is_fresh:
            return Value(self.part._replace(names=marked))
        return Value(name=marked[0]) if self.name else self


def fresh(*entries: Value) -> Value:
    return Value(is_fresh=True, entries=list(entries))


def computed(*operands: Value) -> Value:
    """Something of which we only know what went into it."""
    return Value(tests=Condition.of(*(operand.condition for operand in operands)))
