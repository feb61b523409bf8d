"""Sorts the differences between an expected schema and a committed one into drift and doubt."""

import operator
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from crddoc.controllergen.known import META
from crddoc.controllergen.markers import PRESERVE_UNKNOWN, RULES
from crddoc.controllergen.nodes import DOCUMENTATION, Node, make_node
from crddoc.controllergen.release import Release
from crddoc.controllergen.validation import IMMUTABLE
from crddoc.readers.crd.model import Version
from crddoc.readers.helm.actions import ACTION
from crddoc.readers.helm.masking import PLACEHOLDER, render_literals
from crddoc.readers.yaml import Keys
from crddoc.rules.crds import sites
from crddoc.rules.crds.model import PRUNED, Aspect, Mismatch, Site
from crddoc.rules.crds.settings import is_templated
from crddoc.schema.compare import ABSENT, FIELD, Difference, differences
from crddoc.schema.walk import ELEMENTS, Schema, count_nodes, schema_path

_BEYOND_MARKERS = ("oneOf", "anyOf", "not")
# The API server adds these to a schema that lacks them.
_IMPLIED = [("properties", name) for name in ("apiVersion", "kind", "metadata")]
_TEMPLATED = "a Helm action prints the value"


class Judged(NamedTuple):
    root: Node  # in the form that the committed schema has
    mismatches: list[Mismatch]
    compared: int
    unchecked: Counter[str]


def judge(root: Node, version: Version, release: Release, is_template: bool) -> Judged:
    committed = version.schema or {}
    found = differences(root, committed, operator.eq)
    if any(
        _other_form(difference.old_node, difference.new_node) is not None for difference in found
    ):
        root = _aligned(root, committed)
        found = differences(root, committed, operator.eq)
    return _Judge(root, version, release, is_template).judge(found)


def _other_form(node: Any, committed: Schema) -> Node | None:
    def shape(schema: Schema) -> tuple[bool, bool]:
        return "type" in schema, "properties" in schema

    if node.doubts.other_form is None or shape(node) == shape(committed):
        return None
    other: Node = node.doubts.other_form()
    return other if shape(other) == shape(committed) else None


def _aligned(node: Node, committed: Any) -> Node:
    """The expected schema, with each node that has two forms in the one that was committed."""
    if not isinstance(committed, dict) or node == committed:
        return node
    if (other := _other_form(node, committed)) is not None:
        node = other
    below: Schema = {
        keyword: _aligned(node[keyword], committed.get(keyword))
        for keyword in ELEMENTS
        if isinstance(node.get(keyword), Node)
    }
    if "properties" in node and isinstance(theirs := committed.get("properties"), dict):
        ours = node["properties"].items()
        below["properties"] = {name: _aligned(child, theirs.get(name)) for name, child in ours}
    return make_node(node | below, node.origins, node.doubts, node.inlined)


def _size(schema: Any) -> int:
    return schema.size if isinstance(schema, Node) else count_nodes(schema)


class _Judge:
    def __init__(self, root: Node, version: Version, release: Release, is_template: bool) -> None:
        self._root = root
        self._version = version
        self._release = release
        self._is_template = is_template
        self._doubted: dict[Keys, str] = {}  # nodes that both sides have
        self._unchecked: Counter[str] = Counter()
        self._uncommitted = 0

    def judge(self, found: list[Difference]) -> Judged:
        # A changed type is one fault, whatever else it changes at and below its node.
        retyped: Keys | None = None
        types = {d.keys for d in found if d.keyword == "type" and not self._doubt(d)}
        mismatches: list[Mismatch] = []
        for difference in found:
            keys, keyword = difference.keys, difference.keyword
            if keyword == FIELD or keyword in ELEMENTS:
                self._uncommitted += _size(difference.old)
            if keys in types:
                retyped = keys
            if retyped is not None and keys[: len(retyped)] == retyped:
                if keys != retyped or keyword not in ("type", "description"):
                    continue
            elif reason := self._doubt(difference):
                self._note_doubt(difference, reason)
                continue
            made = self._mismatches(difference)
            mismatches += (
                (m._replace(excuse=PRUNED) for m in made) if _is_pruned(difference) else made
            )
        self._unchecked.update(self._doubted.values())
        compared = self._root.size - self._uncommitted - len(self._doubted)
        return Judged(self._root, mismatches, compared, self._unchecked)

    def _note_doubt(self, difference: Difference, reason: str) -> None:
        if difference.keyword == FIELD or difference.keyword in ELEMENTS:
            self._unchecked[reason] += _size(difference.new)
        if difference.keyword != FIELD and (difference.keys or difference.keyword != "required"):
            self._doubted.setdefault(difference.keys, reason)

    def _doubt(self, difference: Difference) -> str:
        """Why the source cannot settle a difference, if it cannot."""
        keyword, expected, actual = difference.keyword, difference.old, difference.new
        node: Any = difference.old_node
        doubts = node.doubts
        if self._is_template and keyword != FIELD and _is_printed(expected, actual):
            return _TEMPLATED
        if keyword in doubts.keywords:
            return str(doubts.keywords[keyword])
        unknown = doubts.unknown_type or (
            doubts.unknown_fields if keyword not in DOCUMENTATION else ""
        )
        if unknown and not _contradicts(difference):
            return str(unknown)
        if keyword in _BEYOND_MARKERS and expected is ABSENT and _has_marker_for(node, keyword):
            return f"{keyword} comes from a marker that controller-gen does not have"
        if keyword == "allOf" and expected is ABSENT and doubts.keywords:
            return str(next(iter(doubts.keywords.values())))
        return ""

    def _mismatches(self, difference: Difference) -> Iterator[Mismatch]:
        keys, keyword, expected, actual = difference[:4]
        nodes = sites.trail(self._root, keys)
        if self._is_template and isinstance(actual, str):
            actual = render_literals(actual)
        if actual == expected and isinstance(actual, str):
            return
        if keyword == "description":
            if actual != "" or expected is not ABSENT:
                site = sites.comment_site(nodes, actual, self._release)
                shared = () if "description" in nodes[-1] else sites.type_sites(nodes, False)
                yield self._at("description", site, keys, keyword, expected, actual, shared)
        elif keyword == FIELD:
            yield from self._field(difference, nodes)
        elif keyword == "required":
            yield from self._required(difference)
        elif not _is_harmless(difference):
            marked = (
                next(iter(_in_all_of(difference.old_node)), "") if keyword == "allOf" else keyword
            )
            site_of_marker = sites.marker_site(nodes, marked, actual, self._release)
            site = site_of_marker or sites.site(sites.declaration(nodes), nodes)
            shared = () if site_of_marker else sites.type_sites(nodes)
            yield self._at("marker", site, keys, keyword, _plain(expected), actual, shared)

    def _field(self, difference: Difference, nodes: list[Node]) -> Iterator[Mismatch]:
        keys, _, expected, actual = difference[:4]
        if expected is ABSENT:
            mismatch = self._at("field", sites.struct_site(nodes), keys, FIELD, ABSENT, True)
            yield mismatch._replace(nodes=_size(actual), types=sites.type_sites(nodes))
        elif not (expected.doubts.may_be_absent or keys in _IMPLIED):
            site = sites.site(sites.declaration(nodes), nodes)
            if not expected.origins:  # the generator has ObjectMeta's fields built in
                site = site._replace(module=META)
            yield self._at("field", site, keys, FIELD, True, ABSENT)._replace(nodes=0)

    def _required(self, difference: Difference) -> Iterator[Mismatch]:
        expected, actual = _names(difference.old), _names(difference.new)
        ours, theirs = (_names(node.get("properties")) for node in difference[-2:])
        for name in sorted((expected ^ actual) & ours & theirs):
            keys = (*difference.keys, "properties", name)
            nodes = sites.trail(self._root, keys)
            site = sites.marker_site(nodes, "required", None, self._release)
            site = site or sites.site(sites.declaration(nodes), nodes)
            mismatch = self._at("marker", site, keys, "required", name in expected, name in actual)
            yield mismatch._replace(keys=(*self._version.schema_keys, *difference.keys, "required"))
        for name in sorted(actual - expected - ours - theirs):
            if not difference.old_node.doubts.unknown_fields:  # type: ignore[attr-defined]
                site = sites.struct_site(sites.trail(self._root, difference.keys))
                yield self._at("marker", site, difference.keys, "required", ABSENT, [name])

    def _at(
        self,
        aspect: Aspect,
        site: Site,
        keys: Keys,
        keyword: str,
        expected: Any,
        actual: Any,
        types: tuple[Site, ...] = (),
    ) -> Mismatch:
        version = self._version
        full_keys = (*version.schema_keys, *keys, *filter(None, [keyword]))
        path = schema_path(keys)
        return Mismatch(
            aspect, site, version.name, path, full_keys, keyword, expected, actual, 1, types
        )


def _is_printed(expected: Any, actual: Any) -> bool:
    """Whether a value in a template has an action that is not just the Go's own text."""
    if not isinstance(actual, str):
        return is_templated(actual)
    actions = (match[0] for match in ACTION.finditer(actual))
    own_text = str(expected)
    return PLACEHOLDER in actual or any(
        render_literals(at) == at and at not in own_text for at in actions
    )


def _has_marker_for(node: Node, keyword: str) -> bool:
    texts = (text for origin in node.origins + node.inlined for text, _ in origin.decl.doc.markers)
    return any(keyword.lower() in text.partition("=")[0].lower().split(":") for text in texts)


def _in_all_of(node: Schema) -> list[str]:
    """The keywords that a field and its type both set, which the generator moves into `allOf`."""
    parts = node.get("allOf")
    return (
        [key for part in parts if isinstance(part, dict) for key in part]
        if isinstance(parts, list)
        else []
    )


def _is_pruned(difference: Difference) -> bool:
    ours, theirs = difference.old_node, difference.new_node
    is_open = PRESERVE_UNKNOWN in theirs and "properties" not in theirs
    was_closed = ours.get("type") == "object" and PRESERVE_UNKNOWN not in ours
    return is_open and (was_closed or "properties" in ours)


def _names(value: Any) -> set[str]:
    return set(map(str, value)) if isinstance(value, list | dict) else set()


def _plain(value: Any) -> Any:
    """A value without the Go behind it, which cannot leave a worker."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else value


def _contradicts(difference: Difference) -> bool:
    """Whether a difference stands whatever a type with no source adds to the node."""
    keyword, expected, actual = difference.keyword, difference.old, difference.new
    if expected is ABSENT or "allOf" in difference.new_node:
        return False
    if keyword == "required":
        known = _names(difference.old_node.get("properties"))
        return _names(expected) != _names(actual) & known
    if keyword == RULES and isinstance(actual, list):
        return any(rule not in actual for rule in expected)
    return actual is ABSENT or keyword not in ("enum", "type")


def _is_harmless(difference: Difference) -> bool:
    """Differences that add nothing: an explicit default, or the order of unordered rules."""
    keyword, expected, actual = difference.keyword, difference.old, difference.new
    sides = _in_all_of(difference.old_node), _in_all_of(difference.new_node)
    if (keyword in sides[0]) != (keyword in sides[1]):
        return True  # it moved, and the difference in `allOf` says so
    if expected is ABSENT:
        return keyword not in ("default", "example", "additionalProperties") and (
            actual is False or actual in (None, {}, [])
        )
    # Go's map order decides whether `+k8s:immutable` comes before other rules.
    return (
        keyword == RULES
        and isinstance(actual, list)
        and IMMUTABLE in expected
        and IMMUTABLE in actual
        and [rule for rule in expected if rule != IMMUTABLE]
        == [r for r in actual if r != IMMUTABLE]
    )
