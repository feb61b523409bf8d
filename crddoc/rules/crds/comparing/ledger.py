"""What the comparison of one copy has found so far."""

from collections import Counter
from copy import copy

from crddoc.rules.crds.model import Mismatch, SchemaPlace

PRINTED_BY_HELM = "a Helm action prints part of the CRD"


class Ledger:
    def __init__(self) -> None:
        self.mismatches: list[Mismatch] = []
        self.shared_nodes = 0  # those that both sides have
        self.doubted: set[SchemaPlace] = set()  # of those, the ones that are not fully compared
        self.unchecked: Counter[str] = Counter()  # schema nodes, by reason
        self.absent_sources: set[str] = set()  # the reasons that a download would remove

    def doubt(self, node: SchemaPlace, reason: str) -> None:
        """Count a node as unchecked, for the first of its reasons."""
        if node not in self.doubted:
            self.doubted.add(node)
            self.unchecked[reason] += 1

    def without(self, excused: list[Mismatch], reason: str) -> "Ledger":
        """The same, with the nodes of some mismatches counted as unchecked."""
        gone = set(map(id, excused))
        ledger = copy(self)
        ledger.mismatches = [one for one in self.mismatches if id(one) not in gone]
        ledger.doubted, ledger.unchecked = self.doubted.copy(), self.unchecked.copy()
        ledger.unchecked[reason] += sum(one.extra_nodes for one in excused)
        for mismatch in excused:
            if mismatch.is_at_shared_node:
                ledger.doubt(mismatch.node, reason)
        return ledger
