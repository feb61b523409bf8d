"""Finds where a text names a component."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, compress, count, takewhile
from typing import NamedTuple

from crddoc.rules.stamps import known
from crddoc.rules.stamps.components import OFFSHOOTS, Components
from crddoc.rules.stamps.english.lexicon import CLASSES
from crddoc.rules.stamps.english.words import Word
from crddoc.rules.stamps.known import KUBERNETES, OWN, Component

_LONGEST_NAME = 4  # in words
_DETERMINERS = frozenset(CLASSES["DETERMINER"].split())
_KIND_KEYS = frozenset(map(str.lower, known.KINDS))


class NameSpan(NamedTuple):
    """The words of a sentence that name a component."""

    start: int
    end: int
    component: Component


class Names:
    """Those of a repository's components, and of some more products."""

    def __init__(self, components: Components, products: frozenset[str]) -> None:
        self._components = components
        self._products = {found.keys[0]: found for found in map(known.component, products)}
        by_key = components.by_key | self._products
        keys = {*by_key, *_KIND_KEYS, *known.UPSTREAM.keys}
        # The ways in which a key starts. A name of several words has one as its first word.
        self._openings = {key[:end] for key in keys for end in range(2, len(key) + 1)}
        # Many comments name the repository or Kubernetes, and few of those assert anything.
        self._telling = keys - {key for key, one in by_key.items() if one in (OWN, KUBERNETES)}
        self.named = cache(self._named)

    def _named(self, key: str) -> Component | None:
        return self._products.get(key) or self._components.named(key)

    def is_library(self, word: Word) -> bool:
        return word.lower in self._components.libraries

    def positions_in(self, keys: Sequence[str]) -> Iterator[int]:
        """A quick test: of the words that name a third party, or start a longer name."""
        for position in compress(count(), map(self._openings.__contains__, keys)):
            following = keys[position + 1 : position + 2]
            starts_name = any(following) and keys[position] + following[0] in self._openings
            if starts_name or keys[position] in self._telling:
                yield position

    def spans_in(self, words: Sequence[Word]) -> Iterator[NameSpan]:
        """The longest names, from left to right. One may be the repository's own."""
        keys = [word.key for word in words]
        singles = compress(count(), map(self.named, keys))
        end = 0
        for start in sorted({*self.positions_in(keys), *singles}):
            if start >= end and (span := self._at(words, keys, start) or self._kind(words, start)):
                end = span.end
                yield span

    def _at(self, words: Sequence[Word], keys: list[str], start: int) -> NameSpan | None:
        spellings = list(accumulate(takewhile(bool, keys[start : start + _LONGEST_NAME])))
        for length in range(len(spellings), 0, -1):
            found = self.named(spellings[length - 1])
            if found and self._is_meant(words, start, start + length):
                return NameSpan(start, start + length, found)
        return None

    def _kind(self, words: Sequence[Word], start: int) -> NameSpan | None:
        """A controller that is named by a kind of its own."""
        kind = words[start].written
        if kind not in known.KINDS or start == 0 or words[start].is_quoted:
            return None
        if self._components.declares(kind):
            return None
        return NameSpan(start, start + 1, self._components.by_key[known.KINDS[kind]])

    def _is_meant(self, words: Sequence[Word], start: int, end: int) -> bool:
        """Whether words that spell a name are more than ordinary words, or a field's name."""
        word = words[start]
        if end - start > 1:
            return self._is_meant_apart(word, words[end - 1])
        if not word.written.isalnum():
            return True
        if word.is_quoted and not any(following.is_quoted for following in words[end : end + 1]):
            return False
        if word.lower in self._components.certain:
            return word.written not in known.COMMON_NOUNS
        if self.is_library(word) and _may_be_noun(word, start):
            return False
        if word.written.islower():
            return start == 0 or words[start - 1].lower not in _DETERMINERS
        return word.key in self._products or not self._components.declares(word.written)

    def _is_meant_apart(self, first: Word, last: Word) -> bool:
        """Whether several words are a name, unlike "the liveness probe" and "external DNS"."""
        if not first.written.islower() or last.key in OFFSHOOTS:
            return True
        is_certain = first.key + last.key in self._components.certain
        return is_certain and first.key not in known.COMMON_NOUNS


def _may_be_noun(word: Word, position: int) -> bool:
    """Whether it is in lower case, or is a plural that has its capital for opening the sentence."""
    return word.written.islower() or (position == 0 and word.lower.endswith("s"))


@cache
def names_with(components: Components, products: frozenset[str] = frozenset()) -> Names:
    return Names(components, products)
