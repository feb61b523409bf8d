"""A CRD without its descriptions, which are found by position and never by key name alone.

A property named `description`, or that key inside a `default`, `example` or `enum`, stays.
"""

import json
import math
from collections.abc import Callable, Mapping
from typing import Any

from crddoc.schema.walk import once_for_each_block

_Rule = Callable[[Any], Any]


def strip_crd(crd: dict[str, Any]) -> dict[str, Any]:
    """A copy with no descriptions, with `required` sorted and whole numbers as integers.

    Its schemas may be shared with other copies, so never change them.
    """
    stripped: dict[str, Any] = _CRD(crd)
    return stripped


def strip_schema(node: Any) -> Any:
    return _described(node, _KEYWORDS)


def canonical(value: Any) -> str:
    """Stripped data as one line of JSON, which is equal exactly when the data is."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), check_circular=False)


def _described(node: Any, rules: Mapping[str, _Rule]) -> Any:
    if type(node) is not dict:
        return _data(node)
    stripped = {}
    for key, value in node.items():
        if key != "description" or isinstance(value, (dict, list)):
            stripped[key] = value if type(value) is str else rules.get(key, _data)(value)
    return stripped


def _mapping(rules: Mapping[str, _Rule], other: _Rule) -> _Rule:
    return lambda value: (
        {key: rules.get(key, other)(item) for key, item in value.items()}
        if type(value) is dict
        else _data(value)
    )


def _each(rule: _Rule) -> _Rule:
    return lambda value: list(map(rule, value)) if type(value) is list else rule(value)


def _sorted(value: Any) -> Any:
    return sorted(_data(value), key=str) if type(value) is list else _data(value)


def _data(value: Any) -> Any:
    if type(value) is dict:
        return {key: _data(item) for key, item in value.items()}
    if type(value) is list:
        return list(map(_data, value))
    if type(value) is float and not math.isfinite(value):
        return repr(value)  # JSON has no spelling for it
    return int(value) if type(value) is float and value.is_integer() else value


_SCHEMAS = ("items", "additionalItems", "additionalProperties", "not", "allOf", "anyOf", "oneOf")
_NAMED = _mapping({}, strip_schema)
_NOTES = _each(lambda node: _described(node, {}))
_KEYWORDS: dict[str, _Rule] = {
    **dict.fromkeys(_SCHEMAS, _each(strip_schema)),
    **dict.fromkeys(("patternProperties", "definitions", "dependencies"), _NAMED),
    "properties": once_for_each_block(_NAMED),
    "externalDocs": _NOTES,
    "required": _sorted,
}
_HOLDER = _mapping({"openAPIV3Schema": strip_schema}, _data)
_VERSION = _mapping({"schema": _HOLDER, "additionalPrinterColumns": _NOTES}, _data)
# Before apiextensions v1, the schema and the columns could stand in `spec` itself.
_SPEC = {"versions": _each(_VERSION), "validation": _HOLDER, "additionalPrinterColumns": _NOTES}
_CRD = _mapping({"spec": _mapping(_SPEC, _data)}, _data)
