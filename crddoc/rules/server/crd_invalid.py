"""The rule for a CRD that the API server refuses."""

from collections import defaultdict
from collections.abc import Iterator

from crddoc.findings import Finding, Outcome, Place
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.crds.model import LiveCopy, Objection, Site
from crddoc.rules.crds.reporting.coverage import Coverage
from crddoc.rules.crds.sites import behind

_Found = list[tuple[LiveCopy, Objection]]


def check(inventory: Inventory, comparison: Comparison, coverage: Coverage) -> Iterator[Outcome]:
    yield from coverage.outcomes
    by_cause: dict[tuple[Site, str], _Found] = defaultdict(list)
    for copy in comparison.copies:
        if copy.result.objections:
            from crddoc.rules.server.kustomized import left_after_patches

            for objection in left_after_patches(inventory.project.tree, copy):
                cause = _site(comparison, copy, objection), objection.refusal.message
                by_cause[cause].append((copy, objection))
    for (site, message), found in by_cause.items():
        yield _finding(site, message, found, inventory)


def _site(comparison: Comparison, copy: LiveCopy, objection: Objection) -> Site:
    """The Go that causes a refusal, or else the line that was written by hand."""
    keys = objection.refusal.keys
    if objection.is_generated:
        return behind(comparison.generated(copy), objection.where)
    line = copy.crd.line(keys)
    return Site(copy.crd.file, line, line, objection.where.path)


def _finding(site: Site, reason: str, found: _Found, inventory: Inventory) -> Finding:
    objections = [objection for _, objection in found]
    is_refused = not all(objection.refusal.is_warning for objection in objections)
    is_shipped = not all(inventory.is_aside(copy.crd) for copy, _ in found)
    message = f"{site.label_with_module}: {reason}"
    if is_refused:
        is_committed = any(objection.is_committed for objection in objections)
        when = "refuses the CRD" if is_committed else "will refuse the CRD once it is regenerated"
        message = f"the API server {when}, because of {message}"
    return Finding(
        site.file,
        site.line,
        message,
        identity=(min(one.where.path.rpartition(".")[2] for one in objections), reason),
        related=tuple(dict.fromkeys(_place(*pair) for pair in found)),
        end_line=site.end_line,
        level="error" if is_refused and is_shipped else "warning",
    )


def _place(copy: LiveCopy, objection: Objection) -> Place:
    crd, where = copy.crd, objection.where
    [line] = crd.lines(crd.load(), [objection.refusal.keys])
    return Place(crd.file, line, "." if where.node is None else where.path, crd.name, where.version)


SUMMARY = "A CRD that the API server refuses"
WHY = (
    "controller-gen writes whatever the markers say, such as a default outside its own enum. "
    "Regenerating changes nothing, so the first sign is that the CRD cannot be installed."
)
