"""What the API server makes of a copy. It is worked out while the copy is loaded for comparing."""

from collections.abc import Iterator
from typing import Any

from crddoc.analyses import Selection
from crddoc.controllergen.gaps import gaps_in
from crddoc.project import Project
from crddoc.readers.crd.model import Crd
from crddoc.rules.crds import sites
from crddoc.rules.crds.comparing.trial import Trial
from crddoc.rules.crds.locations import generator_of
from crddoc.rules.crds.model import Mismatch, Objection
from crddoc.schema.server.install import Whereabouts, refusals, whereabouts
from crddoc.schema.server.nodes import SchemaInspector
from crddoc.schema.server.refusal import Refusal
from crddoc.schema.server.size import crd_size, size_limits

_Refusals = dict[tuple[Whereabouts, str], Refusal]  # by place and message


class Admission:
    def __init__(self, project: Project, selection: Selection) -> None:
        self._selection = selection
        self._inspector = SchemaInspector()
        limits = size_limits(project.config.settings.size_budget)
        self._least_size = min(limit.near for limit in limits)

    def size_of(self, crd: Crd, body: dict[str, Any]) -> int:
        """0 for one that is far from every limit: JSON is never twice as long as its YAML."""
        may_matter = 2 * len(crd.document.source) >= self._least_size
        return crd_size(body) if may_matter and "crd-too-large" in self._selection else 0

    def objections(self, trial: Trial) -> tuple[Objection, ...]:
        is_part = trial.options.gates is not None  # to be merged with those of other gates
        if is_part or "crd-invalid" not in self._selection:
            return ()
        return tuple(self._objections(trial))

    def _objections(self, trial: Trial) -> Iterator[Objection]:
        expected, is_template = trial.edited.expected, trial.committed.is_template
        committed = self._refusals(trial.actual)
        generated = self._refusals(expected) if trial.mismatches or is_template else committed
        for key, refusal in committed.items():
            # Only Helm knows what a template's actions print, and so whether that mends it.
            if key in generated or not is_template:
                yield Objection(refusal, key[0], is_committed=True, is_generated=key in generated)
        for key, refusal in generated.items():
            if key not in committed and _comes_with_regenerating(key[0], trial):
                yield Objection(refusal, key[0], is_committed=False, is_generated=True)

    def _refusals(self, body: dict[str, Any]) -> _Refusals:
        found = refusals(body, self._inspector)
        return {(whereabouts(body, one.keys), one.message): one for one in found}


def _comes_with_regenerating(where: Whereabouts, trial: Trial) -> bool:
    """Whether the Go has changed at a place, and it is certain what will be written there."""
    if trial.plan.recipe.doubts or trial.edited.unread:
        return False
    if not (trial.plan.run or generator_of(trial.committed.crd)):
        return False  # nothing shows that controller-gen makes it
    if not any(_bears_on(mismatch, where) for mismatch in trial.mismatches):
        return False
    root = trial.generated.schemas.get(where.version)
    if root is None:
        return not trial.generated.unsettled
    node = sites.trail(root, where.node or ())[-1]
    return not gaps_in(node if node.origins else root)


def _bears_on(mismatch: Mismatch, where: Whereabouts) -> bool:
    if where.node is None:
        return mismatch.keyword in where.rest
    is_below = mismatch.version == where.version and mismatch.path.startswith(where.path)
    return is_below and mismatch.keyword != "description"
