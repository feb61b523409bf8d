"""Which sets should hold a kind's CRD, and do not."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from crddoc.analyses import Before
from crddoc.files.tree import join, parent
from crddoc.findings import Level
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.earlier import Earlier
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.crds.kinds.model import KindKey, ServedKind
from crddoc.rules.crds.kinds.outputs import Outputs
from crddoc.rules.crds.kinds.served import ServedKinds
from crddoc.rules.crds.kinds.sets import CrdSet, Kustomizations, SetForm, sets_of
from crddoc.rules.crds.recipes.recipes import generated_name


class Absence(NamedTuple):
    crd_set: CrdSet
    level: Level


class Absences:
    def __init__(
        self,
        inventory: Inventory,
        comparison: Comparison,
        served: ServedKinds,
        outputs: Outputs,
        kustomizations: Kustomizations,
        earlier: Earlier,
        old_kustomizations: Before[Kustomizations],
    ) -> None:
        self._inventory = inventory
        self._comparison = comparison
        self._served = served
        self._outputs = outputs
        self._kustomizations = kustomizations
        self._earlier = earlier
        self._old_kustomizations = old_kustomizations

    @cached_property
    def by_kind(self) -> dict[KindKey, list[Absence]]:
        """Every kind with no CRD at all is here, with or without a set that lacks it."""
        kinds = self._served.by_key
        found: dict[KindKey, list[Absence]] = {key: [] for key in kinds if not kinds[key].copies}
        for crd_set in self._sets if kinds else ():
            for key, level in self._lacking_from(crd_set):
                found.setdefault(key, []).append(Absence(crd_set, level))
        return found

    @cached_property
    def _sets(self) -> list[CrdSet]:
        copies = self._comparison.copies
        return [*sets_of(self._inventory.project.tree, copies), *self._kustomizations.sets(copies)]

    @cached_property
    def _kinds_by_set(self) -> dict[tuple[SetForm, str], set[KindKey]]:
        key_of = self._served.key_of
        return {(one.form, one.path): set(map(key_of, one.members)) for one in self._sets}

    @cached_property
    def _sets_by_kind(self) -> dict[KindKey, list[CrdSet]]:
        found = defaultdict(list)
        for crd_set in self._sets:
            for key in self._held_by(crd_set):
                found[key].append(crd_set)
        return found

    def _held_by(self, crd_set: CrdSet) -> set[KindKey]:
        return self._kinds_by_set[crd_set.form, crd_set.path]

    def _lacking_from(self, crd_set: CrdSet) -> Iterator[tuple[KindKey, Level]]:
        held = self._held_by(crd_set)
        modules = {key.module for key in held}
        lacking = {
            key: kind
            for key, kind in self._served.by_key.items()
            if key.module in modules and key not in held and self._is_missed(crd_set, kind)
        }
        is_aside = self._inventory.is_aside(crd_set.members[0].crd)
        for key, kind in lacking.items():
            if self._is_sent_by_build(kind, crd_set):
                yield key, "error"
            elif self._belongs_elsewhere(key, kind, crd_set, is_aside):
                continue
            elif level := self._level_by_company(kind, crd_set, lacking.values()):
                yield key, level

    def _is_missed(self, crd_set: CrdSet, kind: ServedKind) -> bool:
        """The generator makes a CRD even for a mere part of another kind, which few sets want."""
        if self._has_uncompared(crd_set, kind):
            return False
        if all(version.is_a_part for version in kind.versions):
            return self._is_sent_by_build(kind, crd_set) or self._was_in(crd_set, kind)
        return True

    def _has_uncompared(self, crd_set: CrdSet, kind: ServedKind) -> bool:
        """Whether the set has a copy of the kind that is left out, or could not be read."""
        if crd_set.form == "kustomization":
            listed = self._kustomizations.resources[crd_set.path]
            return any(path in listed for path in self._served.files_of(kind))
        return any(map(crd_set.holds_path, self._served.files_of(kind)))

    def _is_sent_by_build(self, kind: ServedKind, crd_set: CrdSet) -> bool:
        if crd_set.form == "kustomization":
            return False
        return any(map(crd_set.holds_path, self._outputs.destinations(kind)))

    def _is_filled_by_build(self, crd_set: CrdSet) -> bool:
        """Whether the build is seen to put every member there, and so decides what belongs."""
        members = (self._served.by_key.get(key) for key in self._held_by(crd_set))
        return all(kind and self._is_sent_by_build(kind, crd_set) for kind in members)

    def _belongs_elsewhere(
        self, key: KindKey, kind: ServedKind, crd_set: CrdSet, is_aside: bool
    ) -> bool:
        """Whether a set is not the place for a kind, whatever else it holds."""
        if is_aside:
            return not crd_set.is_generators_output or bool(kind.copies)
        if crd_set.form == "kustomization":
            return not self._forgets(crd_set, kind)
        if crd_set.is_generators_output:
            return any(copy.is_source for copy in kind.copies)
        # The CRDs may be split over several charts or bundles.
        held = self._held_by(crd_set)
        others = (one for one in self._sets_by_kind[key] if one.form == crd_set.form)
        return any(held.isdisjoint(self._held_by(other)) for other in others)

    def _level_by_company(
        self, kind: ServedKind, crd_set: CrdSet, lacking: Collection[ServedKind]
    ) -> Level | None:
        """A set that lacks one CRD of a group has forgotten it. One that lacks most is partial."""
        held = sum(key.group == kind.group for key in self._held_by(crd_set))
        peers = [one for one in lacking if one.group == kind.group] if held else lacking
        if all(map(self._is_new, peers)):
            return self._level_of_newcomer(kind, crd_set, has_its_group=bool(held))
        if not held or self._is_left_out_by_build(kind, crd_set):
            return None
        if len(peers) > 1:
            return "warning" if len(peers) < held else None
        return "error" if held > 1 else self._level_beside_one(kind, crd_set)

    def _level_of_newcomer(
        self, kind: ServedKind, crd_set: CrdSet, has_its_group: bool
    ) -> Level | None:
        """For a set that was complete. A plain directory may be for its own groups alone."""
        if self._is_left_out_by_build(kind, crd_set):
            return "warning" if kind.copies else None
        is_for_other_groups = crd_set.form == "directory" and not has_its_group
        return None if is_for_other_groups and kind.copies else "error"

    def _is_left_out_by_build(self, kind: ServedKind, crd_set: CrdSet) -> bool:
        return self._is_filled_by_build(crd_set) and not self._is_unlisted(kind)

    def _is_new(self, kind: ServedKind) -> bool:
        return not kind.copies or self._earlier.lacked_kind(kind.group, kind.name)

    def _level_beside_one(self, kind: ServedKind, crd_set: CrdSet) -> Level | None:
        """One CRD alone is hardly a set, unless it is the generator's own or the base had both."""
        if self._was_in(crd_set, kind) or any(copy.is_source for copy in crd_set.members):
            return "error"
        return None if crd_set.form == "directory" else "warning"

    def _was_in(self, crd_set: CrdSet, kind: ServedKind) -> bool:
        """Whether a set had a kind before the change."""
        files = self._earlier.files_with(kind.group, kind.name)
        if crd_set.form == "kustomization" and (old := self._old_kustomizations.get()):
            return any(path in files for path in old.resources.get(crd_set.path, ()))
        return any(map(crd_set.holds_path, files))

    def _is_unlisted(self, kind: ServedKind) -> bool:
        """A bundle that kustomize builds lacks whatever its kustomization has forgotten."""
        kustomizations = (one for one in self._sets if one.form == "kustomization")
        return any(self._forgets(one, kind) for one in kustomizations)

    def _forgets(self, kustomization: CrdSet, kind: ServedKind) -> bool:
        """Whether a kind's file lies beside those that it lists, and nothing mentions that file."""
        file = file_beside(kustomization, kind, self._outputs)
        return bool(file) and not self._kustomizations.mentions(kustomization.path, file)


def file_beside(kustomization: CrdSet, kind: ServedKind, outputs: Outputs) -> str:
    """The file of a kind that lies, or will lie, beside those that a kustomization lists."""
    if kind.copies:
        files = [copy.crd.file for copy in kind.copies]
    else:
        directory = parent(kustomization.members[0].crd.file)
        files = list(outputs.destinations(kind)) or [join(directory, generated_name(kind.crd_name))]
    return next(filter(kustomization.holds_path, files), "")
