"""The sentences that every format of a diff shares."""

from collections import Counter
from collections.abc import Iterable, Iterator

from crddoc.diff.entries import Entry, entries
from crddoc.diff.result import Change, CrdDiff, DiffResult, Drift, GoLine
from crddoc.phrasing import LONGEST_QUOTE
from crddoc.render.style import plural

_MILD_MEANINGS = {
    "identical": "no CRD differs, descriptions included.",
    "descriptions-only": "with every description stripped, base and head are identical.",
}


def wording_counts(crds: Iterable[CrdDiff]) -> dict[str, int]:
    """How many places were edited, added and lost. Copies of a CRD count once."""
    places = {(crd.name, c.kind, c.version, c.path) for crd in crds for c in crd.changes}
    counts = Counter[str](kind for _, kind, _, _ in places)
    return {word: counts[f"description-{word}"] for word in ("edited", "added", "lost")}


def where(change: Change) -> str:
    """A path outside the schema already names its version."""
    return f"{change.version} {change.path}" if change.is_in_schema else change.path


def go_line(go: GoLine) -> str:
    return f"{go.file}:{go.line} {go.name}" + (go.module and f", through {go.module}")


def sentence(entry: Entry) -> str:
    change = entry.change
    text = change.message + (entry.module and f" (in a type from {entry.module})")
    if not change.accepted:
        return text
    return f"{text} (accepted{change.accepted.reason and ': '}{change.accepted.reason})"


def long_texts(change: Change) -> tuple[str, str] | None:
    """The old and new text of a change whose sentence had to cut them short."""
    old, new = change.old, change.new
    if isinstance(old, str) and isinstance(new, str) and max(len(old), len(new)) > LONGEST_QUOTE:
        return (old, new) if old != new else None
    return None


def headline(result: DiffResult) -> str:
    """What follows the verdict, with whatever limits its meaning."""
    sentences = [_meaning(result)]
    if result.frozen:
        files = plural(len({copy.file for copy in result.frozen}), "file")
        sentences.append(f"That leaves out the frozen copies in {files}.")
    if result.stale:
        sentences.append("But the head's CRDs are stale: regenerate, and compare again.")
    elif result.go_failure:
        sentences.append("But the head's CRDs may be stale.")
    return " ".join(sentences)


def _meaning(result: DiffResult) -> str:
    if not result.has_crds:
        return "there is no CRD on either side."
    if result.verdict in _MILD_MEANINGS:
        return _MILD_MEANINGS[result.verdict]
    text = counted(result.crds)
    if not result.base_has_crds:
        text += " The base has no CRD."
    if all(crd.base_digest == crd.head_digest for crd in result.crds):
        text += " Even so, the stripped schemas are identical."
    return text


def counted(crds: list[CrdDiff]) -> str:
    changes = [entry.change for entry in entries(crds)]
    counts = Counter(change.verdict for change in changes)  # worst first, as the entries are
    parts = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items())
    if accepted := sum(bool(change.accepted) for change in changes):
        parts += f"; {accepted:,} of them accepted"
    changed = plural(len({crd.name for crd in crds if crd.verdict not in _MILD_MEANINGS}), "CRD")
    return f"{plural(len(changes), 'change')} beyond descriptions in {changed} ({parts})."


def wording_line(result: DiffResult) -> str:
    counts = wording_counts(result.crds)
    if not any(counts.values()):
        return ""
    return "Descriptions: " + ", ".join(f"{n:,} {word}" for word, n in counts.items()) + "."


def sizes(crd: CrdDiff) -> str:
    known = dict.fromkeys(filter(None, (crd.base_size, crd.head_size)))
    return " to ".join(f"{size:,}" for size in known) + " bytes"


def loss_warning(result: DiffResult) -> str:
    if not (lost := wording_counts(result.crds)["lost"]):
        return ""
    return f"{plural(lost, 'description')} LOST: kubectl explain will show nothing there."


def stale_line(drift: Drift) -> str:
    return f"{drift.file}:{drift.line}: {drift.message}"


def remarks(result: DiffResult) -> Iterator[str]:
    """What has no part in the verdict."""
    if result.go_failure:
        yield f"The Go could not be read: {result.go_failure}"
    for accept in result.unused_accepts:
        place = " ".join(filter(None, (accept.crd, accept.version, accept.path)))
        yield f"The accepted change {accept.kind} at {place} matches nothing here."
    for file, reason in {copy.file: copy.reason for copy in result.frozen}.items():
        yield f"{file} is frozen: {reason}."
