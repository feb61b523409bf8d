"""The sentences of a comment made ready for the patterns, with each name as one word."""

from functools import cache
from typing import NamedTuple

from crddoc.readers.prose import Sentence, sentences
from crddoc.rules.stamps.english.patterns import around, character_of, symbol
from crddoc.rules.stamps.english.words import Word, words_of
from crddoc.rules.stamps.known import OWN, Component
from crddoc.rules.stamps.names import Names


class TaggedSentence(NamedTuple):
    sentence: Sentence
    words: list[Word]
    characters: str  # for each word, the one that stands for its classes
    names: dict[int, Component]  # by the index of the word; one may be the repository itself

    @property
    def whole(self) -> str:
        """What a pattern with no FOCUS is matched against."""
        return around(self.characters, 0).replace(symbol("FOCUS"), self.characters[0], 1)

    def about(self, index: int) -> str:
        return around(self.characters, index)


class Passage:
    """The text of one comment. Most sentences are never tagged, for they name nothing."""

    def __init__(self, text: str, names: Names) -> None:
        self.sentences = list(sentences(text))
        self.names = names

    def tag(self, sentence: Sentence) -> TaggedSentence:
        return TaggedSentence(sentence, *_tag_text(sentence.text, self.names))

    def tag_all(self) -> list[TaggedSentence]:
        return list(map(self.tag, self.sentences))


@cache  # the versions of an API repeat one another's sentences
def _tag_text(text: str, names: Names) -> tuple[list[Word], str, dict[int, Component]]:
    words = words_of(text) or words_of(".")
    characters = list(map(character_of, words))
    named: dict[int, Component] = {}
    joined = 0  # how many words have become part of a longer name
    for span in list(names.spans_in(words)):
        start, end = span.start - joined, span.end - joined
        named[start] = span.component
        characters[start:end] = symbol("OURSELVES" if span.component is OWN else "NAME")
        del words[start + 1 : end]
        joined += end - start - 1
    return words, "".join(characters), named
