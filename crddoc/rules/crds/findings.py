"""Groups mismatches into one finding per cause."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from crddoc.edits import DataEdit, Excerpt, RemoveValue, SetValue
from crddoc.findings import Finding, Outcome, Place
from crddoc.readers.crd.model import Crd
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.frozen import is_in_bases
from crddoc.rules.crds.model import Aspect, Mismatch, Site
from crddoc.schema.compare import ABSENT

REGENERATE = "Regenerate the CRDs with controller-gen (usually `make manifests`)"


class Cause(NamedTuple):
    """One thing in the Go, and everywhere that the CRDs disagree with it."""

    site: Site
    mismatches: list[tuple[Crd, Mismatch]]
    current_copy: str = ""  # where the generator's own file is right, and only copies of it lag

    @property
    def first(self) -> Mismatch:
        return self.mismatches[0][1]

    def finding(self, message: str, advice: str, texts: tuple[str, str] | None = None) -> Finding:
        site = self.site
        if self.current_copy:
            advice = advice.replace(REGENERATE, f"Copy the CRD again from {self.current_copy}")
        values = sorted({f"{m.keyword} {m.expected!r} {m.actual!r}" for _, m in self.mismatches})
        # The name in the schema, which renaming the Go field or moving it leaves alone.
        name = min(m.path.rpartition(".")[2] or m.version for _, m in self.mismatches)
        places = tuple(dict.fromkeys(place_of(crd, mismatch) for crd, mismatch in self.mismatches))
        identity = (name, *values)
        return Finding(
            site.file, site.line, message, identity, places, advice, texts, site.end_line
        )


def place_of(crd: Crd, mismatch: Mismatch) -> Place:
    path = mismatch.path or "."
    return Place(
        crd.file, mismatch.line or crd.line(mismatch.keys), path, crd.name, mismatch.version
    )


def edit_of(crd: Crd, mismatch: Mismatch) -> DataEdit:
    document = Excerpt(crd.file, crd.document.source, crd.document.first_line)
    keys, place = crd.keys + mismatch.keys, place_of(crd, mismatch)
    if mismatch.expected is ABSENT:
        return RemoveValue(document, keys, place)
    return SetValue(document, keys, mismatch.expected, place)


def causes(comparison: Comparison, aspect: Aspect) -> list[Cause]:
    found = [
        (copy.crd, mismatch)
        for copy in comparison.copies
        for mismatch in copy.result.mismatches
        if mismatch.aspect == aspect
    ]
    users: dict[tuple[Site, str], set[Site]] = {}
    for _, mismatch in found:
        for shared in mismatch.types:
            users.setdefault((shared, _fault(mismatch)), set()).add(mismatch.site)
    grouped: dict[tuple[Site, str], Cause] = {}
    for crd, mismatch in found:
        counts = {shared: len(users[shared, _fault(mismatch)]) for shared in mismatch.types}
        site = max({mismatch.site: 1} | counts, key=lambda at: counts.get(at, 1))
        # All that a dependency changes behind one field has one cause: its new version.
        what = mismatch.keyword or f"{mismatch.keys[-1] if mismatch.path else mismatch.version}"
        key = (site, "" if site.module else what)
        grouped.setdefault(key, Cause(site, [])).mismatches.append((crd, mismatch))
    bases = {
        c.crd.name: c.crd.file
        for c in comparison.copies
        if is_in_bases(c.crd) and not c.result.mismatches
    }
    return [
        cause._replace(current_copy=bases[cause.mismatches[0][0].name])
        if all(crd.name in bases for crd, _ in cause.mismatches)
        else cause
        for cause in grouped.values()
    ]


def _fault(mismatch: Mismatch) -> str:
    return f"{mismatch.keys[-1]} {mismatch.actual!r}"


def report(
    comparison: Comparison, aspect: Aspect, describe: Callable[[Cause], Finding]
) -> Iterator[Outcome]:
    """What a drift rule yields."""
    yield from comparison.whole.coverage
    yield from map(describe, causes(comparison, aspect))
