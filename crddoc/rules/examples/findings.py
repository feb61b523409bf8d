"""Holds the examples of one kind to the copies of its CRD."""

from collections.abc import Iterator
from functools import cached_property

from crddoc.findings import Finding, Place
from crddoc.readers.crd.model import Crd, Version, versions
from crddoc.rules.examples.faults import UNSERVED, Fault, faults_of
from crddoc.rules.examples.objects import Example


class _Definition:
    """A copy of a CRD, which is loaded once if an example needs it."""

    def __init__(self, crd: Crd) -> None:
        self.crd = crd

    @cached_property
    def body(self) -> dict[str, object]:
        return self.crd.load()

    @cached_property
    def versions(self) -> list[Version]:
        return versions(self.body)


def findings_of(examples: list[Example], copies: list[Crd]) -> list[Finding]:
    definitions = list(map(_Definition, copies))
    return [finding for example in examples for finding in _findings(example, definitions)]


def _findings(example: Example, definitions: list[_Definition]) -> Iterator[Finding]:
    """Copies may differ on purpose, as release channels do, so the one that fits best counts."""
    tried = []
    for definition in definitions:
        if not (faults := faults_of(example, definition.versions)):
            return
        tried.append((definition, faults))
    if example.is_disowned():
        return
    definition, faults = min(tried, key=lambda pair: _misfit(pair[1]))
    crd = definition.crd
    lines = example.lines([fault.keys for fault in faults])
    crd_lines = crd.lines(definition.body, [fault.crd_keys for fault in faults])
    for fault, line, crd_line in zip(faults, lines, crd_lines, strict=True):
        place = Place(crd.file, crd_line, fault.path, crd.name, example.version)
        yield _finding(example, fault, line, place)


def _misfit(faults: list[Fault]) -> tuple[bool, int]:
    """A copy that does not serve the example's version fits worse than any that does."""
    return faults[0].keyword == UNSERVED, len(faults)


def _finding(example: Example, fault: Fault, line: int, place: Place) -> Finding:
    message = f"in this {example.kind}, {fault.message}"
    identity = (place.subject, fault.path, fault.keyword, fault.value)
    return Finding(example.file, line, message, identity, (place,), fault.advice)
