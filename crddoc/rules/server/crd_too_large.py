"""The rule for a CRD, or a chart of them, that is near or past a size limit."""

from collections.abc import Iterator
from contextlib import suppress

from crddoc.errors import ReadError
from crddoc.findings import Finding, Outcome
from crddoc.project import Project
from crddoc.readers.crd.discover import read_crds
from crddoc.readers.crd.model import Crd
from crddoc.regexes import lazy_regex
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.crds.model import LiveCopy
from crddoc.rules.crds.reporting.coverage import Coverage
from crddoc.rules.crds.sites import kind_site, place_of_crd
from crddoc.rules.server.helm_release import full_releases
from crddoc.schema.server.size import SizeLimit, crd_size, size_limits

_INSTRUCTIONS = lazy_regex(r"(?i)(?:Makefile|(?:readme|install|upgrad)[^/]*\.md)$")


def check(
    project: Project, inventory: Inventory, comparison: Comparison, coverage: Coverage
) -> Iterator[Outcome]:
    yield from coverage.outcomes
    yield from full_releases(inventory, {copy.crd for copy in comparison.copies})
    limits = size_limits(project.config.settings.size_budget)
    for copies in comparison.copies_by_kind.values():
        shipped = [copy for copy in copies if not inventory.is_aside(copy.crd)]
        for limit in limits:
            if large := [copy for copy in shipped or copies if _is_news(project, copy, limit)]:
                yield _finding(comparison, large, limit)
                break


def _is_news(project: Project, copy: LiveCopy, limit: SizeLimit) -> bool:
    """Whether a copy is near or past a limit, unless the project knows and lives with that."""
    size = copy.result.size
    if size <= limit.size or not limit.is_lived_with:
        return size >= limit.near
    if _was_within(project, copy, limit):
        return True
    return size <= limit.long_past and not _applies_server_side(project)


def _applies_server_side(project: Project) -> bool:
    """Whether a Makefile or the instructions for users pass `--server-side` to kubectl."""
    for path in filter(_INSTRUCTIONS.search, project.paths):
        with suppress(ReadError):
            if b"--server-side" in project.tree.read(path):
                return True
    return False


def _was_within(project: Project, copy: LiveCopy, limit: SizeLimit) -> bool:
    """Whether it is the change being checked that takes a copy past a limit."""
    old = _at_base(project, copy.crd)
    if old is None:
        return False
    # Loading it is slow, and its text tells well enough whether it was anywhere near.
    estimate = copy.result.size * len(old.document.source) / len(copy.crd.document.source)
    with suppress(ReadError):
        return estimate <= limit.long_past and crd_size(old.load()) <= limit.size
    return False


def _at_base(project: Project, crd: Crd) -> Crd | None:
    changes = project.changes
    if changes is None or crd.file not in changes.paths:
        return None
    path = changes.old_path(crd.file)
    earlier = changes.base_tree.memo(read_crds, path).crds if path else []
    return next((old for old in earlier if old.name == crd.name), None)


def _finding(comparison: Comparison, copies: list[LiveCopy], limit: SizeLimit) -> Finding:
    from crddoc.rules.server.weight import ways_to_shrink

    largest = max(copies, key=lambda copy: copy.result.size)
    name, size = largest.crd.name, largest.result.size
    site = kind_site(comparison.generated(largest).kinds[0])
    return Finding(
        site.file,
        site.line,
        f"{name} has {size:,} bytes, {limit.standing(size)}",
        identity=(name, limit.name, limit.side(size)),
        related=tuple(place_of_crd(copy.crd) for copy in copies),
        advice=ways_to_shrink(largest.crd.load(), largest.options.release),
    )


SUMMARY = "A CRD that is near or past a size limit"
WHY = (
    "Descriptions make up most of a CRD, so a few more comments or one embedded type can take "
    "it past a limit. Past 256 KiB `kubectl apply` needs --server-side, and past 1.5 MiB a "
    "cluster cannot store it."
)
