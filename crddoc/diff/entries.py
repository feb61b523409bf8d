"""Groups changes by their cause, across versions, copies and the CRDs that share a Go type."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from crddoc.diff.result import VERDICTS, Change, CrdDiff, GoLine
from crddoc.schema.compare import ABSENT

_WORDING_ORDER = ("description-lost", "description-edited", "description-added")


class Sighting(NamedTuple):
    """A change as it shows in one CRD. The first copy that has it stands for the others."""

    crd: CrdDiff
    change: Change


class Entry(NamedTuple):
    """One change, and everywhere that it shows."""

    places: list[Sighting]

    @property
    def change(self) -> Change:
        return self.places[0].change

    @property
    def go_lines(self) -> list[GoLine]:
        return list(dict.fromkeys(change.go for _, change in self.places if change.go))

    @property
    def module(self) -> str:
        """The dependency whose type changed, if no Go of the repository's own did."""
        modules = [go.module for go in self.go_lines]
        return modules[0] if modules and all(modules) else ""

    @property
    def across_versions(self) -> list[Sighting]:
        """The places, where one that several versions have names them all."""
        found: dict[tuple[str, str], Sighting] = {}
        for crd, change in self.places:
            if earlier := found.get((crd.name, change.path)):
                versions = f"{earlier.change.version}, {change.version}"
                crd, change = earlier.crd, earlier.change._replace(version=versions)
            found[crd.name, change.path] = Sighting(crd, change)
        return list(found.values())


def entries(crds: Iterable[CrdDiff]) -> list[Entry]:
    """The changes beyond wording, worst first."""
    places = (Sighting(crd, one) for crd in crds for one in crd.changes if not one.is_wording)
    return sorted(_grouped(places), key=lambda entry: -VERDICTS.index(entry.change.verdict))


def wordings(crds: Iterable[CrdDiff]) -> list[Entry]:
    """The changes of text, lost descriptions first."""
    places = (Sighting(crd, one) for crd in crds for one in crd.changes if one.is_wording)
    return sorted(_grouped(places), key=lambda entry: _WORDING_ORDER.index(entry.change.kind))


def _grouped(places: Iterable[Sighting]) -> list[Entry]:
    copies: dict[tuple[Hashable, str, str, str], list[Sighting]] = {}
    for place in places:
        key = _substance(place), place.crd.name, place.change.version, place.change.path
        copies.setdefault(key, []).append(place)
    found: dict[Hashable, Entry] = {}
    for (substance, *_), alike in copies.items():
        place = max(alike, key=_weight)
        cause = substance, place.change.doubt, _cause(place.change)
        found.setdefault(cause, Entry([])).places.append(place)
    return list(found.values())


def _weight(place: Sighting) -> tuple[bool, ...]:
    """Of the copies that have a change, the one that tells most stands for the others."""
    change = place.change
    return bool(change.doubt), bool(change.go), bool(change.description)


def _substance(place: Sighting) -> Hashable:
    """What happened, wherever that was."""
    change = place.change
    if change.kind == "crd-too-large":  # its copies differ a little in size
        return change.kind, place.crd.name
    return (
        change.kind,
        change.message.removesuffix(f"; {change.doubt}"),
        change.accepted,
        change.values,
    )


def _cause(change: Change) -> Hashable:
    """What tells apart changes that are alike: their Go, or else the name of their field."""
    if change.is_wording:
        return None
    if not change.is_in_schema:
        return change.path
    field = change.path.rpartition(".")[2]
    if change.go is None or change.go.module:
        return field, change.description
    has_line_of_its_own = change.new is not ABSENT
    return change.go.name if has_line_of_its_own else (change.go.name, field)
