"""Groups mismatches into one finding for each cause."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from crddoc.edits import DataEdit, Excerpt, InsertItem, RemoveValue, SetValue
from crddoc.findings import Finding, Place
from crddoc.readers.crd.model import Crd
from crddoc.rules.crds.model import Mismatch, Site
from crddoc.rules.crds.reporting.advice import Stale
from crddoc.schema.compare import ABSENT


class Cause(NamedTuple):
    """One thing that changed, and everywhere that the CRDs have not followed it."""

    site: Site
    stale: list[Stale]
    advice: str = ""

    @property
    def first(self) -> Mismatch:
        return self.stale[0].mismatch

    def finding(self, message: str, texts: tuple[str, str] | None = None) -> Finding:
        places = list(map(_place_of, self.stale))
        edits = chain.from_iterable(map(_edits, self.stale, places))
        return Finding(
            self.site.file,
            self.site.line,
            message,
            self._identity(),
            related=tuple(dict.fromkeys(places)),
            advice=self.advice,
            texts=texts,
            end_line=self.site.end_line,
            edits=tuple(edits),
        )

    def _identity(self) -> tuple[str, ...]:
        """The name in the schema and the values: renaming or moving the Go leaves them alone."""
        mismatches = [one.mismatch for one in self.stale]
        name = min(one.path.rpartition(".")[2] or one.version for one in mismatches)
        values = {f"{one.keyword} {one.expected!r} {one.actual!r}" for one in mismatches}
        return name, *sorted(values)


def by_cause(stale: Sequence[Stale]) -> list[Cause]:
    """A mismatch that several users of one type share is blamed on that type."""
    users: dict[tuple[Site, str], set[Site]] = defaultdict(set)
    for _, mismatch in stale:
        for shared in mismatch.types:
            users[shared, _fault(mismatch)].add(mismatch.site)
    causes: dict[tuple[str, Site, str], Cause] = {}
    for one in stale:
        mismatch = one.mismatch
        counts = {shared: len(users[shared, _fault(mismatch)]) for shared in mismatch.types}
        site = max({mismatch.site: 1} | counts, key=lambda site: counts.get(site, 1))
        # All that a dependency changes behind one field has one cause: its new version.
        key = (mismatch.rule, site, "" if site.module else _subject(mismatch))
        causes.setdefault(key, Cause(site, [])).stale.append(one)
    return list(causes.values())


def _fault(mismatch: Mismatch) -> str:
    return f"{mismatch.keys[-1]} {mismatch.actual!r}"


def _subject(mismatch: Mismatch) -> str:
    """The keyword, or the name of the field or version."""
    return mismatch.keyword or str(mismatch.keys[-1] if mismatch.path else mismatch.version)


def _place_of(stale: Stale) -> Place:
    crd, mismatch = stale.copy.crd, stale.mismatch
    line = mismatch.line or crd.line(mismatch.keys)
    return Place(crd.file, line, mismatch.path or ".", crd.name, mismatch.version)


def _edits(stale: Stale, place: Place) -> Iterator[DataEdit]:
    crd = stale.copy.crd
    document = excerpt_of(crd)._replace(is_generated=stale.copy.result.making.is_untouched)
    for keys, value, is_new_item in stale.mismatch.repairs:
        if is_new_item:
            yield InsertItem(document, crd.keys + keys, value, place)
        elif value is ABSENT:
            yield RemoveValue(document, crd.keys + keys, place)
        else:
            yield SetValue(document, crd.keys + keys, value, place)


def excerpt_of(crd: Crd) -> Excerpt:
    return Excerpt(crd.file, crd.document.source, crd.document.first_line)
