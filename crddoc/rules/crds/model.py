"""What comparing a CRD with its Go yields. It is plain data, so that workers can return it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any, Literal, NamedTuple

from crddoc.controllergen.options import Options
from crddoc.controllergen.remarks import Rejection
from crddoc.errors import ReadError
from crddoc.readers.crd.model import Crd
from crddoc.readers.yaml import Keys
from crddoc.rules.crds.recipes.model import GeneratorRun, LaterEdit, Recipe, UnreadStep
from crddoc.schema.server.install import Whereabouts
from crddoc.schema.server.refusal import Refusal

# The rule that reports a mismatch.
DriftRule = Literal[
    "field-drift", "marker-drift", "description-drift", "crd-orphaned", "crd-missing"
]

SchemaPlace = tuple[str, str]  # a version, and a path in its schema

FEW_CAUSES = 5  # more, in one copy or after one program, are reported as one
_FEW_MISMATCHES = 100  # one type may be used in many places


class Site(NamedTuple):
    """A place in the repository's own Go, and the declaration it belongs to."""

    file: str
    line: int
    end_line: int
    label: str  # `Type` or `Type.Field`
    # Where the text or marker is really a dependency's, its module; the place then only uses it.
    module: str = ""

    @property
    def label_with_module(self) -> str:
        return f"{self.label} (through {self.module})" if self.module else self.label


class Repair(NamedTuple):
    """One change to a committed CRD. Keys count from its top."""

    keys: Keys
    value: Any  # ABSENT removes what is there
    is_new_item: bool = False  # it goes into a list, before the index that ends `keys`


class Mismatch(NamedTuple):
    """One way in which a committed CRD is not what its Go generates."""

    rule: DriftRule
    site: Site
    version: str
    path: str  # a schema path; empty outside the schemas
    keys: Keys  # from the top of the CRD to the keyword, or to where it should be
    keyword: str  # FIELD for a field or a version on one side only
    expected: Any  # ABSENT on the side that lacks it; True for a field on the side that has it
    actual: Any
    repairs: tuple[Repair, ...] = ()  # none where the right value is not certain
    extra_nodes: int = 0  # the size of a field or version that only the CRD has
    # When nothing in the Go accounts for it, the types that the node has or inlines. If several
    # fields share the mismatch and one of these, it is that type that changed.
    types: tuple[Site, ...] = ()
    comes_from_build: bool = False  # the generator's pin or options changed, and not the Go
    suspect: UnreadStep | None = None  # a step that may have made it, for all that is known
    line: int = 0  # in the CRD, where it was cheap to find

    @property
    def spot(self) -> tuple[str, str, str]:
        """Where it is, in terms that hold for every copy and every revision."""
        return self.version, self.path, self.keyword

    @property
    def node(self) -> SchemaPlace:
        return self.version, self.path

    @property
    def is_at_shared_node(self) -> bool:
        """Whether it is in a keyword of a node that both sides have."""
        return bool(self.path and self.keyword)


def are_few(mismatches: Iterable[Mismatch]) -> bool:
    """Whether they come from no more places in the Go than an ordinary change leaves behind."""
    return len({mismatch.site for mismatch in mismatches}) <= FEW_CAUSES


class Agreement(NamedTuple):
    """How well a CRD fits the repository's own types, leaving out what dependencies give."""

    nodes: int = 0
    matching_descriptions: int = 0
    other_descriptions: int = 0
    extra_fields: int = 0  # that only the CRD has
    extra_nodes: int = 0

    @staticmethod
    def total(parts: Iterable["Agreement"]) -> "Agreement":
        return Agreement(*map(sum, zip(*parts, strict=True)))


class Making(NamedTuple):
    """How a copy is made, as far as that is known."""

    packages: dict[str, str]  # the directory of each version
    options: Options
    run: GeneratorRun | None = None  # the command whose output reaches this file
    recipe: Recipe = Recipe()
    applied: tuple[LaterEdit, ...] = ()  # the edits that the copy bears out
    unread: tuple[tuple[LaterEdit, str], ...] = ()  # those not understood, each with the reason
    is_source: bool = False  # the generator writes this very file
    is_untouched: bool = False  # and nothing changes it afterwards
    other_generator: UnreadStep | None = None  # for a CRD that controller-gen has not signed
    is_by_hand: bool = False  # no generator makes it


class Objection(NamedTuple):
    """A reason for which the API server refuses a copy, now or once it is regenerated."""

    refusal: Refusal
    where: Whereabouts
    is_committed: bool
    is_generated: bool


class CopyResult(NamedTuple):
    """One copy of a CRD, compared."""

    making: Making
    mismatches: list[Mismatch]
    shared_nodes: int  # those that both sides have
    doubted: frozenset[SchemaPlace]  # of those, the ones that are not fully compared
    unchecked: Counter[str]  # nodes by reason; 0 where the reason concerns the whole copy
    inferred: Mapping[str, str]  # by the name of each inference that was used, what it concluded
    rejections: tuple[Rejection, ...] = ()
    absent_sources: frozenset[str] = frozenset()  # the reasons that a download would remove
    objections: tuple[Objection, ...] = ()
    size: int = 0  # in bytes, if it may be near a limit
    # Only for a copy of which nothing says that it is generated here.
    agreement: Agreement = Agreement()
    looks_hand_written: bool = False

    @property
    def is_nearly_in_sync(self) -> bool:
        return len(self.mismatches) <= _FEW_MISMATCHES and are_few(self.mismatches)

    @property
    def excuses(self) -> list[str]:
        """The other reasons why something is unchecked."""
        return [reason for reason in self.unchecked if reason not in self.absent_sources]


class Standing(Enum):
    """Why a copy is not compared."""

    NO_GO = "foreign"
    STUB = "foreign, for a client's stub"
    BY_HAND = "written by hand"
    FROZEN = "frozen"
    CONFIGURED = "not checked"
    INCOMPLETE = "a patch"


class LeftOut(NamedTuple):
    """The result for a copy that is not compared."""

    standing: Standing
    detail: str

    @property
    def reason(self) -> str:
        return f"{self.standing.value}: {self.detail}"


Result = CopyResult | LeftOut | ReadError


def standing_of(result: Result | None) -> Standing | None:
    """Why a copy is left out, or None if it is not."""
    return result.standing if isinstance(result, LeftOut) else None


class LiveCopy(NamedTuple):
    """A CRD that is the project's own, and that should follow its Go."""

    crd: Crd
    result: CopyResult

    @property
    def options(self) -> Options:
        return self.result.making.options

    @property
    def packages(self) -> dict[str, str]:
        return self.result.making.packages

    @property
    def is_source(self) -> bool:
        return self.result.making.is_source

    @property
    def unread_steps(self) -> list[UnreadStep]:
        making = self.result.making
        edits = [UnreadStep(edit.origin, edit.language) for edit, _ in making.unread]
        return [*edits, *making.recipe.doubts] or list(filter(None, [making.other_generator]))


class GoKind(NamedTuple):
    """One version of a kind, as the Go declares it."""

    group: str
    name: str
    directory: str
    site: Site
    is_marked: bool  # a marker says that it is served
    is_a_part: bool  # it has no such marker and no list, and another type holds it
