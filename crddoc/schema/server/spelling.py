"""The values that each keyword of a schema may have, wherever it stands."""

from typing import Any

from crddoc.schema.constraints import TYPES
from crddoc.schema.keywords import (
    EMBEDDED,
    INT_OR_STRING,
    LIST_KEYS,
    LIST_TYPE,
    MAP_TYPE,
    PRESERVE_UNKNOWN,
    RULES,
    list_of,
    record,
    strings,
)
from crddoc.schema.patterns import pattern_error
from crddoc.schema.server.refusal import UNKNOWN_KEY, Refusal, refusal_for
from crddoc.schema.values import value_violations
from crddoc.schema.walk import Schema

_ANYTHING: Schema = {PRESERVE_UNKNOWN: True, "nullable": True}
_NODE: Schema = {"type": "object", PRESERVE_UNKNOWN: True}
_NAMES = list_of({"type": "string"})
_REASONS = [f"FieldValue{word}" for word in ("Duplicate", "Forbidden", "Invalid", "Required")]
_RULE = record(
    "rule",
    **strings("rule message messageExpression fieldPath"),
    reason={"type": "string", "enum": _REASONS},
    optionalOldSelf={"type": "boolean"},
)
_FLAGS = ("exclusiveMinimum", "exclusiveMaximum", "nullable", EMBEDDED, INT_OR_STRING)
_COUNTS = [end + unit for end in ("min", "max") for unit in ("Length", "Items", "Properties")]

_SHAPES: dict[str, Schema] = {
    **strings("description title format pattern"),
    **{keyword: {"type": "boolean"} for keyword in _FLAGS},
    **{keyword: {"type": "integer"} for keyword in _COUNTS},
    **{keyword: {"type": "number"} for keyword in ("minimum", "maximum", "multipleOf")},
    **dict.fromkeys(("allOf", "anyOf", "oneOf"), list_of(_NODE)),
    **dict.fromkeys(("items", "not", "additionalProperties"), _NODE),
    **dict.fromkeys(("default", "example"), _ANYTHING),
    "type": {"enum": list(TYPES)},
    "enum": list_of(_ANYTHING),
    "required": _NAMES,
    "properties": {"type": "object", "additionalProperties": _NODE | {"nullable": True}},
    "externalDocs": record(**strings("description url")),
    PRESERVE_UNKNOWN: {"enum": [True]},
    LIST_TYPE: {"enum": ["atomic", "set", "map"]},
    LIST_KEYS: _NAMES,
    MAP_TYPE: {"enum": ["atomic", "granular"]},
    RULES: list_of(_RULE),
}
_UNSUPPORTED = (
    *("$ref", "$schema", "id", "definitions", "dependencies"),
    *("additionalItems", "patternProperties", "uniqueItems"),
)


def keyword_refusal(keyword: str, value: Any) -> Refusal | None:
    """Why a keyword cannot have a value."""
    if _is_usual(keyword, value):
        return None
    if keyword in _UNSUPPORTED:
        instead = f"; {LIST_TYPE}: set does that" if keyword == "uniqueItems" else ""
        return Refusal((keyword,), f"{keyword} is not supported in a CRD{instead}")
    if keyword not in _SHAPES:
        return Refusal((keyword,), f"{keyword} {UNKNOWN_KEY}", is_warning=True)
    if violations := value_violations(value, _SHAPES[keyword]):
        return min(
            (refusal_for(found, keyword) for found in violations), key=lambda r: r.is_warning
        )
    if keyword == "pattern" and (error := pattern_error(value)):
        return Refusal((keyword,), f"Go cannot compile the pattern: {error}")
    return None


def _is_usual(keyword: str, value: Any) -> bool:
    """A short way for what nearly every node holds."""
    if type(value) is str:
        return keyword in ("description", "format") or value in _CHOICES.get(keyword, ())
    if isinstance(value, dict) and keyword == "properties":
        return all(isinstance(node, dict) for node in value.values())
    if keyword in ("required", LIST_KEYS):
        return type(value) is list and all(type(name) is str for name in value)
    return keyword in _KEYWORDS_BY_TYPE.get(dict if isinstance(value, dict) else type(value), ())


_CHOICES = {keyword: shape["enum"] for keyword, shape in _SHAPES.items() if "enum" in shape}
_KEYWORDS_BY_TYPE: dict[type, tuple[str, ...]] = {
    dict: ("items", "additionalProperties"),
    bool: ("additionalProperties", *_FLAGS),
    int: ("minimum", "maximum", *_COUNTS),
}
