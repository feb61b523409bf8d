"""Compares two sides: finds what changed, groups it by name, and judges each CRD."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from crddoc.config import Accept, Config
from crddoc.diff.copies import Copy
from crddoc.diff.crd import Named, compare_copies
from crddoc.diff.inventory import SCHEMA_KEY, Failure, Inventory, Source, looks_complete, names_in
from crddoc.diff.result import KINDS, VERDICTS, Change, CrdDiff, Result
from crddoc.diff.sides import Side, Sides, against_work_tree
from crddoc.errors import CrddocError, ReadError, did_you_mean
from crddoc.files.changes import Changes
from crddoc.files.revision import AbsentBlobError
from crddoc.parallel import parallel_map
from crddoc.readers.crd.discover import crds_in, declares_crd
from crddoc.readers.crd.model import Crd
from crddoc.readers.helm.masking import PLACEHOLDER
from crddoc.readers.yaml import dig

_FAILURES_SHOWN = 10


def diff_against_work_tree(changes: Changes, scope: str, config: Config) -> Result:
    """The base of `changes` against the work tree. See `Result.has_crds`; failures are raised."""
    return diff(against_work_tree(changes, scope, config))


def diff(
    sides: Sides, patch: bool = False, progress: Callable[[int, int], None] = lambda *_: None
) -> Result:
    """Raises CrddocError if any changed file cannot be read: there is no partial verdict."""
    accepts = _checked_accepts(sides.config)
    inventory = Inventory(sides)
    if inventory.failures:
        raise _unreadable(inventory.failures, sides)
    failures: list[str] = []
    groups = _by_name(inventory, failures)
    weights = [sum(len(s.document.source) for s, _ in (*g.base, *g.head)) for g in groups]
    crds = []
    for outcome in parallel_map(partial(_compare, patch=patch), groups, weights, progress):
        if isinstance(outcome, str):
            failures.append(outcome)
        else:
            crds += [_accepted(crd, accepts) for crd in outcome]
    if failures:
        raise _no_verdict(failures)
    crds.sort(key=lambda crd: -VERDICTS.index(crd.verdict))
    used = {change.accepted for crd in crds for change in crd.changes}
    return Result(
        sides.base.label,
        sides.head.label,
        crds,
        has_crds=bool(groups)
        or any(looks_complete(source) for source, _ in inventory.moved)
        or any(inventory.unchanged()),
        unused_accepts=[accept for accept in accepts if accept not in used],
    )


def _by_name(inventory: Inventory, failures: list[str]) -> list[Named]:
    groups: dict[str, Named] = {}

    def add(source: Source, is_head: bool, only: set[str] | None = None) -> None:
        try:
            for crd in _definitions(source):
                name = re.sub(f"{PLACEHOLDER}+", "{{…}}", crd.name or f"{crd.kind}.{crd.group}")
                if only is None or name in only:
                    group = groups.setdefault(name, Named(name, [], [], []))
                    (group.head if is_head else group.base).append((source, crd))
        except ReadError as error:
            if declares_crd(source.document):
                failures.append(_failure(source.side, error))

    for is_head, sources in ((False, inventory.base), (True, inventory.head)):
        for source in sorted(sources, key=_preference):
            add(source, is_head)
    # Whether a CRD came or went, or only one copy of it, depends on what else bears its name.
    if uneven := {name for name, group in groups.items() if len(group.base) != len(group.head)}:
        for old, new in inventory.moved:
            if not uneven.isdisjoint(names_in(old)):
                add(old, False, uneven)
                add(new, True, uneven)
        for source in inventory.unchanged():
            for name in uneven & names_in(source):
                groups[name].unchanged.append(source)
    return [groups[name] for name in sorted(groups)]


def _preference(source: Source) -> tuple[bool, bool, int]:
    """Of copies that changed alike, the first gives its lines: best the plainest."""
    return source.is_template, source.document.is_json, source.document.first_line > 2


def _definitions(source: Source) -> Iterator[Crd]:
    """The CRDs of a document, leaving out patches, which have no schema and few other keys."""
    document = source.document
    for crd in crds_in(document):
        is_printed = not crd.group and b"{{" in document.source.partition(b"\nspec:")[2]
        is_whole = crd.kind and dig(document.header, *crd.keys, "spec", "scope")
        if SCHEMA_KEY in document.source or is_whole or is_printed:
            yield crd


def _compare(group: Named, patch: bool) -> list[CrdDiff] | str:
    """The differences, or why there can be none."""
    copies: tuple[list[Copy], list[Copy]] = [], []
    for found, side in zip(copies, (group.base, group.head), strict=True):
        for source, crd in side:
            try:
                found.append(Copy(source, crd))
            except ReadError as error:
                return _failure(source.side, error)
    return compare_copies(group, *copies, patch)


def _failure(side: Side, error: ReadError) -> str:
    text = str(ReadError(side.shown(error.file), error.line, error.cause))
    return f"in {side.label}, {text}" if side.commit else text


def _unreadable(failures: list[Failure], sides: Sides) -> CrddocError:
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
    def accept(change: Change) -> Change:
        for entry in accepts:
            if (
                (entry.crd, entry.kind) == (crd.name, change.kind)
                and entry.path in ("", change.path)
                and entry.version in ("", change.version)
            ):
                return change._replace(accepted=entry)
        return change

    return crd._replace(changes=list(map(accept, crd.changes)))
