"""Compares the CRDs of a project with its Go, once, for every rule that needs the result."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import TypeVar

from crddoc.analyses import Focus
from crddoc.controllergen.generate import GeneratedCrd
from crddoc.controllergen.nodes import Node
from crddoc.files.tree import parent
from crddoc.parallel import parallel_map
from crddoc.reach import Reach
from crddoc.readers.crd.model import Crd
from crddoc.rules.crds.choosing import stubs
from crddoc.rules.crds.choosing.binding import Binder
from crddoc.rules.crds.comparer import Comparer
from crddoc.rules.crds.go_kinds import kinds_declared_in
from crddoc.rules.crds.inventory import Inventory, Unit
from crddoc.rules.crds.locations import generator_of, is_aside
from crddoc.rules.crds.model import (
    CopyResult,
    GoKind,
    LiveCopy,
    Result,
)

# In all but the largest APIs, kinds share most types, which each worker would expand again.
_BYTES_SHARING_TYPES = 16_000_000
# Their findings may come from any unit, or depend on all.
_RULES_OF_WHOLE_KINDS = ("crd-missing", "crd-orphaned", "generator-error")

R = TypeVar("R")
Task = Callable[[dict[Crd, Result]], R]  # given the results for the copies of one kind


class Results:
    """The result for any copy. A unit is compared when it is first asked about."""

    def __init__(self, inventory: Inventory, binder: Binder, comparer: Comparer) -> None:
        self._inventory = inventory
        self._binder = binder
        self._comparer = comparer
        self._compared: dict[Crd, Result] = {}
        self._go_kinds: dict[str, list[GoKind]] = {}
        self._aliens_in = cache(self._find_aliens)

    def of(self, units: Sequence[Unit]) -> dict[Crd, Result]:
        self._compare(units)
        results = {crd: self._compared[crd] for unit in units for crd in unit.copies}
        for family in {_family(crd) for unit in units for crd in self._maybe_alien(unit)}:
            aliens = self._aliens_in(*family)
            results.update((crd, why) for crd, why in aliens.items() if crd in results)
        return results

    def go_kinds(self, group: str) -> list[GoKind]:
        if group not in self._go_kinds:
            self._go_kinds[group] = list(kinds_declared_in(self._binder.packages_of(group)))
        return self._go_kinds[group]

    def after_each(self, units: Sequence[Unit], task: Task[R]) -> list[R]:
        """Compare some units, and do a task for each in the process that has just loaded it."""
        new = self._not_compared(units)
        is_whole = len(new) == len(self._inventory.units)
        last_of_group = {unit.group: unit for unit in units if is_whole}

        def work(unit: Unit) -> tuple[list[Result], dict[str, list[GoKind]], R]:
            results = self._results_for(unit)
            # The process that has just parsed a group's Go also lists its kinds.
            is_last = last_of_group.get(unit.group) is unit
            go_kinds = {unit.group: self.go_kinds(unit.group)} if is_last else {}
            return list(results.values()), go_kinds, task(results)

        weights = list(map(_weight, units))
        self._comparer.prepare(new if sum(weights) < _BYTES_SHARING_TYPES else new[:1])
        worked = parallel_map(work, units, weights, self._inventory.project.progress)
        answers = []
        for unit, (results, go_kinds, answer) in zip(units, worked, strict=True):
            self._compared.update(zip(unit.copies, results, strict=True))
            self._go_kinds.update(go_kinds)
            answers.append(answer)
        return answers

    def _not_compared(self, units: Sequence[Unit]) -> list[Unit]:
        return [unit for unit in units if unit.copies[0] not in self._compared]

    def _results_for(self, unit: Unit) -> dict[Crd, Result]:
        if self._not_compared([unit]):
            self._compared.update(zip(unit.copies, self._comparer.compare(unit), strict=True))
        return {crd: self._compared[crd] for crd in unit.copies}

    def _compare(self, units: Sequence[Unit]) -> None:
        if new := self._not_compared(units):
            self.after_each(new, lambda results: None)

    def _maybe_alien(self, unit: Unit) -> Iterator[Crd]:
        """The Go of a kind that is generated here is no stub, but a copy may be written by hand."""
        for crd in unit.copies:
            result = self._compared[crd]
            if isinstance(result, CopyResult) and result.mismatches and result.agreement.nodes:
                is_own_kind = any(map(self._comparer.is_vouched_for, unit.copies))
                if result.looks_hand_written or not is_own_kind:
                    yield crd

    def _find_aliens(self, directory: str, group: str) -> Mapping[Crd, Result]:
        """The CRDs that the Go does not generate, of one group in one directory."""
        units = self._inventory.units_in([group])
        self._compare(units)
        copies = [crd for unit in units for crd in unit.copies]
        family = {crd: self._compared[crd] for crd in copies if parent(crd.file) == directory}
        if of_stubs := stubs.made_for_stubs(family):
            return of_stubs
        if is_aside(directory + "/", self._inventory.project.scope):
            return stubs.stand_ins(family)
        return {} if any(map(generator_of, copies)) else stubs.written_by_hand(family)


def _weight(unit: Unit) -> int:
    """Its copies share most of their loading."""
    return max(len(crd.document.source) for crd in unit.copies)


def _family(crd: Crd) -> tuple[str, str]:
    return parent(crd.file), crd.group


class Comparison:
    """The project's CRDs, compared with their Go."""

    def __init__(
        self, inventory: Inventory, comparer: Comparer, results: Results, reach: Reach, focus: Focus
    ) -> None:
        self._reach = reach
        self._inventory = inventory
        self._comparer = comparer
        self._results = results
        self._focus = focus

    @cached_property
    def units(self) -> list[Unit]:
        """Those within reach; with a focus, only the ones that can lead to its findings."""
        units = [unit for key, unit in self._inventory.units.items() if self._reach.has_kind(*key)]
        if any(one.rule in _RULES_OF_WHOLE_KINDS for one in self._focus.findings or ()):
            return units
        return [unit for unit in units if self._focus.concerns(unit.names)]

    @cached_property
    def results(self) -> dict[Crd, Result]:
        return self._results.of(self.units)

    @cached_property
    def copies(self) -> list[LiveCopy]:
        """The live ones. Of each kind, the generator's own file comes first."""
        return self.live_among(self.results)

    def live_among(self, results: dict[Crd, Result]) -> list[LiveCopy]:
        live = [LiveCopy(crd, one) for crd, one in results.items() if isinstance(one, CopyResult)]
        if len(live) < 2:
            return live
        remoteness = self._comparer.remoteness
        return sorted(live, key=lambda one: (one.crd.group, one.crd.kind, remoteness(one.crd)))

    def for_kinds(
        self, kinds: Collection[tuple[str, str]], task: Callable[[list[Crd]], R]
    ) -> list[R]:
        """A task's result for the live copies of each of some kinds that has any.

        If this is the first use of the comparison, no CRD is loaded twice.
        """

        def live(results: dict[Crd, Result]) -> list[Crd]:
            return [crd for crd, _ in self.live_among(results) if (crd.group, crd.kind) in kinds]

        def early(results: dict[Crd, Result]) -> tuple[int, list[R]]:
            copies = live(results)
            return len(copies), [task(copies)] if copies else []

        keys = {*kinds, *((unit.group, unit.kind) for unit in self.units)}
        units = [self._inventory.units[key] for key in sorted(keys)]
        answers = self._results.after_each(units, early)
        final = self._results.of(units)
        found: list[R] = []
        for unit, (count, answer) in zip(units, answers, strict=True):
            # Only a whole group shows that some of its copies are not generated after all.
            results = {crd: final[crd] for crd in unit.copies}
            found += answer if len(live(results)) == count else early(results)[1]
        return found

    @cached_property
    def copies_by_kind(self) -> dict[tuple[str, str], list[LiveCopy]]:
        by_kind = defaultdict(list)
        for copy in self.copies:
            by_kind[copy.crd.group, copy.crd.kind].append(copy)
        return dict(by_kind)

    @property
    def sources(self) -> list[LiveCopy]:
        """Of each kind, the generator's own files, or else the copy that is nearest to them."""
        by_kind = self.copies_by_kind.values()
        chosen = ([one for one in copies if one.is_source] or copies[:1] for copies in by_kind)
        return [copy for copies in chosen for copy in copies]

    def generated(self, copy: LiveCopy) -> GeneratedCrd:
        """What the Go generates for a copy, before the build's later edits."""
        return self._comparer.regenerate(copy)

    def schema(self, copy: LiveCopy, version: str) -> Node | None:
        return self.generated(copy).schemas.get(version)
