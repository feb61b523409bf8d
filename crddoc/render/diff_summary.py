"""The sentences and groupings that every format of a diff shares."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from crddoc.config import Accept
from crddoc.diff.result import VERDICTS, Change, CrdDiff, Result
from crddoc.phrasing import LONGEST_QUOTE
from crddoc.render.style import plural
from crddoc.schema.compare import ABSENT

_WORDING_ORDER = ("description-lost", "description-edited", "description-added")


class TextChange(NamedTuple):
    """One change of text, and everywhere that it was made."""

    kind: str
    old: str
    new: str
    places: list[tuple[CrdDiff, Change]]


def wordings(crds: Iterable[CrdDiff]) -> list[TextChange]:
    """Lost descriptions first. A place in several copies of a CRD is given once."""
    found: dict[tuple[str, str, str], TextChange] = {}
    seen = set()
    for crd in crds:
        for change in crd.changes:
            if change.is_wording:
                old, new = ("" if text is ABSENT else text for text in (change.old, change.new))
                key = change.kind, old, new
                if (place := (key, crd.name, change.version, change.path)) not in seen:
                    seen.add(place)
                    found.setdefault(key, TextChange(*key, [])).places.append((crd, change))
    return sorted(found.values(), key=lambda wording: _WORDING_ORDER.index(wording.kind))


def wording_counts(crds: Iterable[CrdDiff]) -> dict[str, int]:
    """How many places were edited, added and lost. Copies of a CRD count once."""
    places = {(crd.name, c.kind, c.version, c.path) for crd in crds for c in crd.changes}
    counts = Counter[str](kind for _, kind, _, _ in places)
    return {word: counts[f"description-{word}"] for word in ("edited", "added", "lost")}


def _across_versions(crd: CrdDiff) -> list[Change]:
    """The changes beyond wording. One made alike in several versions names them all."""
    found: dict[tuple[object, ...], Change] = {}
    for change in crd.changes:
        if not change.is_wording:
            key = change.path, *_substance(change)
            first = found.get(key)
            if first and change.version not in first.version.split(", "):
                found[key] = first._replace(version=f"{first.version}, {change.version}")
            else:
                found.setdefault(key, change)
    return list(found.values())


def by_cause(crd: CrdDiff) -> list[list[Change]]:
    """The changes beyond wording, together where one field of a shared type made them all."""
    found: dict[tuple[object, ...], list[Change]] = {}
    for change in _across_versions(crd):
        field = change.path.rpartition(".")[2] if change.path.startswith(".") else change.path
        found.setdefault((field, *_substance(change)), []).append(change)
    return list(found.values())


def _substance(change: Change) -> tuple[object, ...]:
    return change.message, change.accepted, repr(change.old), repr(change.new)


def where(change: Change) -> str:
    """A path outside the schema already names its version."""
    return f"{change.version} {change.path}" if change.path.startswith(".") else change.path


def sentence(change: Change) -> str:
    if not change.accepted:
        return change.message
    return f"{change.message} (accepted{change.accepted.reason and ': '}{change.accepted.reason})"


def long_texts(change: Change) -> tuple[str, str] | None:
    """The old and new text of a change whose sentence had to cut them short."""
    old, new = change.old, change.new
    if isinstance(old, str) and isinstance(new, str) and max(len(old), len(new)) > LONGEST_QUOTE:
        return (old, new) if old != new else None
    return None


def headline(result: Result) -> str:
    """What follows the verdict."""
    if not result.has_crds:
        return "there is no CRD on either side."
    if result.verdict == "identical":
        return "no CRD differs, descriptions included."
    if result.verdict == "descriptions-only":
        return "with every description stripped, base and head are identical."
    changed = [crd for crd in result.crds if crd.verdict not in VERDICTS[:2]]
    changes = {(c.name, where(x), x.message): x for c in changed for x in _across_versions(c)}
    counts = Counter(change.verdict for change in changes.values())
    parts = [f"{counts[verdict]:,} {verdict}" for verdict in reversed(VERDICTS) if counts[verdict]]
    if accepted := sum(bool(change.accepted) for change in changes.values()):
        parts[-1] += f"; {accepted:,} of them accepted"
    crds = plural(len({crd.name for crd in changed}), "CRD")
    text = f"{plural(len(changes), 'change')} beyond descriptions in {crds} ({', '.join(parts)})."
    if not result.base_has_crds:
        text += " The base has no CRD."
    if all(crd.base_digest == crd.head_digest for crd in changed):
        text += " Even so, the stripped schemas are identical."
    return text


def wording_line(result: Result) -> str:
    counts = wording_counts(result.crds)
    if not any(counts.values()):
        return ""
    return "Descriptions: " + ", ".join(f"{n:,} {word}" for word, n in counts.items()) + "."


def sizes(crd: CrdDiff) -> str:
    base, head = (
        "none" if size is None else f"{size:,}" for size in (crd.base_size, crd.head_size)
    )
    return f"{base} to {head} bytes"


def loss_warning(result: Result) -> str:
    if not (lost := wording_counts(result.crds)["lost"]):
        return ""
    return f"{plural(lost, 'description')} LOST: kubectl explain will show nothing there."


def unused_line(accept: Accept) -> str:
    place = " ".join(filter(None, (accept.crd, accept.version, accept.path)))
    return f"The accepted change {accept.kind} at {place} matches nothing here."
