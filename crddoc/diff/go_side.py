"""One side of a diff as `check` sees it: its frozen copies, its drift, and its Go lines."""

from collections.abc import Collection, Iterable
from functools import cached_property

from crddoc.analyses import Analyses, Selection
from crddoc.config import load_config
from crddoc.controllergen.generate import GeneratedCrd
from crddoc.diff.result import Change, CrdDiff, Drift, GoLine
from crddoc.diff.sides import Side, Sides
from crddoc.engine import directives
from crddoc.files.changes import Changes
from crddoc.files.directory import Directory
from crddoc.files.revision import Revision
from crddoc.files.tree import Tree, parent
from crddoc.findings import Finding
from crddoc.project import Project
from crddoc.reach import ANY_INPUT, EVERYTHING, Reach
from crddoc.readers.crd.discover import SUFFIXES
from crddoc.readers.crd.model import Crd
from crddoc.readers.go.packages import Package
from crddoc.rules.crds import sites
from crddoc.rules.crds.choosing.frozen import Frozen
from crddoc.rules.crds.comparer import Comparer
from crddoc.rules.crds.comparison import Comparison, Results
from crddoc.rules.crds.inventory import Inventory, Unit
from crddoc.rules.crds.model import CopyResult, LiveCopy, Result
from crddoc.schema.server.install import whereabouts_in

Kind = tuple[str, str]  # a group and a name
Shown = set[tuple[str, str]]  # the name and file of each copy that stands for a change

_DRIFT_RULES = ("description-drift", "field-drift", "marker-drift", "crd-missing", "crd-orphaned")
_MADE_AFTER_GENERATING = (
    "conversion-changed",
    "copy-added",
    "helm-action-changed",
    "metadata-changed",
)


class GoSide:
    """Methods raise CrddocError where `check` would fail."""

    def __init__(self, side: Side, sides: Sides) -> None:
        self._side = side
        self._sides = sides
        self._project = _project_of(side, sides)
        levels = self._project.config.settings.rules
        self._rule_ids = [rule for rule in _DRIFT_RULES if levels.get(rule) != "off"]
        self._analyses = Analyses(self._project, Selection(self._rule_ids), Reach())
        self._inventory = self._analyses.get(Inventory)
        self._frozen: dict[Kind, dict[str, str]] = {}
        self._samples: dict[Unit, list[Result]] = {}
        self._copies: list[LiveCopy] = []  # those that `drift` has compared

    def why_frozen(self, kind: Kind, file: str) -> str:
        """Nothing, too, if no live copy is being compared: then the frozen ones were asked for."""
        if kind not in self._frozen:
            self._frozen[kind] = self._frozen_files(kind)
        return self._frozen[kind].get(file, "")

    def _frozen_files(self, kind: Kind) -> dict[str, str]:
        unit = self._inventory.units.get(kind) if self._project.api.packages else None
        if unit is None:
            return {}
        frozen = self._analyses.get(Frozen).copies_of(unit)
        has_live_copy = any(
            crd not in frozen and self._is_compared(crd.file) for crd in unit.copies
        )
        return {crd.file: reason for crd, reason in frozen.items() if has_live_copy}

    def _is_compared(self, path: str) -> bool:
        key = self._side.key_of(path)
        return key is not None and self._sides.selects(key)

    def prepare(self, shown: Shown, changed_go: Collection[str]) -> None:
        groups = self._groups_made_of(set(map(parent, changed_go)))
        for unit in self._units(groups, {name for name, _ in shown}):
            self._sample(unit, shown)

    def drift(self, shown: Shown, changed_go: Collection[str]) -> list[Drift]:
        """The errors that `check` finds in the kinds whose CRD or whose Go has changed."""
        groups = self._groups_made_of(set(map(parent, changed_go)))
        units = self._units(groups, {name for name, _ in shown})
        is_same_kinds = self._has_crd_for_each_kind(groups)
        results = [pair for unit in units for pair in self._sample(unit, shown)]
        if is_same_kinds and not self._project.api.broken and all(map(_is_in_sync, results)):
            self._copies = self._analyses.get(Comparison).live_among(dict(results))
            return []
        # Only a whole check can tell whether a CRD is missing or left over.
        kinds = frozenset((unit.group, unit.kind.lower()) for unit in units)
        return self._drift_within(Reach(ANY_INPUT, kinds=kinds) if is_same_kinds else EVERYTHING)

    def _groups_made_of(self, directories: set[str]) -> set[str]:
        if not directories:
            return set()
        self._project.prepare_api()
        groups = self._inventory.groups.items()
        return {group for group, packages in groups if directories & _with_imports(packages)}

    def _units(self, groups: set[str], names: set[str]) -> list[Unit]:
        if not (groups or (names and self._project.api.packages)):
            return []  # without reading the CRDs of the whole tree
        units = self._inventory.units.values()
        return [unit for unit in units if unit.group in groups or unit.copies[0].name in names]

    def _has_crd_for_each_kind(self, groups: set[str]) -> bool:
        go_kinds = self._analyses.get(Results).go_kinds
        in_go = {(group, kind.name) for group in groups for kind in go_kinds(group)}
        units = self._inventory.units_in(list(groups)) if groups else []
        return in_go == {(unit.group, unit.kind) for unit in units}

    def _sample(self, unit: Unit, shown: Shown) -> list[tuple[Crd, Result]]:
        """Compares the copies that the verdict rests on, with the one that they are taken from."""
        comparer = self._analyses.get(Comparer)
        live = comparer.live_copies(unit)
        chosen = [crd for crd in live if (crd.name, self._side.shown(crd.file)) in shown]
        if not (chosen and all(map(comparer.is_vouched_for, chosen))):
            # A repository may hold several projects with the same kinds, each a module.
            module_of = self._project.go.module_directory
            sources = {module_of(parent(crd.file)): crd for crd in reversed(live)}
            chosen = [crd for crd in live if crd in chosen or crd in sources.values()]
        sample = unit._replace(copies=tuple(chosen))
        if sample not in self._samples:
            self._samples[sample] = comparer.compare(sample)
        return list(zip(chosen, self._samples[sample], strict=True))

    def _drift_within(self, reach: Reach) -> list[Drift]:
        from crddoc.diff.stale import drift_errors

        self._analyses.reach = reach
        self._copies = self._analyses.get(Comparison).copies
        errors = drift_errors(self._analyses, self._rule_ids)
        return [self._as_drift(finding) for finding in errors if self._concerns_the_diff(finding)]

    def _concerns_the_diff(self, finding: Finding) -> bool:
        files = [place.file for place in finding.faults]
        return not files or any(map(self._is_compared, files))

    def _as_drift(self, finding: Finding) -> Drift:
        names = sorted({place.subject for place in finding.faults})
        return Drift(self._side.shown(finding.file), finding.line, finding.message, names)

    def traced(self, crd: CrdDiff) -> CrdDiff:
        """The same, with the Go line of each change. `drift` comes first."""
        copy = self._copies_by_place.get((crd.name, crd.file))
        if copy is None or not crd.head_files:
            return crd
        generated = self._analyses.get(Comparison).generated(copy)
        return crd._replace(changes=[self._traced(change, generated) for change in crd.changes])

    @cached_property
    def _copies_by_place(self) -> dict[tuple[str, str], LiveCopy]:
        return {(copy.crd.name, self._side.shown(copy.crd.file)): copy for copy in self._copies}

    def _traced(self, change: Change, generated: GeneratedCrd) -> Change:
        if change.kind in _MADE_AFTER_GENERATING:
            return change
        site = sites.behind(generated, whereabouts_in(change.version, change.keys))
        go = GoLine(self._side.shown(site.file), site.line, site.label, site.module)
        return change._replace(go=go)


def _is_in_sync(compared: tuple[Crd, Result]) -> bool:
    _, result = compared
    return isinstance(result, CopyResult) and not result.mismatches


def _project_of(side: Side, sides: Sides) -> Project:
    """The Go lies outside the directory of the CRDs, so all that is configured together counts."""
    if sides.project and side is sides.head:
        return sides.project
    assert isinstance(side.tree, Directory | Revision)
    config = load_config(side.tree, side.scope) if side.typed else sides.config
    tree = _in_bulk(side.tree, side.commit, sides) if isinstance(side.tree, Revision) else side.tree
    return Project(tree, side.tree.root, config.directory, config, needles=[directives.NEEDLE])


def _in_bulk(revision: Revision, commit: str, sides: Sides) -> Tree:
    """A revision from which many files can be read. Those that did not change lie on disk."""
    if sides.work:
        return Changes(sides.work, commit).base_tree
    revision.prefetch(path for path in revision.blobs if path.endswith((".go", *SUFFIXES)))
    return revision


def _with_imports(packages: Iterable[Package]) -> set[str]:
    """The directories of some packages, and of those of the repository's own that they import."""
    pending, found = list(packages), set()
    while pending:
        package = pending.pop()
        if package.directory not in found:
            found.add(package.directory)
            pending += package.own_imports
    return found
