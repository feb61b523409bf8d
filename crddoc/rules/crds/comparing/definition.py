"""Compares the CRD around its schemas: names, metadata, versions and their settings."""

from collections.abc import Iterable
from typing import Any

from crddoc.controllergen.generate import GeneratedCrd
from crddoc.controllergen.kinds import crd_markers
from crddoc.readers.crd.model import GENERATOR_ANNOTATION, Version, versions
from crddoc.readers.go.packages import Declared
from crddoc.readers.yaml import Keys, dig
from crddoc.rules.crds import sites
from crddoc.rules.crds.comparing.committed import Committed
from crddoc.rules.crds.comparing.doubts import is_empty
from crddoc.rules.crds.comparing.ledger import PRINTED_BY_HELM, Ledger
from crddoc.rules.crds.comparing.repairs import is_certain, plain
from crddoc.rules.crds.locations import generator_of
from crddoc.rules.crds.model import DriftRule, Mismatch, Repair, Site
from crddoc.schema.compare import ABSENT, FIELD, same_value
from crddoc.schema.walk import count_nodes

VERSIONS = ("spec", "versions")
ANNOTATION_KEYS = ("metadata", "annotations", GENERATOR_ANNOTATION)
METADATA_SECTIONS = (("metadata", "labels"), ("metadata", "annotations"))

_NAMES = ("spec", "names")
_SWITCHES = ("served", "storage", "deprecated")
_VERSION_SETTINGS = (
    *_SWITCHES,
    *("deprecationWarning", "additionalPrinterColumns", "selectableFields", "subresources"),
)
_FILLED_IN_BY_THE_SERVER = ("singular", "listKind")
# The keyword of the marker that gives a setting, where that is not the setting's own name.
_MARKER_KEYWORDS = {"deprecationWarning": "deprecated"}
# In the generator's own file, whatever else stands in these mappings goes at regeneration.
_COMPARED_ELSEWHERE = {
    (): ("apiVersion", "kind", "metadata", "spec"),
    ("metadata",): ("name", "labels", "annotations"),
    ("spec",): ("group", "names", "scope", "versions"),
}


class DefinitionComparison:
    """Enters in a ledger what differs outside the schemas.

    `is_exact`: the file holds what the generator writes, and nothing else.
    """

    def __init__(
        self,
        generated: GeneratedCrd,
        expected: dict[str, Any],
        committed: Committed,
        is_exact: bool,
        ledger: Ledger,
    ) -> None:
        self._generated = generated
        self._expected = expected  # after the build's edits
        self._committed = committed
        self._is_exact = is_exact
        self._ledger = ledger
        self._release = generated.options.release

    def compare_names(self) -> None:
        site = self._marked_site("names")
        if self._is_renamed():
            return
        for name in ("plural", "singular", "listKind", "shortNames", "categories"):
            is_omitted = dig(self._committed.body, *_NAMES, name) is None
            if self._is_exact or not (is_omitted and name in _FILLED_IN_BY_THE_SERVER):
                self._compare((*_NAMES, name), name, site)
        self._compare(("spec", "scope"), "scope", site)
        self._compare_name(site)

    def _is_renamed(self) -> bool:
        """Whether the Go spells the kind in another case, which is one fault with one repair."""
        ours, theirs = dig(self._expected, *_NAMES), dig(self._committed.body, *_NAMES)
        if ours["kind"] == theirs.get("kind"):
            return False
        repair = Repair(_NAMES, ours), Repair(("metadata", "name"), self._generated.name)
        site = sites.kind_site(self._last_kind)
        keys = (*_NAMES, "kind")
        self._add("crd-orphaned", site, "", keys, "kind", ours["kind"], theirs["kind"], repair)
        return True

    def _compare_name(self, site: Site) -> None:
        """The CRD's name follows from its plural, so a changed plural is one fault."""
        keys = ("metadata", "name")
        mismatches = self._ledger.mismatches
        for index, mismatch in enumerate(mismatches):
            if mismatch.keys == (*_NAMES, "plural"):
                repair = Repair(keys, dig(self._expected, *keys))
                mismatches[index] = mismatch._replace(repairs=(*mismatch.repairs, repair))
                return
        self._compare(keys, "name", site)

    def compare_metadata(self) -> None:
        """Labels and annotations that markers set. A copy may well have others."""
        committed = self._committed
        if committed.going and not self._is_exact:
            self._follow_removals()
        may_be_templated = committed.is_template and not self._is_exact
        if may_be_templated or not generator_of(committed.crd):
            return
        site = self._marked_site("metadata")
        for section in METADATA_SECTIONS:
            for key in self._keys_of(section):
                if key != GENERATOR_ANNOTATION:
                    self._compare((*section, key), f"{section[-1]}[{key}]", site)

    def _follow_removals(self) -> None:
        """Only the generator's own file shows that a label came from a marker which is gone."""
        committed, site = self._committed, self._marked_site("metadata")
        stale = {
            keys: value
            for keys, value in committed.going.items()
            if value_at(committed.body, keys) == value and value_at(self._expected, keys) is ABSENT
        }
        for keys, value in stale.items():
            section = keys[:-1]
            is_emptied = all((*section, key) in stale for key in dig(committed.body, *section))
            repairs = [Repair(section if is_emptied else keys, ABSENT)]
            if is_emptied and committed.prints_into(section):
                repairs = []
            keyword = f"{section[-1]}[{keys[-1]}]"
            self._add("marker-drift", site, "", keys, keyword, ABSENT, value, repairs)

    def compare_generator(self) -> None:
        self._compare(ANNOTATION_KEYS, GENERATOR_ANNOTATION, sites.kind_site(self._last_kind))

    def compare_the_rest(self) -> None:
        site = sites.kind_site(self._last_kind)
        for holder, others in _COMPARED_ELSEWHERE.items():
            for key in self._keys_of(holder):
                if key not in others:
                    self._compare((*holder, key), key, site)

    def _keys_of(self, holder: Keys) -> list[str]:
        """A build may fill in what it adds to a copy later, as kustomize does with `$(NAME)`."""
        exact_sides = [self._expected, self._committed.body]
        sides = exact_sides if self._is_exact else [self._generated.body]
        mappings = (dig(side, *holder) for side in sides)
        return list({key: None for one in mappings if isinstance(one, dict) for key in one})

    def compare_versions(self) -> None:
        """Versions on one side only. If the two sides share none, the kind has moved."""
        ours = {version.name: version for version in versions(self._expected)}
        theirs = {version.name: version for version in self._committed.versions}
        has_moved = ours.keys().isdisjoint(theirs)
        for name, version in theirs.items():
            if name not in ours:
                self._add_extra_version("crd-orphaned" if has_moved else "field-drift", version)
        for name, version in ours.items():
            if name not in theirs:
                self._add_new_version("crd-missing" if has_moved else "field-drift", version)

    def _add_extra_version(self, rule: DriftRule, version: Version) -> None:
        site = sites.kind_site(self._last_kind)
        can_be_replaced = rule == "field-drift" or is_certain(dig(self._expected, *VERSIONS))
        repairs = [Repair(version.keys, ABSENT)] if can_be_replaced else []
        self._add(rule, site, version.name, version.keys, FIELD, ABSENT, True, repairs)
        mismatch = self._ledger.mismatches.pop()
        self._ledger.mismatches.append(mismatch._replace(extra_nodes=count_nodes(version.schema)))

    def _add_new_version(self, rule: DriftRule, version: Version) -> None:
        later = (one.keys[-1] for one in self._committed.versions if one.name > version.name)
        index = next(later, len(self._committed.versions))
        repair = Repair((*VERSIONS, index), plain(version.entry), is_new_item=True)
        repairs = [repair] if is_certain(version.entry) else []
        site = sites.kind_site(self._generated.versions.get(version.name, self._last_kind))
        self._add(rule, site, version.name, VERSIONS, FIELD, True, ABSENT, repairs)

    def compare_settings(self, ours: Version, theirs: Version) -> None:
        kind = self._generated.versions.get(ours.name, self._last_kind)
        for setting in _VERSION_SETTINGS:
            expected = ours.entry.get(setting, ABSENT)
            actual = theirs.entry.get(setting, ABSENT)
            if self._agree((*ours.keys, setting), expected, actual):
                continue
            repairs = [Repair((*theirs.keys, setting), expected)]
            if setting == "additionalPrinterColumns":  # they come and go with `subresources: {}`
                subresources = ours.entry.get("subresources", ABSENT)
                if is_empty(subresources) and is_empty(theirs.entry.get("subresources")):
                    repairs.append(Repair((*theirs.keys, "subresources"), subresources))
            if setting in _SWITCHES and ABSENT in (expected, actual):
                expected, actual = expected is True, actual is True
            keyword = _MARKER_KEYWORDS.get(setting, setting)
            site = sites.setting_site(kind, keyword, actual, self._release)
            keys = (*theirs.keys, setting)
            self._add("marker-drift", site, ours.name, keys, setting, expected, actual, repairs)

    def _compare(self, keys: Keys, keyword: str, site: Site) -> None:
        expected = value_at(self._expected, keys)
        actual = value_at(self._committed.body, keys)
        if not self._agree(keys, expected, actual):
            repair = _repair_of(self._expected, keys)
            self._add("marker-drift", site, "", keys, keyword, expected, actual, [repair])

    def _agree(self, keys: Keys, expected: Any, actual: Any) -> bool:
        """Whether there is no drift. What cannot be told is counted on the way."""
        committed = self._committed
        if same_value(expected, actual) or committed.renders_as(actual, expected):
            return True
        if is_empty(expected) and is_empty(actual) and not self._is_exact:
            return True  # tools that rewrite a CRD add and drop empty settings
        reason = self._generated.unsettled.get(keys, "")
        if committed.prints_value(actual, expected):
            reason = PRINTED_BY_HELM
        if reason:
            self._ledger.unchecked.setdefault(reason, 0)
        return bool(reason)

    def _add(
        self,
        rule: DriftRule,
        site: Site,
        version: str,
        keys: Keys,
        keyword: str,
        expected: Any,
        actual: Any,
        repairs: Iterable[Repair],
    ) -> None:
        self._ledger.mismatches.append(
            Mismatch(rule, site, version, "", keys, keyword, expected, actual, tuple(repairs))
        )

    @property
    def _last_kind(self) -> Declared:
        return list(self._generated.versions.values())[-1]

    def _marked_site(self, keyword: str) -> Site:
        """The marker that sets something for the whole CRD, in whichever version has one."""
        for kind in reversed(self._generated.versions.values()):
            if any(marker.spec.keyword == keyword for marker in crd_markers(kind, self._release)):
                return sites.setting_site(kind, keyword, None, self._release)
        return sites.kind_site(self._last_kind)


def value_at(body: dict[str, Any], keys: Keys) -> Any:
    """Like `dig`, but ABSENT for a missing key, since null is a value."""
    holder = dig(body, *keys[:-1])
    return holder.get(keys[-1], ABSENT) if isinstance(holder, dict) else ABSENT


def _repair_of(expected: dict[str, Any], keys: Keys) -> Repair:
    """Removing the last label removes `labels` too."""
    while len(keys) > 1 and value_at(expected, keys[:-1]) is ABSENT:
        keys = keys[:-1]
    return Repair(keys, value_at(expected, keys))
