"""How likely a condition is to hold, for an element of each name that the code tests for.

Whatever cannot be decided is given even odds. So however a filter is written, the names it drops
are those whose chance of being kept is lower than that of an element with any other name.
"""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from crddoc.rules.sanitisers.steps import Name

_TOLERANCE = 1e-9


class Fact(NamedTuple):
    what: Literal["empty", "kind"]
    about: tuple[str, ...]  # a path, or the name of a kind


class Chance(NamedTuple):
    rest: float  # for an element that has none of the names
    named: Mapping[Name, float] = {}
    reads: frozenset[str] = frozenset()  # the element's fields in tests that compare no name
    if_true: frozenset[Fact] = frozenset()
    if_false: frozenset[Fact] = frozenset()

    @property
    def is_never(self) -> bool:
        return not self.rest and not any(self.named.values())

    @property
    def is_certain(self) -> bool:
        return self.rest > 1 - _TOLERANCE

    @property
    def likelier(self) -> list[Name]:
        return [name for name, odds in self.named.items() if odds > self.rest + _TOLERANCE]

    def negated(self) -> "Chance":
        named = {name: 1 - odds for name, odds in self.named.items()}
        return Chance(1 - self.rest, named, self.reads, self.if_false, self.if_true)

    def both(self, other: "Chance") -> "Chance":
        if (
            not self.rest
            and other.named
            and self.named
            and other.named.keys().isdisjoint(self.likelier)
        ):
            # Two tests of one element: the first names it, and the second only narrows that.
            other = other._replace(rest=0.5, named={})
        return _combined(self, other, lambda a, b: a * b)._replace(
            if_true=self.if_true | other.if_true, if_false=self.if_false & other.if_false
        )

    def either(self, other: "Chance") -> "Chance":
        if self == NEVER:
            return other
        return self.negated().both(other.negated()).negated()

    def plus(self, other: "Chance") -> "Chance":
        """Where two branches meet."""
        if self.is_never or other.is_never:
            return other if self.is_never else self
        joined = _combined(self, other, lambda a, b: min(1.0, a + b))
        return joined._replace(if_true=self.if_true & other.if_true)

    def split(self, condition: "Chance") -> tuple["Chance", "Chance"]:
        """The chances of reaching the two branches of a test."""
        taken = self.both(condition)._replace(if_false=frozenset())
        passed = _combined(self, taken, lambda a, b: max(0.0, a - b))
        return taken, passed._replace(if_true=self.if_true | condition.if_false)


ALWAYS, NEVER, MAYBE = Chance(1.0), Chance(0.0), Chance(0.5)


def _combined(a: Chance, b: Chance, combine: Callable[[float, float], float]) -> Chance:
    named = {
        name: combine(a.named.get(name, a.rest), b.named.get(name, b.rest))
        for name in {**a.named, **b.named}
    }
    return Chance(combine(a.rest, b.rest), named, a.reads | b.reads)
