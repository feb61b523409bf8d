"""A CRD without its descriptions, which are found by position and never by key name alone.

A property named `description`, or that key inside a `default`, `example` or `enum`, stays.
"""

import json
import math
from collections.abc import Callable
from typing import Any

_Rules = dict[str, Callable[[Any], Any]]


def strip_crd(crd: dict[str, Any]) -> dict[str, Any]:
    """A copy with no descriptions, with `required` sorted and whole numbers as integers."""
    return Stripper().crd(crd)


def canonical(value: Any) -> str:
    """Stripped data as one line of JSON, which is equal exactly when the data is."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), check_circular=False)


class Stripper:
    """Strips many CRDs. What they share is stripped once, and is shared by the results."""

    def __init__(self) -> None:
        self._done: dict[int, tuple[Any, Any]] = {}  # holding the original keeps its id taken
        schemas, named = _each(self._schema), _values(self._schema)
        self._keywords: _Rules = {
            **dict.fromkeys(("items", "additionalItems", "additionalProperties", "not"), schemas),
            **dict.fromkeys(("allOf", "anyOf", "oneOf"), schemas),
            **dict.fromkeys(("properties", "patternProperties"), named),
            **dict.fromkeys(("definitions", "dependencies"), named),
            "externalDocs": _described,
            "required": _sorted,
        }
        holder = _mapping({"openAPIV3Schema": self._schema})
        columns = {"additionalPrinterColumns": _each(_described)}
        versions = _each(_mapping({"schema": holder, **columns}))
        # Before apiextensions v1, the schema and the columns could stand in `spec` itself.
        self._crd = _mapping(
            {"spec": _mapping({"versions": versions, "validation": holder, **columns})}
        )

    def crd(self, crd: dict[str, Any]) -> dict[str, Any]:
        stripped: dict[str, Any] = self._crd(crd)
        return stripped

    def _schema(self, node: Any) -> Any:
        if id(node) not in self._done:
            self._done[id(node)] = node, _described(node, self._keywords)
        return self._done[id(node)][1]


def _described(node: Any, rules: _Rules | None = None) -> Any:
    if type(node) is not dict:
        return _data(node)
    rules = rules or {}
    stripped = {}
    for key, value in node.items():
        if key == "description" and not isinstance(value, (dict, list)):
            continue
        stripped[key] = value if type(value) is str else rules.get(key, _data)(value)
    return stripped


def _mapping(rules: _Rules) -> Callable[[Any], Any]:
    return lambda value: (
        {key: rules.get(key, _data)(item) for key, item in value.items()}
        if type(value) is dict
        else _data(value)
    )


def _values(rule: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: (
        {key: rule(item) for key, item in value.items()} if type(value) is dict else _data(value)
    )


def _each(rule: Callable[[Any], Any]) -> Callable[[Any], Any]:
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
