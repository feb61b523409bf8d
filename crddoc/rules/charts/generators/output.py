"""What a generator would write from values.yaml."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from crddoc.errors import ReadError
from crddoc.readers.yaml import Keys
from crddoc.regexes import lazy_regex
from crddoc.schema.walk import Schema

TITLE = "Chart Values"  # both generators give their schema this title

_MOST_DIGITS = 9  # of an index; Python refuses to read a very long number
_STEP = lazy_regex(r'"([^"]*+)"|\[(\d++)\]|([^.\[\]]++)')


class Parameter(NamedTuple):
    """One row of the README's table."""

    name: str
    line: int
    # The accepted texts of each cell, the likeliest first. With none, it is not compared.
    description: Sequence[str]
    default: Sequence[str]
    type: Sequence[str] = ()
    optional: bool = False  # whether it has a row depends on the generator's release
    section: str = ""
    default_is_prose: bool = False  # its author wrote it, so it gets no backticks

    @property
    def is_described(self) -> bool:
        return bool(self.description[0])

    def accepted(self, cell: str) -> Sequence[str]:
        texts: Sequence[str] = getattr(self, cell)
        return texts


class NodeSource(NamedTuple):
    """The comment behind one node of a generated schema."""

    line: int
    defaults: Sequence[Any] = ()  # others that the generator may pick
    opaque: bool = False  # only its description is compared
    optional: bool = False  # whether it is written depends on the generator's release
    uncompared: Mapping[str, Any] = {}  # what `fix` also writes when it makes the node


class GeneratedSchema(NamedTuple):
    root: Schema
    origins: dict[Keys, NodeSource]
    keyword_order: Sequence[str]
    # Properties that the generator may or may not write, so that they are never left over.
    tolerated: frozenset[Keys] = frozenset()


class ParamGenerator(Protocol):
    """One of the two that read `@param`. Its methods may be called only if it has no errors."""

    name: str
    columns: tuple[str, ...]
    errors: list[ReadError]
    ignored: list[ReadError]  # annotations that are malformed, but do not stop it

    def rows(self) -> list[Parameter]: ...

    def schema(self) -> GeneratedSchema: ...

    def undeclared(self) -> Iterable[Keys]:
        """The values that have no annotation, which the generator refuses."""

    def valueless(self) -> Iterable[tuple[str, int]]:
        """The name and line of each annotation that names no value, which it refuses too."""


def names_above(name: str) -> list[str]:
    """The parameters that hold one: `a` and `a.b` for `a.b[0]`."""
    return [name[: mark.start()] for mark in re.finditer(r"[.\[]", name)]


def keys_of(name: str) -> Keys:
    """Where a parameter such as `a."b.c"[0]` stands in values.yaml."""
    steps = _STEP.findall(name)
    return tuple(
        int(index[:_MOST_DIGITS]) if index else quoted or plain for quoted, index, plain in steps
    )


def compact_json(value: Any, sort_keys: bool = True) -> str:
    """JSON as Go and JavaScript write it, where 1.0 is 1."""
    whole = _whole_numbers(value)
    return json.dumps(whole, separators=(",", ":"), sort_keys=sort_keys, ensure_ascii=False)


def _whole_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _whole_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_whole_numbers(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def plain_text(value: Any) -> str:
    return value if isinstance(value, str) else compact_json(value)
