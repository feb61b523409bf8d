"""What the CRDs that `crddoc fix` wrote have lost, and what the change means to their users."""

from collections.abc import Iterator

from crddoc.diff.result import VERDICTS, Change, CrdDiff, worst
from crddoc.phrasing import quote
from crddoc.render import diff_summary as summary
from crddoc.render.style import plural
from crddoc.schema.compare import ABSENT

_LINES_SHOWN = 40
# After these, Go code that controller-gen writes is likely to be stale too.
_NEEDS_MORE_GENERATED = (
    "field-added",
    "field-removed",
    "type-changed",
    "version-added",
    "version-removed",
    "crd-added",
    "crd-removed",
)
_MILD_MEANINGS = {
    "identical": "no schema or description changed.",
    "descriptions-only": "nothing else in the CRDs changed.",
}
_REMINDER = (
    "Deepcopy code and RBAC still come from controller-gen: "
    "if you changed the types, run it too (usually `make generate`)."
)


def verdict_lines(diffs: list[CrdDiff]) -> Iterator[str]:
    changes = [(diff.name, change) for diff in diffs for change in diff.changes]
    lines = list(dict.fromkeys(filter(None, (_line(name, change) for name, change in changes))))
    yield from lines[:_LINES_SHOWN]
    if hidden := len(lines[_LINES_SHOWN:]):
        yield f"and {plural(hidden, 'more change')}: `crddoc diff HEAD` lists them"
    if any(change.kind in _NEEDS_MORE_GENERATED for _, change in changes):
        yield _REMINDER
    verdict = worst(diff.verdict for diff in diffs)
    yield f"{verdict}: {_MILD_MEANINGS.get(verdict) or summary.counted(diffs)}"


def _line(name: str, change: Change) -> str:
    """For what is dropped, since a person may have added it, and for what may hurt users."""
    place = f"{name} {summary.where(change)}".rstrip()
    labels = ["dropped"] if _drops(change) else []
    if VERDICTS.index(change.verdict) > VERDICTS.index("compatible"):
        labels.append(change.verdict)
    if not labels:
        return ""
    return f"{', '.join(labels)}: {place}: {_lost_text(change) or change.message}"


def _drops(change: Change) -> bool:
    if change.is_wording:
        return bool(_lost_text(change))
    return change.kind.endswith("-removed") or (change.new is ABSENT and change.old is not ABSENT)


def _lost_text(change: Change) -> str:
    if change.kind == "description-lost":
        return f"the description {quote(change.old)}"
    if change.kind != "description-edited" or str(change.new) not in str(change.old):
        return ""
    before, _, after = str(change.old).partition(str(change.new))
    lost = [quote(part.strip()) for part in (before, after) if part.strip()]
    return f"from the description, {' and '.join(lost)}" if lost else ""
