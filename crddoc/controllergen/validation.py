"""What markers do to a schema node."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from crddoc.controllergen.markers import (
    INT_OR_STRING,
    ITEMS,
    LIST_MAP_KEYS,
    LIST_TYPE,
    RULES,
    VALIDATION,
    Marker,
)
from crddoc.controllergen.release import Release
from crddoc.schema.walk import Schema

# In a node that is still being built: the named type it refers to, and the type that markers
# take it to have. ANY_TYPE stands for one whose source is absent.
REFERENCE, SEEN_AS, ANY_TYPE = "$reference", "$seen as", "any"

IMMUTABLE = {"rule": "self == oldSelf", "message": "field is immutable"}
_KEPT_WHEN_EMPTY = ("default", "example")
_ONE_OF = {
    "AtMostOneOf": ("<= 1", "at most one of the fields in [{}] may be set"),
    "ExactlyOneOf": ("== 1", "exactly one of the fields in [{}] must be set"),
    "AtLeastOneOf": (">= 1", "at least one of the fields in [{}] must be set"),
}
_NOT_EMPTY = {"string": "minLength", "array": "minItems", "object": "minProperties"}


def apply_markers(node: Schema, markers: Sequence[Marker], release: Release) -> None:
    """Apply a declaration's markers. Like the generator, drop those that do not fit the type."""
    for marker in sorted(markers, key=lambda m: (m.name.startswith(ITEMS), m.spec.order)):
        if marker.error or marker.spec.shapes_crd:
            continue
        if not marker.name.startswith(ITEMS):
            _apply(node, marker, release)
        elif node.get("type") == "array" and "items" in node:
            _apply(node["items"], marker, release)


def _apply(node: Schema, marker: Marker, release: Release) -> None:
    keyword, value = marker.spec.keyword, marker.value
    seen_as = node.get("type") or node.get(SEEN_AS, "")
    if marker.name == "k8s:required" and release.k8s_required_forbids_empty:
        bound = _NOT_EMPTY.get(seen_as, "minProperties" if REFERENCE in node else "")
        if bound:
            node.setdefault(bound, 1)
    if keyword in ("", "required") or marker.name == "k8s:enum" or value is None:
        return
    if marker.spec.needs and seen_as not in (*marker.spec.needs, ANY_TYPE):
        is_textual = INT_OR_STRING in node and marker.spec.needs == ("string",)
        if not (is_textual and (keyword == "pattern" or release.limits_length_of_int_or_string)):
            return
    if keyword == RULES:
        node.setdefault(RULES, []).append(rule_of(marker, release))
    elif keyword == LIST_MAP_KEYS:
        is_repeat = release.drops_repeated_list_keys and value in node.get(keyword, ())
        if node.get(LIST_TYPE) == "map" and not is_repeat:
            node.setdefault(keyword, []).append(value)
    elif marker.name == "kubebuilder:default" and value == {}:
        if release.writes_empty_defaults:
            node[keyword] = [] if seen_as == "array" else {}
    elif keyword in _KEPT_WHEN_EMPTY or (value is not False and value != ""):
        node[keyword] = without_empty(value) if keyword == "externalDocs" else value
    else:
        node.pop(keyword, None)


def without_empty(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value != ""}


def rule_of(marker: Marker, release: Release) -> dict[str, Any]:
    """The entry that a marker adds to `x-kubernetes-validations`."""
    if marker.name == "k8s:immutable":
        return dict(IMMUTABLE)
    if not (one_of := _ONE_OF.get(marker.name.removeprefix(VALIDATION))):
        return without_empty(marker.value)
    comparison, message = one_of
    tests = [f"has(self.{name})" for name in marker.value]
    if not release.counts_one_of_by_sum:
        rule = f"[{','.join(tests)}].filter(x,x==true).size() {comparison}"
    elif comparison == ">= 1":
        rule = "||".join(tests)
    else:
        rule = "+".join(f"({test}?1:0)" for test in tests) + f" {comparison}"
    return {"rule": rule, "message": message.format(" ".join(marker.value))}


def immutable_once_set(name: str) -> dict[str, str]:
    """The rule that an optional `+k8s:immutable` field adds to its parent."""
    rule = f"!has(oldSelf.{name}) || has(self.{name})"
    return {"rule": rule, "message": f"field {name} is immutable once set"}


@lru_cache(maxsize=1024)
def declared_presence(
    marker_names: frozenset[str], release: Release, optional_package: bool
) -> bool | None:
    """Whether markers make a field required or optional. None leaves it to the JSON tag."""
    names = {name.removeprefix("k8s:") for name in marker_names}
    optional, required = VALIDATION + "Optional", VALIDATION + "Required"
    if not release.required_marker_always_counts:
        if optional_package:
            return required in names
        return False if optional in names or "optional" in names else None
    for name in (optional, required, "optional", "required"):
        if name in names:
            return name in (required, "required")
    return False if optional_package else None
