"""Keeps schemas out of the text that sed or perl is run over, which is then a few lines long."""

from collections.abc import Callable
from typing import Any

from crddoc.readers.yaml import as_list, dig

_STAND_IN = "asCommitted"


class UneditedSchemas:
    """Those that the committed file has as they are, and so shows that no edit has changed."""

    def __init__(self, committed: Any) -> None:
        self._committed = [dig(entry, "schema") for entry in _versions(committed)]
        self._taken: list[Any] = []

    def taken_from(self, crd: Any) -> Any:
        return _with_schemas(crd, self._take)

    def restored_to(self, crd: Any) -> Any:
        return _with_schemas(crd, self._restore)

    def _take(self, schema: Any) -> Any:
        if schema not in self._committed:
            return schema
        self._taken.append(schema)
        return {_STAND_IN: len(self._taken) - 1}

    def _restore(self, schema: Any) -> Any:
        index = dig(schema, _STAND_IN)
        return self._taken[index] if index in range(len(self._taken)) else schema


def _versions(crd: Any) -> list[Any]:
    return as_list(dig(crd, "spec", "versions"))


def _with_schemas(crd: Any, change: Callable[[Any], Any]) -> Any:
    entries = [
        entry | {"schema": change(entry["schema"])} if dig(entry, "schema") else entry
        for entry in _versions(crd)
    ]
    return crd | {"spec": crd["spec"] | {"versions": entries}} if entries else crd
