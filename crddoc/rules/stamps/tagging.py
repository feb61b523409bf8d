"""A sentence made ready for the patterns, with each name as one word."""

from functools import cache
from typing import NamedTuple

from crddoc.readers.prose import Sentence
from crddoc.rules.stamps.components import Components
from crddoc.rules.stamps.english.patterns import around, character_of, symbol
from crddoc.rules.stamps.english.words import Word, words_of
from crddoc.rules.stamps.known import OWN, Component


class TaggedSentence(NamedTuple):
    sentence: Sentence
    words: list[Word]
    characters: str  # for each word, the one that stands for its classes
    names: dict[int, Component]  # by the index of the word; one may be the repository itself

    @property
    def whole(self) -> str:
        """What a pattern with no FOCUS is matched against."""
        return around(self.characters, 0).replace(symbol("FOCUS"), self.characters[0], 1)

    def positions_of(self, *classes: str) -> list[int]:
        """Of the words that are in just one class, which is one of these."""
        wanted = "".join(map(symbol, classes))
        return [index for index, character in enumerate(self.characters) if character in wanted]

    def about(self, index: int) -> str:
        return around(self.characters, index)


def tag(sentence: Sentence, components: Components) -> TaggedSentence:
    return TaggedSentence(sentence, *_tag_text(sentence.text, components))


@cache  # the versions of an API repeat one another's sentences
def _tag_text(text: str, components: Components) -> tuple[list[Word], str, dict[int, Component]]:
    written = words_of(text) or words_of(".")
    words: list[Word] = []
    names: dict[int, Component] = {}
    position = 0
    for span in components.names_in(written):
        words += written[position : span.start]
        names[len(words)] = span.component
        words.append(written[span.start])
        position = span.end
    words += written[position:]
    characters = list(map(character_of, words))
    for index, component in names.items():
        characters[index] = symbol("OURSELVES" if component is OWN else "NAME")
    return words, "".join(characters), names
