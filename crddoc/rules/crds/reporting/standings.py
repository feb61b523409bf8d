"""Notices when a small change makes a copy count, or stop counting, as generated from the Go.

That bears on which kinds lack a CRD and which CRDs lack Go, and only a whole check can tell.
"""

from collections.abc import Iterator

from crddoc.findings import Unsettled
from crddoc.reach import Reach
from crddoc.rules.crds.comparer import Comparer
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.earlier import Earlier
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.crds.model import CopyResult, Standing, standing_of

# These rest on a copy's path and header, or on the configuration.
_SETTLED = (Standing.FROZEN, Standing.CONFIGURED)


class Standings:
    def __init__(
        self,
        inventory: Inventory,
        comparison: Comparison,
        comparer: Comparer,
        earlier: Earlier,
        reach: Reach,
    ) -> None:
        self._inventory = inventory
        self._comparison = comparison
        self._comparer = comparer
        self._earlier = earlier
        self._reach = reach

    def changed(self) -> Iterator[Unsettled]:
        if self._reach.is_everything or not self._earlier.changed_paths:
            return
        if self._may_compare_nothing():
            yield Unsettled("")
        for unit in self._comparison.units:
            is_own_kind = any(map(self._comparer.is_vouched_for, unit.copies))
            for crd in unit.copies:
                result = self._comparison.results[crd]
                is_live = isinstance(result, CopyResult)
                is_settled = standing_of(result) in _SETTLED
                if is_settled or (is_live and is_own_kind):
                    continue
                if is_live != bool(self._earlier.live_copy(crd)):
                    yield Unsettled(crd.file)

    def _may_compare_nothing(self) -> bool:
        """A project in which no CRD can be compared must not pass, however small the change."""
        if self._comparison.units:
            return not self._comparison.copies
        return bool(self._inventory.groups) and not self._inventory.units
