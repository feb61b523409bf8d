"""Compares two sides: finds what changed, groups it by name, and judges each CRD."""

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, cast

from crddoc.config import Accept, Config
from crddoc.diff.copies import LoadedCrd
from crddoc.diff.crd import NameGroup, compare_copies
from crddoc.diff.documents import (
    SCHEMA_KEY,
    ChangedDocuments,
    SideDocument,
    SideError,
    looks_complete,
    names_in,
)
from crddoc.diff.go import Go
from crddoc.diff.result import KINDS, VERDICTS, Change, CrdDiff, DiffResult
from crddoc.diff.sides import Side, Sides, against_work_tree
from crddoc.errors import CrddocError, ReadError, did_you_mean
from crddoc.files.revision import AbsentBlobError
from crddoc.parallel import Progress, no_progress, parallel_map
from crddoc.readers.crd.discover import crds_in, declares_crd
from crddoc.readers.crd.model import Crd
from crddoc.readers.helm.masking import PLACEHOLDER
from crddoc.readers.yaml import dig
from crddoc.schema.server.size import SizeLimit, size_limits

if TYPE_CHECKING:
    from crddoc.project import Project

_FAILURES_SHOWN = 10


def diff_since(project: "Project") -> DiffResult:
    """What `--since` compares, with the Go that a check has read. See `DiffResult.has_crds`."""
    assert project.changes
    sides = against_work_tree(project.changes, project.scope, project.config)
    return diff(sides._replace(project=project))


def diff(
    sides: Sides,
    patch: bool = False,
    progress: Progress = no_progress,
    with_go: bool = True,
) -> DiffResult:
    """Raises CrddocError if any changed file cannot be read: there is no partial verdict."""
    accepts = _checked_accepts(sides.config)
    go = Go(sides, with_go)
    documents = ChangedDocuments(sides)
    if documents.failures:
        raise _unreadable(documents.failures, sides)
    grouping = _Grouping(documents, go)
    groups = grouping.groups()
    compare = partial(_compare, limits=size_limits(sides.config.settings.size_budget), patch=patch)
    outcomes = parallel_map(compare, groups, _weights(groups), progress, lambda: go.prepare(groups))
    if failures := grouping.failures + [text for text in outcomes if isinstance(text, str)]:
        raise _no_verdict(failures)
    found = [crd for outcome in outcomes for crd in cast(list[CrdDiff], outcome)]
    stale = go.drift(found)
    crds = [_accepted(go.traced(crd), accepts) for crd in found]
    crds.sort(key=lambda crd: -VERDICTS.index(crd.verdict))
    return DiffResult(
        sides.base.label,
        sides.head.label,
        crds,
        *_which_have_crds(groups, documents),
        _unused(accepts, crds),
        stale,
        go.frozen,
        go.failure,
    )


def _weights(groups: list[NameGroup]) -> list[int]:
    return [sum(len(crd.document.source) for _, crd in group.base + group.head) for group in groups]


def _which_have_crds(groups: list[NameGroup], documents: ChangedDocuments) -> tuple[bool, bool]:
    found = any(group.base for group in groups), any(group.head for group in groups)
    if all(found):
        return found
    any_moved = any(looks_complete(old) for old, _ in documents.moved)
    return (True, True) if any_moved or any(documents.unchanged()) else found


def _unused(accepts: list[Accept], crds: list[CrdDiff]) -> list[Accept]:
    used = {change.accepted for crd in crds for change in crd.changes}
    return [accept for accept in accepts if accept not in used]


class _Grouping:
    """Sorts the CRDs of the changed documents by name."""

    def __init__(self, documents: ChangedDocuments, go: Go) -> None:
        self._go = go
        self._documents = documents
        self._groups: dict[str, NameGroup] = {}
        self.failures: list[str] = []

    def groups(self) -> list[NameGroup]:
        for source in sorted(self._documents.base, key=_preference):
            self._add(source, "base")
        for source in sorted(self._documents.head, key=_preference):
            self._add(source, "head")
        uneven = {name for name, base, head, _ in self._groups.values() if len(base) != len(head)}
        if uneven:
            self._add_namesakes(uneven)
        return [self._groups[name] for name in sorted(self._groups)]

    def _add_namesakes(self, names: set[str]) -> None:
        """Whether a CRD came or went, or only one copy of it, depends on what else has its name."""
        for old, new in self._documents.moved:
            if not names.isdisjoint(names_in(old)):
                self._add(old, "base", names)
                self._add(new, "head", names)
        for source in self._documents.unchanged(names):
            for name in names & names_in(source):
                self._groups[name].unchanged.append(source)

    def _add(self, source: SideDocument, side: str, only: set[str] | None = None) -> None:
        for crd in self._crds(source):
            name = re.sub(f"{PLACEHOLDER}+", "{{…}}", crd.name or f"{crd.kind}.{crd.group}")
            if (only is None or name in only) and not self._go.sets_aside(source, crd):
                group = self._groups.setdefault(name, NameGroup(name, [], [], []))
                (group.head if side == "head" else group.base).append((source, crd))

    def _crds(self, source: SideDocument) -> list[Crd]:
        try:
            return list(_definitions(source))
        except ReadError as error:
            if declares_crd(source.document):
                self.failures.append(_failure(source.side, error))
            return []


def _preference(source: SideDocument) -> tuple[bool, bool, int]:
    """Of copies that changed alike, the first gives its lines: best the plainest."""
    is_later_in_bundle = source.document.first_line > 2  # the first may follow a blank line
    return source.is_template, source.document.is_json, is_later_in_bundle


def _definitions(source: SideDocument) -> Iterator[Crd]:
    """The CRDs of a document, leaving out patches, which have no schema and few other keys."""
    document = source.document
    for crd in crds_in(document):
        is_printed = not crd.group and b"{{" in document.source.partition(b"\nspec:")[2]
        is_whole = crd.kind and dig(document.header, *crd.keys, "spec", "scope")
        if SCHEMA_KEY in document.source or is_whole or is_printed:
            yield crd


def _compare(group: NameGroup, limits: list[SizeLimit], patch: bool) -> list[CrdDiff] | str:
    """The differences, or why there can be none."""
    copies: tuple[list[LoadedCrd], list[LoadedCrd]] = [], []
    for found, side in zip(copies, (group.base, group.head), strict=True):
        for source, crd in side:
            try:
                found.append(LoadedCrd(source, crd))
            except ReadError as error:
                return _failure(source.side, error)
    return compare_copies(group, *copies, limits, patch)


def _failure(side: Side, error: ReadError) -> str:
    text = str(ReadError(side.shown(error.file), error.line, error.cause))
    return f"in {side.label}, {text}" if side.commit else text


def _unreadable(failures: list[SideError], sides: Sides) -> CrddocError:
    remedies = []
    if any(isinstance(error, AbsentBlobError) for _, error in failures):
        commits = " ".join(side.commit[:12] for side in sides[:2] if side.commit)
        remedies = [f"`git diff --shortstat {commits}` fetches all that a partial clone lacks"]
    return _no_verdict([_failure(*failure) for failure in failures], *remedies)


def _no_verdict(failures: list[str], *remedies: str) -> CrddocError:
    failures = list(dict.fromkeys(failures))
    lines = failures[:_FAILURES_SHOWN]
    if hidden := len(failures) - len(lines):
        lines.append(f"and {hidden:,} more")
    last = (
        "no verdict, because a changed file that may hold a CRD cannot be read; to compare the "
        "rest, use --exclude PATTERN or --path PATH, or `exclude` in crddoc.toml"
    )
    return CrddocError("\n".join([*lines, *remedies, last]))


def _checked_accepts(config: Config) -> list[Accept]:
    mistakes = [
        f"{config.file}:{config.line_of('accept', index)}: unknown kind of change "
        f"{accept.kind!r}{did_you_mean(accept.kind, KINDS)}"
        for index, accept in enumerate(config.settings.accept)
        if accept.kind not in KINDS
    ]
    if mistakes:
        raise CrddocError("\n".join(mistakes))
    return list(config.settings.accept)


def _accepted(crd: CrdDiff, accepts: list[Accept]) -> CrdDiff:
    """The same, with each change that an `[[accept]]` table covers marked so."""

    def marked(change: Change) -> Change:
        covering = (accept for accept in accepts if _covers(accept, crd.name, change))
        accept = next(covering, None)
        return change._replace(accepted=accept) if accept else change

    return crd._replace(changes=list(map(marked, crd.changes)))


def _covers(accept: Accept, name: str, change: Change) -> bool:
    is_there = accept.path in ("", change.path) and accept.version in ("", change.version)
    return (accept.crd, accept.kind) == (name, change.kind) and is_there
