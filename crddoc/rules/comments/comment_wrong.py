"""`comment-wrong`: a comment that matches its CRD, and that its own field contradicts."""

from collections.abc import Iterable, Iterator

from crddoc.controllergen.generate import GeneratedCrd
from crddoc.findings import Finding, Outcome, Tally
from crddoc.project import Project
from crddoc.readers.go.packages import Package
from crddoc.rules.comments.findings import finding_on
from crddoc.rules.comments.shipping import Shipped, Shipping
from crddoc.rules.comments.written import Written
from crddoc.rules.comments.wrong.constants import refused_constants
from crddoc.rules.comments.wrong.copied import copied_comments
from crddoc.rules.comments.wrong.defaults import wrong_defaults
from crddoc.rules.comments.wrong.paths import has_path, missing_paths
from crddoc.rules.comments.wrong.prose import prose_of
from crddoc.rules.comments.wrong.values import wrong_lists


def check(project: Project, shipping: Shipping, written: Written) -> Iterator[Outcome]:
    yield Tally("packages", len(project.api.packages), second_to="crds")
    for shipped in written.shipped:
        yield from _contradictions(shipping, shipped, written)
        yield from refused_constants(shipped)


def _contradictions(shipping: Shipping, shipped: Shipped, written: Written) -> Iterator[Finding]:
    origin = shipped.origin
    prose = prose_of(origin.decl.doc)
    if not prose.text.strip():
        return
    found = [
        *copied_comments(origin, prose),
        *wrong_lists(shipped, prose),
        *wrong_defaults(shipped, prose),
    ]

    def crds_of(packages: Iterable[Package]) -> list[GeneratedCrd]:
        return [crd for one in packages for crd in shipping.crds_of(one, shipped.options)]

    if has_path(prose):
        found += missing_paths(prose, crds_of(shipped.packages), lambda: crds_of(written.packages))
    for position, predicate, advice in dict.fromkeys(found):
        message = f"the comment of {origin.label} {predicate}"
        yield finding_on(origin, prose.offset_at(position), predicate, message, advice)


SUMMARY = "A comment that its own field, markers or schema contradict"
WHY = (
    "Regenerating copies a wrong comment faithfully into the CRD. Users then set a path that "
    "does not exist, try a value that the API server refuses, or rely on a default that is "
    "not applied."
)
