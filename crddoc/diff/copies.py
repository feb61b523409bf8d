"""The copies of one CRD on the two sides, and which is to be compared with which."""

import hashlib
import math
import re
from functools import cached_property
from itertools import product
from posixpath import basename
from typing import TYPE_CHECKING, Any

from crddoc.diff.documents import SideDocument
from crddoc.diff.matching import take_pairs
from crddoc.readers.crd.model import Crd
from crddoc.readers.yaml import dig
from crddoc.schema.server.size import crd_size
from crddoc.schema.server.stored import stored_spec
from crddoc.schema.strip import canonical, strip_crd

if TYPE_CHECKING:
    from crddoc.diff.helm_actions import PlacedAction

Pair = tuple["LoadedCrd | None", "LoadedCrd | None"]


class LoadedCrd:
    """One CRD of one document, loaded. Raises ReadError."""

    def __init__(self, source: SideDocument, crd: Crd) -> None:
        self.source = source
        self.crd = crd
        self.file = source.side.shown(crd.file)
        self.actions: list[PlacedAction] = []
        parsed = None if source.is_template else source.document.parse()
        if parsed is None or parsed.actions:
            from crddoc.diff.helm_actions import read_template

            data, self.actions = read_template(source)
        else:
            data = parsed.data
        self.body: dict[str, Any] = dig(data, *crd.keys) or {}
        self.stripped = strip_crd(self.body)

    def take_stored_form(self) -> None:
        """To compare it with a CRD from a cluster, whose defaults are then no difference."""
        self.stripped["spec"] = stored_spec(self.stripped.get("spec"))

    @cached_property
    def size(self) -> int:
        return crd_size(self.body)

    @cached_property
    def form(self) -> dict[str, Any]:
        """What identity is judged by."""
        actions = [
            {"text": action.text, "at": action.place, "reads": action.reads}
            for action in self.actions
            if action.reaches_spec
        ]
        return {"spec": self.stripped.get("spec")} | ({"template": actions} if actions else {})

    @cached_property
    def _canonical(self) -> str:
        return canonical(self.form)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self._canonical.encode()).hexdigest()

    @cached_property
    def _features(self) -> tuple[set[str], set[str]]:
        return set(re.findall(r"[^\W_]+", self.source.key)), set(self._canonical.split("{"))

    def distance(self, other: "LoadedCrd") -> float:
        """How unlike two copies are in path and content. A partial CRD never became a whole one."""
        if bool(self.crd.kind) != bool(other.crd.kind):
            return math.inf
        features = zip(self._features, other._features, strict=True)
        return sum(len(mine ^ theirs) / (len(mine | theirs) or 1) for mine, theirs in features)

    def nearest(self, others: list["LoadedCrd"]) -> "LoadedCrd | None":
        related = (other for other in others if self.distance(other) < math.inf)
        return min(related, key=self.distance, default=None)


def pair_up(base: list[LoadedCrd], head: list[LoadedCrd]) -> list[Pair]:
    """Every copy, with its counterpart if it has one. A split or merged copy comes twice."""
    old, new = list(base), list(head)
    pairs = take_pairs(old, new, lambda copy: (copy.source.key, copy.digest))
    pairs += take_pairs(old, new, lambda copy: copy.source.key)
    left_a_file, entered_a_file = list(old), list(new)
    pairs += take_pairs(old, new, lambda copy: (copy.digest, basename(copy.source.key)))
    pairs += take_pairs(old, new, lambda copy: copy.digest)
    pairs += _take_nearest(old, new)
    # What is left goes with its twin's counterpart, or else is a merge or a split.
    became = _counterparts(pairs)
    came_from = _counterparts([(after, before) for before, after in pairs])
    merged = [(copy, became.get(copy.digest) or copy.nearest(entered_a_file)) for copy in old]
    split = [(came_from.get(copy.digest) or copy.nearest(left_a_file), copy) for copy in new]
    return [*pairs, *merged, *split]


def _take_nearest(old: list[LoadedCrd], new: list[LoadedCrd]) -> list[tuple[LoadedCrd, LoadedCrd]]:
    """Remove from both lists, and return, the related copies that are most alike."""
    pairs = []
    for before, after in sorted(product(old, new), key=lambda pair: pair[0].distance(pair[1])):
        if before in old and after in new and before.distance(after) < math.inf:
            pairs.append((before, after))
            old.remove(before)
            new.remove(after)
    return pairs


def _counterparts(pairs: list[tuple[LoadedCrd, LoadedCrd]]) -> dict[str, LoadedCrd]:
    """The second copy of each pair, by its own digest or else by that of the first."""
    by_first = {first.digest: second for first, second in pairs}
    return by_first | {second.digest: second for _, second in pairs}
