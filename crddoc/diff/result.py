"""What a comparison found, as plain data."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, get_args

from crddoc.config import Accept
from crddoc.phrasing import quote
from crddoc.readers.yaml import Keys
from crddoc.schema.compare import ABSENT
from crddoc.schema.strip import canonical

Verdict = Literal["identical", "descriptions-only", "compatible", "review", "breaking"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)  # mildest first

# docs/diff.md gives the verdict of each.
Kind = Literal[
    "description-edited", "description-added", "description-lost",
    "crd-invalid", "crd-too-large",
    "crd-added", "crd-removed", "copy-added", "copy-removed", "metadata-changed",
    "group-changed", "scope-changed", "names-changed", "conversion-changed",
    "version-added", "version-removed", "version-served", "version-unserved",
    "storage-changed", "deprecation-changed",
    "subresource-added", "subresource-removed", "subresource-changed",
    "column-added", "column-removed", "column-changed", "selectable-fields-changed",
    "field-added", "field-removed", "required-added", "required-removed", "type-changed",
    "enum-added", "enum-removed", "enum-value-added", "enum-value-removed",
    "default-added", "default-removed", "default-changed",
    "bound-tightened", "bound-loosened", "pattern-added", "pattern-removed", "pattern-changed",
    "format-changed", "nullable-changed", "list-type-changed", "map-type-changed",
    "unknown-fields-changed", "alternatives-changed", "documentation-changed",
    "cel-rule-added", "cel-rule-removed", "cel-rule-changed", "cel-message-changed",
    "helm-action-changed", "reordered", "no-effect", "unrecognised",
]  # fmt: skip
KINDS: tuple[Kind, ...] = get_args(Kind)

# The mildest verdict that each value of --fail-on fails on.
FAIL_ON: dict[str, Verdict | None] = {"schema": "compatible", "breaking": "review", "never": None}


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=VERDICTS.index, default="identical")


class GoLine(NamedTuple):
    """The head's comment, marker or declaration behind a place in a CRD."""

    file: str
    line: int
    name: str  # `Type` or `Type.Field`
    module: str = ""  # where the place lies in a dependency's type, which this line only uses


class Change(NamedTuple):
    """One difference between two copies of a CRD, and what it means for their users."""

    kind: Kind
    verdict: Verdict
    message: str
    old: Any = ABSENT
    new: Any = ABSENT
    version: str = ""
    path: str = ""  # `.spec.size` in a schema, `spec.scope` in the CRD around it
    keys: Keys = ()  # from the top of the head's CRD, as far as they exist there
    line: int = 0
    accepted: Accept | None = None
    go: GoLine | None = None
    description: str = ""  # of the field, version or kind that was added
    doubt: str = ""  # ends the message, and may hold of one copy only

    @property
    def is_wording(self) -> bool:
        return self.verdict == "descriptions-only"

    @property
    def is_in_schema(self) -> bool:
        return self.path.startswith(".")

    @property
    def texts(self) -> tuple[str, str]:
        """The old and the new description."""
        return (
            self.old if self.old is not ABSENT else "",
            self.new if self.new is not ABSENT else "",
        )

    @property
    def values(self) -> tuple[str, ...]:
        """The old and the new value, in a form that is equal exactly when they are."""
        if self.is_wording:
            return self.texts
        return tuple("" if value is ABSENT else canonical(value) for value in (self.old, self.new))

    def doubted(self, reason: str) -> "Change":
        """The same change, but no longer compatible if there is a reason to doubt that."""
        if not reason or self.verdict != "compatible":
            return self
        return self._replace(verdict="review", message=f"{self.message}; {reason}", doubt=reason)

    def fails(self, fail_on: str, on_lost: bool = False) -> bool:
        if self.accepted:
            return False
        if on_lost and self.kind == "description-lost":
            return True
        mildest = FAIL_ON[fail_on]
        return mildest is not None and VERDICTS.index(self.verdict) >= VERDICTS.index(mildest)


class CrdDiff(NamedTuple):
    """The copies of one CRD that changed in the same way. Lines are those of `file`."""

    name: str
    base_files: list[str]
    head_files: list[str]
    base_digest: str | None
    head_digest: str | None
    changes: list[Change]
    base_size: int | None = None  # in bytes
    head_size: int | None = None
    patch: str = ""
    kind: str = ""

    @property
    def title(self) -> str:
        return self.kind or self.name

    @property
    def verdict(self) -> Verdict:
        return worst(change.verdict for change in self.changes)

    @property
    def file(self) -> str:
        return (self.head_files or self.base_files)[0]


class Drift(NamedTuple):
    """One way in which the head's CRDs are not what its Go generates."""

    file: str
    line: int
    message: str
    crds: list[str]


class FrozenCopy(NamedTuple):
    """A copy that is kept as it was released. It changed, came or went, and does not count."""

    name: str
    file: str
    reason: str


class DiffResult(NamedTuple):
    """All that one comparison found. `base` and `head` are the labels of its sides."""

    base: str
    head: str
    crds: list[CrdDiff]  # worst first; none for a document that is the same on both sides
    base_has_crds: bool  # changed or not
    head_has_crds: bool
    unused_accepts: list[Accept]
    stale: Sequence[Drift] = ()
    frozen: Sequence[FrozenCopy] = ()
    go_failure: str = ""  # why the Go has told nothing

    @property
    def has_crds(self) -> bool:
        return self.base_has_crds or self.head_has_crds

    @property
    def verdict(self) -> Verdict:
        return worst(crd.verdict for crd in self.crds)

    def changes(self) -> Iterator[Change]:
        return (change for crd in self.crds for change in crd.changes)

    def fails(self, fail_on: str, on_lost: bool = False) -> bool:
        return any(change.fails(fail_on, on_lost) for change in self.changes())


def edit_in_words(subject: str, old: Any, new: Any) -> str:
    """How a sentence says that something was added, removed or changed."""
    if old is ABSENT:
        return f"{subject} {quote(new)} was added"
    if new is ABSENT:
        return f"{subject} {quote(old)} was removed"
    return f"{subject} changed from {quote(old)} to {quote(new)}"


def edited(kind: Kind, verdict: Verdict, subject: str, old: Any, new: Any, so: str = "") -> Change:
    """A change of one value. `so` says what follows from it."""
    return Change(kind, verdict, edit_in_words(subject, old, new) + (so and f", so {so}"), old, new)


def no_effect(subject: str, old: Any, new: Any) -> Change:
    return Change(
        "no-effect", "compatible", f"{edit_in_words(subject, old, new)}, to no effect", old, new
    )


def reordered(subject: str, old: Any, new: Any) -> Change:
    return Change("reordered", "compatible", f"the order of {subject} changed", old, new)


def unrecognised(subject: str, old: Any, new: Any) -> Change:
    message = f"{edit_in_words(subject, old, new)}, and crddoc does not know its effect"
    return Change("unrecognised", "review", message, old, new)
