"""What comparing a CRD with its Go types yields. It is plain data, so workers can return it."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from crddoc.controllergen.options import Options
from crddoc.errors import ReadError
from crddoc.findings import Outcome
from crddoc.readers.crd.model import Crd
from crddoc.readers.yaml import Keys

Aspect = Literal["description", "field", "marker"]

# Patterns that a build step leaves. excuses.py decides whether the evidence bears them out.
STRIPPED = "many descriptions are gone, a dependency's among them, which nobody here can have added"
MAYBE_STRIPPED = "many of the repository's own are gone, or else they were all just written"
FEW_STRIPPED = "the fields of one small struct lack theirs, as when it has just been documented"
UNSERVED = "a version with no Go is in the CRD, and is not served"
PRUNED = "an object has no properties, and keeps unknown fields instead"
UNMARKED = "the CRD has settings, and the kind has no marker for any"


class Site(NamedTuple):
    """A place in the repository's own Go, and the declaration it belongs to."""

    file: str
    line: int
    end_line: int
    label: str  # `Type` or `Type.Field`
    # Where the text or marker is really a dependency's, its module; the place then only uses it.
    module: str = ""


class Mismatch(NamedTuple):
    aspect: Aspect
    site: Site
    version: str
    path: str  # a schema path, or for the CRD's own settings their name
    keys: Keys  # from the top of the CRD to the keyword, or to where it should be
    keyword: str
    expected: Any  # ABSENT on the side that lacks it; True for a field on the side that has it
    actual: Any
    nodes: int = 1
    # When nothing in the Go accounts for it, the types that the node has or inlines. If several
    # fields share the mismatch and one of these, it is that type that changed.
    types: tuple[Site, ...] = ()
    excuse: str = ""  # one of the patterns above
    line: int = 0  # in the CRD, where it was cheap to find


class Agreement(NamedTuple):
    """How well a CRD fits the repository's own types, leaving out what dependencies give."""

    matching_descriptions: int = 0
    descriptions: int = 0
    extra_fields: int = 0
    extra_nodes: int = 0
    nodes: int = 0

    @staticmethod
    def total(parts: Iterable["Agreement"]) -> "Agreement":
        return Agreement(*map(sum, zip(*parts, strict=True)))

    @property
    def is_stub(self) -> bool:
        """Rewording or deleting every comment is drift, so the fields must be far apart too."""
        unrelated_text = self.matching_descriptions * 10 <= self.descriptions
        return unrelated_text and self.extra_fields >= 3 and self.extra_nodes * 3 >= self.nodes


class CopyResult(NamedTuple):
    """One copy of a CRD, compared."""

    packages: dict[str, str]  # the directory of each version that is bound
    options: Options
    mismatches: list[Mismatch]
    compared: int
    unchecked: Counter[str]  # nodes by reason
    agreement: Agreement
    is_hand_ordered: bool = False  # its keys are not in the generator's order
    is_estimate: bool = False  # it was never parsed, for the Go is plainly a stub of it


class LeftOut(NamedTuple):
    reason: str
    is_ambiguous: bool = False


Result = CopyResult | LeftOut | ReadError


class LiveCopy(NamedTuple):
    crd: Crd
    result: CopyResult

    @property
    def options(self) -> Options:
        return self.result.options

    @property
    def packages(self) -> dict[str, str]:
        return self.result.packages


class Compared(NamedTuple):
    copies: list[LiveCopy]  # the live ones
    coverage: list[Outcome]  # tallies, skips, unchecked nodes and failures
    kinds_without_crd: list[Site]
