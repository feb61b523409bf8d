"""Gathers the passages for the project's own kinds, and has each kind's judged."""

from collections import defaultdict
from collections.abc import Iterator

from crddoc.analyses import Focus
from crddoc.controllergen.generate import GroupKind
from crddoc.errors import MissingFileError, ReadError
from crddoc.files.layout import is_in_tests
from crddoc.files.tree import parent
from crddoc.findings import Finding, Outcome, Tally, skip_unreadable
from crddoc.project import Project
from crddoc.reach import Input, Reach
from crddoc.readers.crd.model import Crd
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.inventory import Inventory, Unit
from crddoc.rules.crds.reporting.coverage import Coverage
from crddoc.rules.examples.passages import Passage, passages_in


def review(
    project: Project,
    inventory: Inventory,
    comparison: Comparison,
    coverage: Coverage,
    reach: Reach,
    focus: Focus,
) -> Iterator[Outcome]:
    passages = defaultdict(list)
    for path, kinds in _searches(project, _wanted_kinds(inventory, focus), reach):
        try:
            for passage in passages_in(project, path, kinds):
                passages[passage.kind].append(passage)
        except MissingFileError:
            continue
        except ReadError as error:
            yield skip_unreadable(error)
    if passages:
        yield from _judged(comparison, passages)
    yield from (one for one in coverage.outcomes if isinstance(one, Tally | ReadError))


def _searches(
    project: Project, wanted: set[GroupKind], reach: Reach
) -> Iterator[tuple[str, set[GroupKind]]]:
    """Each file, with the kinds to look for in it. An untouched file matters if its CRD changed."""
    changed = {kind for kind in wanted if reach.has_input(Input.CRD) and reach.has_kind(*kind)}
    for path in project.paths:
        if kinds := wanted if reach.has_file(path) else changed:
            yield path, kinds


def _wanted_kinds(inventory: Inventory, focus: Focus) -> set[GroupKind]:
    scope = inventory.project.scope
    units = {key: unit for key, unit in inventory.units.items() if not _is_fixture(unit, scope)}
    return {key for key, unit in units.items() if focus.concerns(unit.names)}


def _is_fixture(unit: Unit, scope: str) -> bool:
    """A CRD that only tests have stands in for another project's, and may be a mere stub."""
    return all(is_in_tests(parent(crd.file), scope) for crd in unit.copies)


def _judged(comparison: Comparison, passages: dict[GroupKind, list[Passage]]) -> Iterator[Outcome]:
    from crddoc.rules.examples.findings import findings_of
    from crddoc.rules.examples.objects import examples_of

    def judge(copies: list[Crd]) -> tuple[int, list[Finding]]:
        examples = examples_of(passages[copies[0].group, copies[0].kind])
        return len(examples), findings_of(examples, copies)

    judged = comparison.for_kinds(passages.keys(), judge)
    yield from (finding for _, findings in judged for finding in findings)
    if total := sum(count for count, _ in judged):
        yield Tally("examples", total)
