"""`comment-wrong`: a comment that matches its CRD, and that its own field contradicts."""

from collections.abc import Iterable, Iterator
from functools import partial

from crddoc.controllergen.generate import GeneratedCrd
from crddoc.controllergen.text import shipped_lines
from crddoc.findings import Finding, Outcome, Tally
from crddoc.project import Project
from crddoc.reach import EVERYTHING, Reach
from crddoc.readers.go.packages import Package
from crddoc.readers.prose import prose_comment
from crddoc.rules.comments.findings import finding_on
from crddoc.rules.comments.shipping import Shipped, Shipping
from crddoc.rules.comments.written import Written
from crddoc.rules.comments.wrong.constants import refused_constants
from crddoc.rules.comments.wrong.copied import copied_comments, may_be_copied
from crddoc.rules.comments.wrong.defaults import wrong_defaults
from crddoc.rules.comments.wrong.paths import may_lack_a_path, may_name_a_path, missing_paths
from crddoc.rules.comments.wrong.values import wrong_lists


def check(project: Project, shipping: Shipping, written: Written) -> Iterator[Outcome]:
    yield Tally("packages", len(project.api.packages), second_to="crds")
    for shipped in filter(_is_worth_reading, written.shipped):
        yield from _contradictions(shipping, shipped, written)
        yield from refused_constants(shipped)


def _is_worth_reading(shipped: Shipped) -> bool:
    """Most comments open with their own name, give no path, and have nothing to contradict."""
    decl = shipped.origin.decl
    for node in shipped.nodes:
        if "default" in node or "enum" in node.get("items", node):
            return True
    return may_name_a_path(decl.gap) or may_be_copied(decl)


def _contradictions(shipping: Shipping, shipped: Shipped, written: Written) -> Iterator[Finding]:
    origin = shipped.origin
    lines = shipped_lines(origin.decl.doc)
    if not any(text.strip() for text, _ in lines):
        return
    prose = prose_comment(origin.owner.file.path, origin.label, lines)
    found = [
        *copied_comments(origin, prose),
        *wrong_lists(shipped, prose),
        *wrong_defaults(shipped, prose),
    ]

    def crds_of(packages: Iterable[Package], reach: Reach = EVERYTHING) -> list[GeneratedCrd]:
        return [crd for one in packages for crd in shipping.crds_of(one, shipped.options, reach)]

    reached_crds = partial(crds_of, shipped.packages, shipping.reach)
    if may_name_a_path(origin.decl.gap) and may_lack_a_path(prose, reached_crds):
        found += missing_paths(prose, crds_of(shipped.packages), lambda: crds_of(written.packages))
    for position, predicate, advice in dict.fromkeys(found):
        message = f"the comment of {origin.label} {predicate}"
        yield finding_on(origin, prose.line_at(position), predicate, message, advice)


SUMMARY = "A comment that its own field, markers or schema contradict"
WHY = (
    "Regenerating copies a wrong comment faithfully into the CRD. Users then set a path that "
    "does not exist, try a value that the API server refuses, or rely on a default that is "
    "not applied."
)
