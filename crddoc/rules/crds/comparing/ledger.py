"""What the comparison of one copy has found so far."""

from collections import Counter

from crddoc.rules.crds.model import Mismatch

PRINTED_BY_HELM = "a Helm action prints part of the CRD"


class Ledger:
    def __init__(self) -> None:
        self.mismatches: list[Mismatch] = []
        self.compared = 0  # schema nodes
        self.unchecked: Counter[str] = Counter()  # schema nodes, by reason
        self.absent_sources: set[str] = set()  # the reasons that a download would remove

    def without(self, excused: list[Mismatch], reason: str) -> "Ledger":
        """The same, with the nodes of some mismatches counted as unchecked."""
        gone = set(map(id, excused))
        doubted = {(one.version, one.path) for one in excused if one.path and one.keyword}
        ledger = Ledger()
        ledger.mismatches = [one for one in self.mismatches if id(one) not in gone]
        ledger.compared = self.compared - len(doubted)
        ledger.unchecked = self.unchecked.copy()
        ledger.absent_sources = self.absent_sources
        ledger.unchecked[reason] += len(doubted) + sum(one.extra_nodes for one in excused)
        return ledger
