"""What a repair does to the users of a CRD, as `crddoc diff` would judge it."""

from typing import Any

from crddoc.diff.changes import changes_between
from crddoc.diff.result import CrdDiff
from crddoc.readers.yaml import dig

Body = dict[str, Any]


class Judge:
    """Copies of one CRD mostly change alike, and are then judged once."""

    def __init__(self) -> None:
        self._name = ""
        self._judged: list[tuple[Any, CrdDiff]] = []  # the copies of that CRD, by their specs

    def diff(self, file: str, old: Body | None, new: Body | None) -> CrdDiff:
        name = str(dig(new or old, "metadata", "name"))
        if name != self._name:
            self._name, self._judged = name, []
        specs = dig(old, "spec"), dig(new, "spec")
        for other, diff in self._judged:
            if other == specs:
                return diff
        diff = CrdDiff(name, [file], [file], None, None, changes_between(name, old, new))
        self._judged.append((specs, diff))
        return diff
