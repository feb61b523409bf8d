"""Regular expressions whose atoms are words.

`[the a] FOCUS ADVERB* DECIDES` reads as it would over characters: `.` is any one word, brackets
hold a choice of words or classes, and white space means nothing. FOCUS is the word that the pattern
is asked about. To match one, each word is replaced by a character that stands for its classes.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from crddoc.readers.versions import release_numbers
from crddoc.rules.stamps.english import lexicon
from crddoc.rules.stamps.english.words import Word

T = TypeVar("T")

# How many words a pattern sees on either side, which keeps time linear in a sentence's length.
_REACH = 24
_ATOM = re.compile(r"\[(\^?)([^\]]+)\]|([A-Za-z_]+)|\s+")
_MEANT_IN_QUOTES = ("true", "false", ":", "@", ">=", "init", "join", "install", "upgrade")
_FORMS = ("", "word", "words", "worded", "wording", "wordly")  # one for each ending


class _Alphabet:
    """One character for each combination of classes that some word has."""

    def __init__(self) -> None:
        self._characters: dict[frozenset[str], str] = {}
        self._by_class: dict[str, str] = {}
        classes = {word: {word} for word in lexicon.LITERALS.split()}
        for name, words in lexicon.CLASSES.items():
            for word in words.split():
                classes.setdefault(word, set()).add(name)
        self.listed = {
            word: self.character([*names, *lexicon.classes_by_form(word)])
            for word, names in classes.items()
        }
        for classes_of_form in map(lexicon.classes_by_form, _FORMS):
            self.character(classes_of_form)
        for name in lexicon.OTHER_CLASSES.split():
            self.character([name])

    def character(self, classes: Iterable[str]) -> str:
        combination = frozenset(classes)
        if combination not in self._characters:
            character = self._characters[combination] = chr(len(self._characters))
            for name in combination:
                self._by_class[name] = self._by_class.get(name, "") + character
        return self._characters[combination]

    def members(self, names: str) -> str:
        return re.escape("".join(self._by_class[name] for name in names.split()))


_alphabet = cache(_Alphabet)


def symbol(name: str) -> str:
    """The character of a word that is in this one class, such as NAME."""
    return _alphabet().character([name])


def encode(words: Iterable[Word]) -> list[str]:
    """The character of each word."""
    return list(map(_character, words))


@cache
def _character(whole: Word) -> str:
    written, word, is_quoted = whole
    alphabet = _alphabet()
    if release_numbers(word):
        return symbol("NUMBER" if word.isdigit() else "VERSION")
    if word[0].isdigit():
        return symbol("NUMBER")
    if is_quoted and word not in _MEANT_IN_QUOTES:
        return symbol("QUOTED")
    if word in alphabet.listed:
        return alphabet.listed[word]
    if "://" in word:
        return symbol("URL")
    if not word[0].isalpha():
        return symbol("SIGN")
    # A word with a capital is a noun, whatever it ends in.
    return alphabet.character(lexicon.classes_by_form(word if word == written else "noun"))


def around(characters: Sequence[str], focus: int) -> str:
    """What a pattern is matched against, when it is asked about one word of a sentence."""
    before = "".join(characters[max(focus - _REACH, 0) : focus])
    after = "".join(characters[focus + 1 : focus + 1 + _REACH])
    start = symbol("START") if focus <= _REACH else ""
    return start + before + symbol("FOCUS") + after + symbol("END")


def matches(pattern: str, characters: str) -> bool:
    return _compiled(pattern).search(characters) is not None


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    def characters(atom: re.Match[str]) -> str:
        negation, choices, name = atom.groups("")
        return f"[{negation}{_alphabet().members(choices or name)}]" if choices or name else ""

    return re.compile(_ATOM.sub(characters, pattern), re.DOTALL)


class Pattern(NamedTuple, Generic[T]):
    """A row of a table: a way to put something, and what it means."""

    name: str
    example: str
    meaning: T
    words: str


def first_match(table: Iterable[Pattern[T]], characters: str) -> Pattern[T] | None:
    return next((row for row in table if matches(row.words, characters)), None)
