"""Sorts the differences between an expected schema and a committed one into drift and doubt."""

from collections.abc import Iterable
from typing import Any

from crddoc.controllergen.known import META
from crddoc.controllergen.nodes import Node
from crddoc.controllergen.release import Release
from crddoc.readers.crd.model import Version
from crddoc.rules.crds import sites
from crddoc.rules.crds.comparing import repairs
from crddoc.rules.crds.comparing.committed import Committed
from crddoc.rules.crds.comparing.doubts import moved_into_all_of, says_nothing, why_unsettled
from crddoc.rules.crds.comparing.ledger import PRINTED_BY_HELM, Ledger
from crddoc.rules.crds.comparing.repairs import doubts_of, names_in
from crddoc.rules.crds.locations import generator_of
from crddoc.rules.crds.model import DriftRule, Mismatch, Repair, Site
from crddoc.schema.compare import ABSENT, FIELD, Difference, differences
from crddoc.schema.walk import ELEMENTS, count_nodes, schema_path

# The API server adds these to a schema that lacks them.
_IMPLIED = [("properties", name) for name in ("apiVersion", "kind", "metadata")]


class SchemaComparison:
    """One version of one copy. `is_exact`: even an empty keyword would go at regeneration."""

    def __init__(
        self, root: Node, committed: Committed, version: Version, release: Release, is_exact: bool
    ) -> None:
        self._root = root
        self._committed = committed
        self._version = version
        self._release = release
        self._is_exact = is_exact

    def enter_in(self, ledger: Ledger) -> None:
        found = differences(self._root, self._version.schema or {})
        for difference in self._without_consequences(found):
            if reason := self._why_unchecked(difference):
                ledger.unchecked[reason] += _nodes_in(difference, difference.new)
                causes = doubts_of(difference.old_node).unresolved
                ledger.absent_sources.update(cause.reason for cause in causes if cause.absent)
                if _concerns_its_node(difference):
                    ledger.doubt((self._version.name, difference.path), reason)
            else:
                ledger.mismatches += self._mismatches(difference)
        uncommitted = sum(_nodes_in(difference, difference.old) for difference in found)
        ledger.shared_nodes += self._root.size - uncommitted

    def _without_consequences(self, found: list[Difference]) -> Iterable[Difference]:
        """A changed type is one fault, whatever else it changes at and below its node."""
        types = (difference for difference in found if difference.keyword == "type")
        retyped = {difference.keys for difference in types if not self._why_unchecked(difference)}
        for difference in found:
            keys = difference.keys
            if any(keys[:length] in retyped for length in range(len(keys))):
                continue
            if keys not in retyped or difference.keyword in ("type", "description"):
                yield difference

    def _why_unchecked(self, difference: Difference) -> str:
        committed, expected, actual = self._committed, difference.old, difference.new
        if committed.renders_as(actual, expected):
            return ""
        if difference.keyword != FIELD and committed.prints_value(actual, expected):
            return PRINTED_BY_HELM
        holder = difference.keys[:-1] if difference.keyword == FIELD else difference.keys
        if actual is ABSENT and committed.prints_into(self._version.schema_keys + holder):
            return PRINTED_BY_HELM
        return why_unsettled(difference)

    def _mismatches(self, difference: Difference) -> list[Mismatch]:
        if self._committed.renders_as(difference.new, difference.old):
            return []
        difference = difference._replace(new=self._committed.rendered(difference.new))
        if difference.keyword == FIELD:
            return self._field(difference)
        if says_nothing(difference) and not self._is_exact:
            return []
        by_keyword = {"description": self._description, "required": self._required}
        return by_keyword.get(difference.keyword, self._marker)(difference)

    def _description(self, difference: Difference) -> list[Mismatch]:
        nodes = sites.trail(self._root, difference.keys)
        site = sites.comment_site(nodes, difference.new, self._release)
        types = () if "description" in nodes[-1] else sites.type_sites(nodes, with_inlined=False)
        fixes = repairs.keyword_repairs(difference, ["description"])
        return [self._mismatch("description-drift", site, difference, fixes)._replace(types=types)]

    def _marker(self, difference: Difference) -> list[Mismatch]:
        keyword, ours, theirs = difference.keyword, difference.old_node, difference.new_node
        moved = set(moved_into_all_of(ours)) ^ set(moved_into_all_of(theirs))
        if keyword in moved:
            return []  # the difference in `allOf` says so
        if keyword == "type":
            changed = [one for one in ours | theirs if one != "description"]
            is_known = repairs.is_certain(ours)
            fixes = repairs.keyword_repairs(difference, changed) if is_known else []
        else:
            along = sorted(moved) if keyword == "allOf" else []
            fixes = repairs.keyword_repairs(difference, [keyword, *along])
        marked = next(iter(moved_into_all_of(ours)), "") if keyword == "allOf" else keyword
        nodes = sites.trail(self._root, difference.keys)
        if site := sites.marker_site(nodes, marked, difference.new, self._release):
            return [self._mismatch("marker-drift", site, difference, fixes)]
        mismatch = self._mismatch("marker-drift", sites.declaration_site(nodes), difference, fixes)
        return [mismatch._replace(types=sites.type_sites(nodes))]

    def _field(self, difference: Difference) -> list[Mismatch]:
        keys, expected = difference.keys, difference.old
        nodes = sites.trail(self._root, keys)
        fixes = repairs.field_repairs(difference)
        if expected is ABSENT:
            extra = difference._replace(new=True)
            mismatch = self._mismatch("field-drift", sites.struct_site(nodes), extra, fixes)
            size = count_nodes(difference.new)
            return [mismatch._replace(extra_nodes=size, types=sites.type_sites(nodes))]
        is_implied = keys in _IMPLIED and not generator_of(self._committed.crd)
        if is_implied or doubts_of(expected).may_be_absent:
            return []
        site = sites.declaration_site(nodes)
        if isinstance(expected, Node) and not expected.origins:
            site = site._replace(module=META)  # the generator has ObjectMeta's fields built in
        return [self._mismatch("field-drift", site, difference._replace(old=True), fixes)]

    def _required(self, difference: Difference) -> list[Mismatch]:
        """Names of fields that only one side has are left to that field's mismatch."""
        keys, ours, theirs = difference.keys, difference.old_node, difference.new_node
        expected, actual = names_in(difference.old), names_in(difference.new)
        our_fields = names_in(ours.get("properties"))
        their_fields = names_in(theirs.get("properties"))
        fixes = [repairs.required_repair(keys, ours, theirs)]
        mismatches = []
        for name in sorted((expected ^ actual) & our_fields & their_fields):
            field_keys = (*keys, "properties", name)
            site = sites.blame(self._root, field_keys, "required", self._release)
            presence = difference._replace(old=name in expected, new=name in actual)
            mismatch = self._mismatch("marker-drift", site, presence, fixes)
            mismatches.append(mismatch._replace(path=schema_path(field_keys)))
        strays = sorted(actual - expected - our_fields - their_fields)
        if strays and not doubts_of(ours).unknown_fields:
            site = sites.struct_site(sites.trail(self._root, keys))
            stray = difference._replace(old=ABSENT, new=strays)
            mismatches.append(self._mismatch("marker-drift", site, stray, fixes))
        return mismatches

    def _mismatch(
        self, rule: DriftRule, site: Site, difference: Difference, fixes: list[Repair]
    ) -> Mismatch:
        top, keyword = self._version.schema_keys, difference.keyword
        keys = top + difference.keys
        return Mismatch(
            rule,
            site,
            self._version.name,
            difference.path,
            keys if keyword == FIELD else (*keys, keyword),
            keyword,
            repairs.plain(difference.old),
            repairs.plain(difference.new),
            tuple(fix._replace(keys=top + fix.keys) for fix in fixes),
        )


def _nodes_in(difference: Difference, side: Any) -> int:
    """How many schema nodes one side of a difference holds."""
    if difference.keyword != FIELD and difference.keyword not in ELEMENTS:
        return 0
    return count_nodes(side)


def _concerns_its_node(difference: Difference) -> bool:
    """A field is a node of its own, and the root's `required` only follows from its fields."""
    is_required_of_root = difference.keyword == "required" and not difference.keys
    return difference.keyword != FIELD and not is_required_of_root
