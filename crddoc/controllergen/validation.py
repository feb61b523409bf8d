"""What markers do to a schema node, and which of them the generator refuses there."""

from collections.abc import Iterator, Sequence
from typing import Any

from crddoc.controllergen.markers import ITEMS, VALIDATION, Marker
from crddoc.controllergen.release import Release
from crddoc.readers.go.types import Unresolved
from crddoc.regexes import lazy_regex
from crddoc.schema.keywords import INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE, RULES
from crddoc.schema.walk import Schema

# In a node that is still being built, the key of the named type that it refers to.
REFERENCE = "$reference"

IMMUTABLE = {"rule": "self == oldSelf", "message": "field is immutable"}
ONE_OF = {
    VALIDATION + "AtMostOneOf": ("<= 1", "at most one of the fields in [{}] may be set"),
    VALIDATION + "ExactlyOneOf": ("== 1", "exactly one of the fields in [{}] must be set"),
    VALIDATION + "AtLeastOneOf": (">= 1", "at least one of the fields in [{}] must be set"),
}
_KEPT_WHEN_EMPTY = ("default", "example")
_NOT_EMPTY = {"string": "minLength", "array": "minItems", "object": "minProperties"}
_CHOICES = {LIST_TYPE: ("map", "set", "atomic"), MAP_TYPE: ("granular", "atomic")}
_REASONS = [f"FieldValue{name}" for name in ("Invalid", "Forbidden", "Required", "Duplicate")]
_URL = lazy_regex(r"[A-Za-z][A-Za-z0-9+.-]*:|/|\*\Z")


def apply_markers(
    node: Schema, markers: Sequence[Marker], release: Release
) -> Iterator[tuple[Marker, str]]:
    """Apply markers in their order. Yields those that do not fit, each with what is wrong."""
    for marker in markers:
        target = node
        if marker.name.startswith(ITEMS):
            if node.get("type") != "array" or "items" not in node:
                yield marker, f"needs a list written as []T, and is on {_describe(node)}"
                continue
            target = node["items"]
        if fault := _wrong_type(target, marker, release) or _wrong_value(target, marker):
            yield marker, fault
        else:
            _apply(target, marker, release)


def _wrong_type(node: Schema, marker: Marker, release: Release) -> str:
    needs = marker.spec.needs
    if not needs or node.get("type", "") in needs:
        return ""
    if "type" not in node and isinstance(node.get(REFERENCE), Unresolved):
        return ""  # there is no telling
    fits_int_or_string = marker.spec.keyword == "pattern" or release.limits_length_of_int_or_string
    if needs == ("string",) and INT_OR_STRING in node and fits_int_or_string:
        return ""
    return f"needs the type {' or '.join(filter(None, needs))}, and is on {_describe(node)}"


def _describe(node: Schema) -> str:
    if REFERENCE in node and ("type" not in node or node["type"] == "array"):
        return "a named type, into which the generator does not look here"
    return f"the type {node['type']}" if "type" in node else "a schema with no type"


def _wrong_value(node: Schema, marker: Marker) -> str:
    """Why a marker's value does not suit its node, or else suits none."""
    if marker.spec.keyword == LIST_KEYS and node.get(LIST_TYPE) != "map":
        return "needs +listType=map beside it"
    if marker.spec.takes == "number" and node.get("type") == "integer" and marker.value % 1:
        return "is a fraction, and is on an integer"
    return _wrong_anywhere(marker)


def _wrong_anywhere(marker: Marker) -> str:
    keyword, value = marker.spec.keyword, marker.value
    if keyword in _CHOICES and value not in _CHOICES[keyword]:
        return f"must be one of {', '.join(_CHOICES[keyword])}"
    if marker.name.endswith("XValidation") and value.get("reason") not in (None, "", *_REASONS):
        return f"must have as its reason one of {', '.join(_REASONS)}"
    if marker.name == "k8s:enum" and value is True:
        return "belongs on a type"
    if keyword == "title" and not isinstance(value, str):
        return "must be a string"
    if keyword == "externalDocs" and not _URL.match(value["url"]):
        return "must have a whole URL"
    return ""


def _apply(node: Schema, marker: Marker, release: Release) -> None:
    keyword, value = marker.spec.keyword, marker.value
    if marker.name == "k8s:required":
        _forbid_empty(node)
    elif marker.name == "k8s:enum":
        node |= {"type": "string", "enum": value}
    elif keyword == RULES:
        node.setdefault(RULES, []).append(rule_of(marker, release))
    elif keyword == LIST_KEYS:
        _add_list_key(node, value, release)
    elif marker.name == "kubebuilder:default" and value == {}:
        node[keyword] = [] if node.get("type") == "array" else {}
    elif keyword == "externalDocs":
        node[keyword] = without_empty(value)
    elif _is_left_out(keyword, value):
        node.pop(keyword, None)
    else:
        node[keyword] = value
    if keyword == LIST_TYPE and value == "set" and release.makes_items_of_sets_atomic:
        node.get("items", {})[MAP_TYPE] = "atomic"


def _add_list_key(node: Schema, name: str, release: Release) -> None:
    keys = node.setdefault(LIST_KEYS, [])
    if not (release.drops_repeated_list_keys and name in keys):
        keys.append(name)


def _is_left_out(keyword: str, value: Any) -> bool:
    """Go's `omitempty` leaves most keywords out of the file when they are false or empty."""
    return keyword not in _KEPT_WHEN_EMPTY and (value is False or value in ("", []))


def _forbid_empty(node: Schema) -> None:
    otherwise = "minProperties" if REFERENCE in node else ""
    if bound := _NOT_EMPTY.get(node.get("type", ""), otherwise):
        node.setdefault(bound, 1)


def without_empty(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value != ""}


def rule_of(marker: Marker, release: Release) -> dict[str, Any]:
    """The entry that a marker adds to `x-kubernetes-validations`."""
    if marker.name == "k8s:immutable":
        return dict(IMMUTABLE)
    if marker.name not in ONE_OF:
        return without_empty(marker.value) | {"rule": marker.value["rule"]}
    comparison, message = ONE_OF[marker.name]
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
