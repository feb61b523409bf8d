"""Regular expressions whose atoms are words.

`[the a] FOCUS ADVERB* DECIDES` reads as it would over characters: `.` is any one word, brackets
hold a choice of words or classes, and white space means nothing. FOCUS is the word that the pattern
is asked about. To match one, each word is replaced by a character that stands for its classes.
"""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Generic, NamedTuple, TypeVar

from crddoc.readers.versions import release_numbers
from crddoc.regexes import lazy_regex
from crddoc.rules.stamps.english import lexicon
from crddoc.rules.stamps.english.words import Word

T = TypeVar("T")

# How many words a pattern sees on either side, which keeps time linear in a sentence's length.
_REACH = 24
_ATOM = lazy_regex(r"\?P<\w+>|\[[^\]]+\]|[A-Za-z_]+|\s+")
_NAME = lazy_regex(r"[A-Za-z_]+")
_MEANT_IN_QUOTES = ("true", "false", ":", "@", ">=", "init", "join", "install", "upgrade")
_LARGE_CLASSES = ("WORD", "PLAIN", "ACTS", "DONE", "ADVERB", "PAUSE", "PREPOSITION")
_FORMS = ("the", "word", "words", "worded", "wording", "wordly")  # one for each ending


Classes = frozenset[str]


class Pattern(NamedTuple, Generic[T]):
    """A row of a table: a way to put something, and what it means."""

    name: str
    example: str
    meaning: T
    words: str


class Table(Generic[T]):
    def __init__(self, *rows: Pattern[T]) -> None:
        self.rows = rows

    def first_match(self, characters: str) -> Pattern[T] | None:
        narrowed = characters.translate(self._narrowing)
        for row in self.rows:
            if self._alphabet.compile(row.words).search(narrowed):
                return row
        return None

    @cached_property
    def _used(self) -> Classes:
        return frozenset(_NAME.findall(" ".join(row.words for row in self.rows)))

    @cached_property
    def _alphabet(self) -> "_Alphabet":
        """Of the classes that it uses. With up to 256 characters, `re` compiles twice as fast."""
        return _Alphabet(classes & self._used for classes in _alphabet().characters)

    @cached_property
    def _narrowing(self) -> list[str]:
        narrow = self._alphabet.characters
        return [narrow[classes & self._used] for classes in _alphabet().characters]


def first_match(pattern: str, characters: str) -> re.Match[str] | None:
    return _alphabet().compile(pattern).search(characters)


def matches(pattern: str, characters: str) -> bool:
    return _alphabet().compile(pattern).search(characters) is not None


def without(pattern: str, characters: str) -> str:
    return _alphabet().compile(pattern).sub("", characters)


def positions_of(pattern: str, characters: str) -> list[int]:
    return [match.start() for match in _alphabet().compile(pattern).finditer(characters)]


def around(characters: str, focus: int) -> str:
    """What a pattern is matched against, when it is asked about one word of a sentence."""
    before = characters[max(focus - _REACH, 0) : focus]
    after = characters[focus + 1 : focus + 1 + _REACH]
    start = symbol("START") if focus <= _REACH else ""
    return start + before + symbol("FOCUS") + after + symbol("END")


@cache
def symbol(*classes: str) -> str:
    """The character of a word that is in just these classes."""
    return _alphabet().characters[frozenset(classes)]


@cache
def character_of(word: Word) -> str:
    lower = word.lower
    if _is_version(lower):
        return symbol("VERSION")
    if lower[0].isdigit():
        return symbol("NUMBER")
    if word.is_quoted and lower not in _MEANT_IN_QUOTES:
        return symbol("QUOTED")
    if classes := lexicon.listed_words().get(lower):
        return _alphabet().characters[classes]
    return _character_by_form(word)


def _is_version(lower: str) -> bool:
    return not (lower.isalpha() or lower.isdigit()) and bool(release_numbers(lower))


def _character_by_form(word: Word) -> str:
    """Of a word that the lexicon does not list."""
    lower = word.lower
    if "://" in lower:
        return symbol("URL")
    if not lower[0].isalpha():
        return symbol("SIGN")
    if word.written.isupper() or word.written.istitle():  # "X CNI" and "X Console" are parts of X
        return _alphabet().characters[lexicon.listed_words()["api"]]
    # Any other word with a capital is a noun, whatever it ends in.
    return symbol(*lexicon.classes_by_form(lower if lower == word.written else "noun"))


class _Alphabet:
    """One character for each combination of classes."""

    def __init__(self, combinations: Iterable[Classes]) -> None:
        self.characters: dict[Classes, str] = {}
        self._codes: dict[str, list[int]] = {}
        for code, classes in enumerate(sorted(set(combinations), key=_large_classes_together)):
            self.characters[classes] = chr(code)
            for name in classes:
                self._codes.setdefault(name, []).append(code)
        self.compile = cache(self._compile)
        self._choice = cache(self._choice_for)

    def _compile(self, pattern: str) -> re.Pattern[str]:
        return re.compile(_ATOM.sub(lambda atom: self._choice(atom[0]), pattern), re.DOTALL)

    def _choice_for(self, atom: str) -> str:
        """Such as `[a-cx]`, for `[ARTICLE it]`. Nothing for white space."""
        if atom.startswith("?P<"):
            return atom
        codes = {code for name in _NAME.findall(atom) for code in self._codes[name]}
        firsts = sorted(code for code in codes if code - 1 not in codes)
        lasts = sorted(code for code in codes if code + 1 not in codes)
        ranges = "".join(map(_range, firsts, lasts))
        return ranges and f"[{'^' if '^' in atom else ''}{ranges}]"


def _range(first: int, last: int) -> str:
    return "-".join(re.escape(chr(code)) for code in sorted({first, last}))


def _large_classes_together(classes: Classes) -> tuple[list[bool], list[str]]:
    """A sort key that makes each large class one range, which compiles faster."""
    return [name in classes for name in _LARGE_CLASSES], sorted(classes)


@cache
def _alphabet() -> _Alphabet:
    by_form = map(lexicon.classes_by_form, _FORMS)
    placed = (names.split("+") for names in lexicon.OTHER_CLASSES.split())
    return _Alphabet(map(frozenset, [*lexicon.listed_words().values(), *by_form, *placed]))
