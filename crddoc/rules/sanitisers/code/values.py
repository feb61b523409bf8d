"""What is known of a Go value without running the code. None stands for anything unknown."""

from collections import ChainMap
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from tree_sitter import Node

from crddoc.rules.sanitisers.code.chance import Chance
from crddoc.rules.sanitisers.steps import ELEMENT, Edit, Name, last_field


class Root:
    """An object that was not built here: a parameter, the result of a call, or a clone of one."""

    def __init__(self, label: str, source: Literal["parameter", "receiver", "call"]) -> None:
        self.label = label
        self.source = source
        self.origin = self
        self.is_template = False  # a clone that was edited only to fill some other field

    def clone(self) -> "Root":
        clone = Root(self.label, self.source)
        clone.origin = self.origin
        return clone


class Ref(NamedTuple):
    """A part of such an object."""

    root: Root
    path: tuple[str, ...] = ()
    depth: int = 0  # of the call in which its last field was named
    type: str = ""
    is_key: bool = False  # the key or index of an element, not the element
    any_case: bool = False
    chosen: Chance | None = None  # which elements it may be, once their loop has ended

    def child(self, name: str, depth: int) -> "Ref":
        if name == ELEMENT:
            return Ref(self.root, (*self.path, name), self.depth)
        return Ref(self.root, (*self.path, name), depth, chosen=self.chosen)

    @property
    def parent(self) -> "Ref":
        return Ref(self.root, self.path[:-1], self.depth)

    @property
    def field(self) -> str:
        return last_field(self.path)

    def is_under(self, other: "Ref") -> bool:
        same_object = self.root.origin is other.root.origin
        return same_object and self.path[: len(other.path)] == other.path

    def is_at(self, other: "Ref") -> bool:
        return self.is_under(other) and len(self.path) == len(other.path)


class Text(NamedTuple):
    """A string or number, as far as it is known."""

    name: Name
    depth: int  # of the call in which it was written

    @property
    def pattern(self) -> str:
        return "*" if self.name.form == "symbol" else self.name.text

    def reading(self, pattern: str) -> "Text":
        """A text made from this one."""
        if self.name.form == "symbol" and not any(map(str.isalnum, pattern)):
            return self
        return self._replace(name=self.name._replace(text=pattern, form="key"))


class Made:
    """A struct, slice or map that the code builds."""

    def __init__(self, type_name: str = "", source: Ref | None = None) -> None:
        self.type = type_name
        self.source = source  # the collection that it is a copy of
        self.fields: dict[str, Value] = {}
        self.keys: dict[str, Text] = {}  # of those fields that are map entries
        self.elements: list[Value] = []
        self.is_open = False  # it also holds things that are not known
        # Edits that count once it is stored in the input, or returned.
        self.pending: list[tuple[Root | None, Edit]] = []

    @property
    def is_empty(self) -> bool:
        return not (self.source or self.fields or self.elements or self.is_open)

    def copy(self) -> "Made":
        made = Made(self.type, self.source)
        made.fields, made.keys, made.is_open = {**self.fields}, {**self.keys}, self.is_open
        made.elements, made.pending = [*self.elements], [*self.pending]
        return made


class Closure(NamedTuple):
    node: Node
    file: str
    scope: "Scope"
    name: str = ""
    receiver: "Value" = None


class Length(NamedTuple):
    of: "Value"


class AnyOf(NamedTuple):
    """An entry of a table, by a key that is not known."""

    choices: "list[Value]"


class Several(NamedTuple):
    """The results of a call."""

    values: "list[Value]"


Value: TypeAlias = Ref | Text | Made | Closure | Chance | Length | AnyOf | Several | None
Scope: TypeAlias = ChainMap[str, Value]


def literal(text: str, depth: int = 0) -> Text:
    return Text(Name(text, "key"), depth)


def first(value: Value) -> Value:
    return value.values[0] if isinstance(value, Several) and value.values else value


def as_ref(value: Value) -> Ref | None:
    """The part of the input that a value is, or is a copy of."""
    return value.source if isinstance(value, Made) else value if isinstance(value, Ref) else None


def is_zero(value: Value) -> bool:
    if isinstance(value, Text):
        return value.name.text in ("", "0")
    if isinstance(value, Chance):
        return value.is_never
    return isinstance(value, Made) and value.is_empty


def members(value: Value) -> list[Text]:
    """The known strings of a list, or the keys of a set."""
    if not isinstance(value, Made):
        return []
    return [item for item in (*value.keys.values(), *value.elements) if isinstance(item, Text)]


def known_list(value: Value) -> list[Value]:
    """The elements of a list of strings that is known in full."""
    is_closed = isinstance(value, Made) and not value.is_open and not value.source
    elements = value.elements if isinstance(value, Made) and is_closed else []
    return elements if all(isinstance(item, Text) for item in elements) else []


def number(value: Value) -> int | None:
    if isinstance(value, Length):
        return len(known_list(value.of)) or None
    text = value.name.text if isinstance(value, Text) else ""
    return int(text) if text.isdecimal() and len(text) < 10 else None


def within(value: Value) -> Iterator[Value]:
    """A value and everything that it is built from."""
    pending, seen = [value], set()
    while pending:
        value = pending.pop()
        if id(value) not in seen:
            seen.add(id(value))
            yield value
            if isinstance(value, Made):
                pending += reversed([*value.fields.values(), *value.elements])
