"""The copies of one CRD on the two sides, and which is to be compared with which."""

import hashlib
import math
import re
from collections.abc import Callable, Hashable
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any

from crddoc.diff.inventory import Source
from crddoc.diff.values import keyed
from crddoc.readers.crd.model import Crd
from crddoc.readers.yaml import dig
from crddoc.schema.strip import canonical, strip_crd

if TYPE_CHECKING:
    from crddoc.diff.helm_actions import Placed

Pair = tuple["Copy | None", "Copy | None"]


class Copy:
    """One CRD of one document, loaded. Raises ReadError."""

    def __init__(self, source: Source, crd: Crd) -> None:
        self.source = source
        self.crd = crd
        self.file = source.side.shown(crd.file)
        self.actions: list[Placed] = []
        parsed = None if source.is_template else source.document.parse()
        if parsed is None or parsed.actions:
            from crddoc.diff.helm_actions import read_template

            data, self.actions = read_template(source)
        else:
            data = parsed.data
        self.body: dict[str, Any] = dig(data, *crd.keys) or {}
        self.stripped = strip_crd(self.body)

    @cached_property
    def form(self) -> dict[str, Any]:
        """What identity is judged by."""
        actions = [
            {"text": action.text, "at": action.at, "reads": action.reads}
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

    def distance(self, other: "Copy") -> float:
        """How unlike two copies are in path and content. A partial CRD never became a whole one."""
        if bool(self.crd.kind) != bool(other.crd.kind):
            return math.inf
        features = zip(self._features, other._features, strict=True)
        return sum(len(mine ^ theirs) / (len(mine | theirs) or 1) for mine, theirs in features)

    def nearest(self, others: list["Copy"]) -> "Copy | None":
        related = (other for other in others if self.distance(other) < math.inf)
        return min(related, key=self.distance, default=None)


def pair_up(base: list[Copy], head: list[Copy]) -> list[Pair]:
    """Every copy, with its counterpart if it has one. A split or merged copy comes twice."""
    old, new = list(base), list(head)
    pairs = _take(old, new, lambda copy: (copy.source.key, copy.digest))
    pairs += _take(old, new, lambda copy: copy.source.key)
    sources, targets = list(old), list(new)  # those that left a file, and those that entered one
    pairs += _take(old, new, lambda copy: (copy.digest, copy.source.key.rpartition("/")[2]))
    pairs += _take(old, new, lambda copy: copy.digest)
    taken: set[Copy] = set()
    for before, after in sorted(product(old, new), key=lambda pair: pair[0].distance(pair[1])):
        if taken.isdisjoint((before, after)) and before.distance(after) < math.inf:
            pairs.append((before, after))
            taken |= {before, after}
    old, new = ([copy for copy in side if copy not in taken] for side in (old, new))
    # What is left goes with its twin's counterpart, or else is a merge or a split.
    became = {b.digest: a for b, a in pairs} | {a.digest: a for _, a in pairs}
    came_from = {a.digest: b for b, a in pairs} | {b.digest: b for b, _ in pairs}
    return [
        *pairs,
        *((c, became.get(c.digest) or c.nearest(targets)) for c in old),
        *((came_from.get(c.digest) or c.nearest(sources), c) for c in new),
    ]


def _take(
    old: list[Copy], new: list[Copy], identity: Callable[[Copy], Hashable]
) -> list[tuple[Copy, Copy]]:
    """Remove and return the pairs that agree in something."""
    before, after = keyed(old, identity), keyed(new, identity)
    old[:] = [copy for name, copy in before.items() if name not in after]
    new[:] = [copy for name, copy in after.items() if name not in before]
    return [(before[name], copy) for name, copy in after.items() if name in before]
