"""What a change can reach, so that `--since` need not check the rest.

The registry says which sorts of `Input` each rule reads, and a rule that reads none of the changed
sorts is not even imported. A rule that does run asks for the `Reach`, and passes over the kinds,
charts and files that are not in it. A rule that does not ask is slower, and never wrong.

`tracing` works the reach out. Whatever it does not understand reaches everything.
"""

from enum import Flag, auto
from typing import NamedTuple

from crddoc.files.tree import is_within


class Input(Flag):
    """The sorts of thing that a change can touch."""

    API = auto()  # a Go type that kinds may be made of
    STRUCTURE = auto()  # more of such a type than the prose of its comments
    REMOVAL = auto()  # such a type, or a field, that is gone although any comment may name it
    GO = auto()  # any Go but tests
    CODE = auto()  # more of that than its comments
    CRD = auto()
    MANIFEST = auto()  # any other Kubernetes object, in a file or on a page
    CHART = auto()  # any file of a chart
    PAGE = auto()
    VERSIONS = auto()  # whatever may name a version of other software


NO_INPUT = Input(0)
ANY_INPUT = ~NO_INPUT


class Reach(NamedTuple):
    """It may hold too much, and never too little. Both sides of `--since` share one."""

    inputs: Input = NO_INPUT
    edited: frozenset[str] = frozenset()  # the changed files
    # By file and name: the Go types that changed, and those on which that may bear.
    types: frozenset[tuple[str, str]] = frozenset()
    related: frozenset[str] = frozenset()  # the files of those types
    packages: frozenset[str] = frozenset()  # the directories of changed types, and of their holders
    kinds: frozenset[tuple[str, str]] = frozenset()  # a group or "", and a name in lower case
    needles: frozenset[bytes] = frozenset()  # those that a changed Go file has or had
    is_everything: bool = False

    def has_input(self, sorts: Input) -> bool:
        return bool(self.inputs & sorts)

    @property
    def files(self) -> frozenset[str]:
        return self.edited | self.related

    def has_edit(self, path: str) -> bool:
        return self.is_everything or path in self.edited

    def has_file(self, path: str) -> bool:
        return self.has_edit(path) or path in self.related

    def has_type(self, path: str, name: str) -> bool:
        return self.is_everything or (path, name) in self.types

    def has_directory(self, directory: str) -> bool:
        """Whether a file or a package within reach lies in a directory."""
        paths = self.files | self.packages
        return self.is_everything or any(is_within(path, directory) for path in paths)

    def has_package(self, directory: str) -> bool:
        return self.is_everything or directory in self.packages

    def has_kind(self, group: str, name: str) -> bool:
        """Whether a copy of the kind's CRD changed, or a Go type that the kind is made of."""
        spellings = (group, name.lower()), ("", name.lower())
        return self.is_everything or not self.kinds.isdisjoint(spellings)

    def widened_by(self, sorts: Input) -> "Reach":
        """For work on which these sorts of input bear as a whole."""
        return EVERYTHING if self.has_input(sorts) else self

    def joined(self, other: "Reach") -> "Reach":
        return Reach(
            self.inputs | other.inputs,
            self.edited | other.edited,
            self.types | other.types,
            self.related | other.related,
            self.packages | other.packages,
            self.kinds | other.kinds,
            self.needles | other.needles,
            self.is_everything or other.is_everything,
        )


EVERYTHING = Reach(ANY_INPUT, is_everything=True)
