"""Keeps schemas out of the text that sed or perl is run over, which is then a few lines long."""

from typing import Any

from crddoc.readers.yaml import as_list, dig

_STAND_IN = "asCommitted"


class UneditedSchemas:
    """Those that the committed file has as they are, and so shows that no edit has changed.

    `takes_fields`: the edits look at one line at a time, so single fields can be taken out too.
    """

    def __init__(self, committed: Any, takes_fields: bool) -> None:
        self._committed = {
            str(dig(one, "name")): dig(one, "schema") for one in _versions(committed)
        }
        self._takes_fields = takes_fields
        self._taken: list[Any] = []

    def taken_from(self, crd: Any) -> Any:
        entries = list(map(self._taken_from_version, _versions(crd)))
        return crd | {"spec": crd["spec"] | {"versions": entries}} if entries else crd

    def _taken_from_version(self, entry: Any) -> Any:
        if not (schema := dig(entry, "schema")):
            return entry
        return entry | {"schema": self._take(schema, self._committed.get(str(entry.get("name"))))}

    def _take(self, expected: Any, committed: Any) -> Any:
        if not (isinstance(expected, dict) and isinstance(committed, dict)):
            return expected
        if expected == committed:
            self._taken.append(expected)
            return {_STAND_IN: len(self._taken) - 1}
        if not self._takes_fields:
            return expected
        return {key: self._take(value, committed.get(key)) for key, value in expected.items()}

    def restored_to(self, data: Any) -> Any:
        if isinstance(data, list):
            return list(map(self.restored_to, data))
        if not isinstance(data, dict):
            return data
        index = data.get(_STAND_IN)
        if type(index) is int and index in range(len(self._taken)):
            return self._taken[index]
        return {key: self.restored_to(value) for key, value in data.items()}


def _versions(crd: Any) -> list[Any]:
    return as_list(dig(crd, "spec", "versions"))
