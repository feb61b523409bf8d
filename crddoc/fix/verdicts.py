"""What a repair does to the users of a CRD, as `crddoc diff` would judge it."""

from typing import Any, NamedTuple

from crddoc.diff.changes import changes_between
from crddoc.diff.result import CrdDiff
from crddoc.readers.yaml import dig

Body = dict[str, Any]


class Judgement(NamedTuple):
    diff: CrdDiff
    is_doubtful: bool  # the API server may refuse the new CRD


class Judge:
    """Copies of one CRD mostly change alike, and are then judged once."""

    def __init__(self) -> None:
        self._seen: dict[str, list[tuple[Any, Judgement]]] = {}

    def verdict(self, file: str, old: Body | None, new: Body | None) -> Judgement:
        name = str(dig(new or old, "metadata", "name"))
        specs = dig(old, "spec"), dig(new, "spec")
        for other, judgement in self._seen.get(name, ()):
            if other == specs:
                return judgement
        diff = CrdDiff(name, [file], [file], None, None, changes_between(name, old, new))
        judgement = Judgement(diff, False)
        self._seen = {name: [*self._seen.get(name, ()), (specs, judgement)]}
        return judgement
