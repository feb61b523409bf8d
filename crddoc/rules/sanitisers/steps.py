"""What the code of a sanitiser does, as plain data."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

# `filter` drops elements by some condition; `keep` drops all but the named ones.
Action = Literal["drop", "set", "add", "filter", "keep"]

Site = tuple[str, int]  # a file and a line

ELEMENT = "[]"  # in a path, any element of a slice or map

# Maps whose keys are data, which no Go field stands for.
KEYED = frozenset({"annotations", "labels", "matchlabels", "data", "stringdata", "binarydata"})


class Name(NamedTuple):
    """A thing that a step acts on."""

    text: str
    # A key is any string, where `*` is a part that varies. A symbol is a constant whose value
    # is out of reach. A trait is a field by which elements are picked out.
    form: Literal["field", "key", "symbol", "trait"]
    constant: str = ""  # the identifier that holds a key
    group: str = ""  # the identifier of the list that it came from
    any_case: bool = False


class Edit(NamedTuple):
    """One item of a step. The edits on one line of code are one step."""

    action: Action
    name: Name
    path: tuple[str, ...]  # from the input down to what holds the named thing
    site: Site
    kind: str = ""  # the type of object that it is limited to
    helpers: tuple[str, ...] = ()  # the functions on the way to it
    # Construction and tidying: a text may speak of it, and need not.
    is_incidental: bool = False
    # It is to the input as a whole, so its name is only that of a variable.
    is_nameless: bool = False

    @property
    def holder(self) -> str:
        return last_field(self.path)

    @property
    def key(self) -> tuple[str, ...]:
        """What makes it the same edit in another revision."""
        return self.holder.lower(), self.name.text, self.kind


class Rebuild(NamedTuple):
    """A fresh value that copies some of the input, and so drops what it never names."""

    copied: frozenset[str]
    holder: str  # in lower case; "object" for a whole Kubernetes object


class Trace(NamedTuple):
    edits: list[Edit]
    rebuilds: list[Rebuild]
    unseen: list[str]  # functions that may edit the input, and whose code is elsewhere
    is_whole: bool  # it clones an object, or calls nothing: if no step shows, there is none
    fields: frozenset[str] = frozenset()  # of the input's type, if the package declares that

    @property
    def required(self) -> list[Edit]:
        return [edit for edit in self.edits if not edit.is_incidental]


def last_field(path: tuple[str, ...]) -> str:
    return next((part for part in reversed(path) if part != ELEMENT), "")


def by_step(edits: Iterable[Edit]) -> list[list[Edit]]:
    steps: dict[Site, list[Edit]] = {}
    for edit in edits:
        steps.setdefault(edit.site, []).append(edit)
    return [steps[site] for site in sorted(steps)]
