"""A renamed kind belongs wherever the CRD that it replaces was, even if no other CRD is there."""

from collections.abc import Iterator
from functools import cached_property

from crddoc.edits import CopyCrd, Edit, InsertItem
from crddoc.files.tree import join, parent
from crddoc.findings import Place
from crddoc.project import Project
from crddoc.readers.crd.model import GENERATOR_ANNOTATION, Crd
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.kinds.additions import Additions
from crddoc.rules.crds.kinds.model import ServedKind
from crddoc.rules.crds.kinds.orphans import Orphans
from crddoc.rules.crds.kinds.outputs import Outputs
from crddoc.rules.crds.kinds.sets import Kustomizations, home_of
from crddoc.rules.crds.locations import generator_of, stated_release, writes
from crddoc.rules.crds.recipes.recipes import generated_name
from crddoc.rules.crds.reporting.causes import excerpt_of


class Successions:
    def __init__(
        self,
        project: Project,
        comparison: Comparison,
        outputs: Outputs,
        orphans: Orphans,
        additions: Additions,
        kustomizations: Kustomizations,
    ) -> None:
        self._tree = project.tree
        self._comparison = comparison
        self._outputs = outputs
        self._orphans = orphans
        self._additions = additions
        self._kustomizations = kustomizations

    def edits(self, kind: ServedKind) -> Iterator[Edit]:
        """Add a kind to the sets that have no live CRD left, which `absences` does not see."""
        replaced = self._copies_replaced_by(kind)
        if not (replaced and (runs := self._outputs.runs_for(kind))):
            return
        for old in replaced:
            path = join(parent(old.file), generated_name(kind.crd_name))
            body = self._additions.body_from(runs[0], kind, path, stated_release(old))
            if body is None:
                continue
            is_generators_own = any(writes(run, old.file) for run in runs)
            if not is_generators_own and home_of(self._tree, old) not in self._live_homes:
                metadata = {
                    "name": old.name,
                    "annotations": {GENERATOR_ANNOTATION: generator_of(old)},
                }
                yield CopyCrd(excerpt_of(old), old.keys, body, metadata, _place(kind, old.file))
            if old.file.endswith(generated_name(old.name)):
                yield from self._entries(kind, old, path)

    def _copies_replaced_by(self, kind: ServedKind) -> list[Crd]:
        """An orphan of the same kind, or else one of the same group if the kind is new."""
        certain = [orphan.copies for orphan in self._orphans.found if orphan.is_certain]
        same_kind = (copies for copies in certain if copies[0].kind == kind.name)
        same_group = (copies for copies in certain if copies[0].group == kind.group)
        return next(same_kind, []) or ([] if kind.copies else next(same_group, []))

    def _entries(self, kind: ServedKind, old: Crd, path: str) -> Iterator[Edit]:
        live = {copy.crd.file for copy in self._comparison.copies}
        for document, (holder, index) in self._kustomizations.entries_for(old):
            if live.isdisjoint(self._kustomizations.resources[document.file]):
                entry = self._kustomizations.spelled(document.file, path)
                yield InsertItem(document, (holder, index), entry, _place(kind, document.file))

    @cached_property
    def _live_homes(self) -> set[tuple[str, str]]:
        return {home_of(self._tree, copy.crd) for copy in self._comparison.copies}


def _place(kind: ServedKind, file: str) -> Place:
    return Place(file, 1, "has only the CRD that it replaces", kind.crd_name)
