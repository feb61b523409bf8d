"""Noun phrases and conditions, which every pattern of the grammar needs."""

from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from crddoc.readers.prose import vocabulary_of
from crddoc.rules.stamps.text import lexicon as en
from crddoc.rules.stamps.text.tokens import Tokens


class Force(IntEnum):
    """How plainly a sentence makes a phrase answerable for some behaviour."""

    NONE = 0
    INVOLVED = 1  # "tells X to", "the time X waits": a claim only beside a caveat or a default
    SETTING = 2  # "it is never updated in X"
    PLAIN = 3  # "X copies it"
    STRONG = 4  # failing, ignoring, defaulting, not doing


class Actor(NamedTuple):
    start: int  # the tokens of the phrase
    end: int
    force: Force


# How far any pattern looks, which keeps time linear in the length of a sentence.
REACH = 12
_LONGEST_PHRASE = 5
_NOT_NOUNS = en.FUNCTION_WORDS | en.UNSET | en.SET | en.DESCRIBING | en.SURPRISES | en.FINITE
_NOT_NOUNS |= en.REPORTING | vocabulary_of("default case like e.g i.e")
_VALUE_LINKS = vocabulary_of("( : = i.e e.g of is are currently")
_NOT_VALUES = vocabulary_of("used applied kept not the see taken")


def is_noun(tokens: Tokens, at: int) -> bool:
    word = tokens[at]
    is_word = word[:1].isalnum() or word == "'s"
    return is_word and (word not in _NOT_NOUNS or at in tokens.quoted) and word not in en.MODIFIERS


def phrase_before(tokens: Tokens, end: int) -> int:
    start = end
    while end - start < _LONGEST_PHRASE and is_noun(tokens, start - 1):
        start -= 1
    return start


def phrase_after(tokens: Tokens, start: int) -> tuple[int, int]:
    for _ in range(2):
        start += tokens[start] in en.MODIFIERS
    end = start
    while end - start < _LONGEST_PHRASE and is_noun(tokens, end):
        if end > start and (tokens[end] in en.FAIL or tokens[end].endswith(("ed", "ing"))):
            break
        end += 1
    return start, end


def clause_before(tokens: Tokens, at: int) -> list[str]:
    """The words before a token, back to the last punctuation."""
    words = tokens.between(at - REACH, at)
    return words[max((i + 1 for i, word in enumerate(words) if word in ",;:"), default=0) :]


def is_supposed(tokens: Tokens, at: int) -> bool:
    """Whether a token lies in a clause such as "if a is set and X fails"."""
    return not en.SUBORDINATORS.isdisjoint(clause_before(tokens, at))


def says_unset(words: list[str]) -> bool:
    """ "If empty", "when not given", "by default"."""
    if "default" in words and ("by", "default") in pairwise(words):
        return True
    if en.CONDITIONS.isdisjoint(words) and "left" not in words:
        return False
    is_negated = not en.NEGATIONS.isdisjoint(words) or "neither" in words
    return not en.UNSET.isdisjoint(words) or (is_negated and not en.SET.isdisjoint(words))


def gives_value(words: list[str]) -> bool:
    """Whether the words after "default" go on to say what it is."""
    for word, following in pairwise(words):
        if word in _VALUE_LINKS or word[0].isdigit():
            if following not in _NOT_VALUES and "://" not in following:
                return True
        elif word == "," and following.endswith("ing"):  # "its default behaviour, closing it"
            return True
        elif word in (";", "and") or word in en.SUBORDINATORS or word in en.PREPOSITIONS:
            break
    return False
