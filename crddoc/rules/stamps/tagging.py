"""A sentence made ready for the patterns, with each name as one word."""

from typing import NamedTuple

from crddoc.readers.prose import Sentence
from crddoc.rules.stamps.components import Components
from crddoc.rules.stamps.english.patterns import around, encode, symbol
from crddoc.rules.stamps.english.words import Word, words_of
from crddoc.rules.stamps.known import OWN, Component


class TaggedSentence(NamedTuple):
    sentence: Sentence
    words: list[Word]
    characters: list[str]  # for each word, the one that stands for its classes
    names: dict[int, Component]  # by the index of the word; one may be the repository itself

    @property
    def whole(self) -> str:
        """What a pattern with no FOCUS is matched against."""
        return around(self.characters, 0).replace(symbol("FOCUS"), self.characters[0], 1)

    def about(self, index: int) -> str:
        return around(self.characters, index)


def tag(sentence: Sentence, components: Components) -> TaggedSentence:
    written = words_of(sentence.text) or [Word(".", ".", False)]
    words: list[Word] = []
    names: dict[int, Component] = {}
    position = 0
    for span in components.names_in(written):
        words += written[position : span.start]
        names[len(words)] = span.component
        words.append(written[span.start])
        position = span.end
    words += written[position:]
    characters = encode(words)
    for index, component in names.items():
        characters[index] = symbol("OURSELVES" if component is OWN else "NAME")
    return TaggedSentence(sentence, words, characters, names)
