"""Tells a copy that lags behind the generator's own file from a CRD that lags behind its Go."""

from functools import cached_property

from crddoc.readers.crd.model import Crd
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.model import LiveCopy
from crddoc.rules.crds.reporting.advice import Stale


class Sources:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison

    def of(self, copy: LiveCopy) -> LiveCopy:
        """The copy nearest to the generator, of those that come from the same Go."""
        copies = self._comparison.copies_by_kind[copy.crd.group, copy.crd.kind]
        directories = set(copy.packages.values())
        return next(one for one in copies if not directories.isdisjoint(one.packages.values()))

    def is_in_copy_only(self, stale: Stale) -> bool:
        return stale.mismatch.spot not in self._spots[self.of(stale.copy).crd]

    @cached_property
    def _spots(self) -> dict[Crd, set[tuple[str, str, str]]]:
        copies = self._comparison.copies
        return {crd: {one.spot for one in result.mismatches} for crd, result in copies}
