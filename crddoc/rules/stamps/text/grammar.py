"""Finds the phrases that a sentence makes answerable for some behaviour.

It works outwards from verbs and prepositions, and does not know which phrases name a third party.
"""

from collections.abc import Callable, Iterator

from crddoc.readers.prose import vocabulary_of
from crddoc.rules.stamps.text import lexicon as en
from crddoc.rules.stamps.text.agents import after_preposition
from crddoc.rules.stamps.text.phrases import (
    REACH,
    Actor,
    Force,
    gives_value,
    is_noun,
    phrase_after,
    phrase_before,
)
from crddoc.rules.stamps.text.subjects import subjects_of
from crddoc.rules.stamps.text.tokens import Tokens

_BEFORE_NAME = en.MODIFIERS | {"all"}
_BEFORE_VERB = en.ADVERBS | vocabulary_of("never which longer default")
_VERBS = en.FINITE | en.PLURAL_VERBS
_LINKS = vocabulary_of("by in on with during from for")
_PLURAL_ROLES = frozenset(role for role in en.ROLES if role.endswith("s"))
_CONDUCT = vocabulary_of("behavior behaviour")
_CAUSATIVES = en.INSTRUCTING | en.PREVENTING
_TRIGGERS = _LINKS | en.DEFAULTS | en.FAULTS | _CAUSATIVES | _CONDUCT
_NO_SUBJECT = en.PREPOSITIONS | en.DETERMINERS | {"and", "or", "it", "be", "is", ""}


def actors(
    tokens: Tokens, may_bound_name: Callable[[str], bool], is_first: bool
) -> Iterator[Actor]:
    """`is_first`: the sentence opens its comment, and so says what the field is for."""
    words, written = tokens.lower, tokens.written
    has_owner = "'s" in words  # "X's filter" may end in any noun
    for at, word in enumerate(words):
        previous = words[at - 1]
        may_act = word in _VERBS or word[-1] == "s" or previous in _PLURAL_ROLES
        if not (may_act or word in _TRIGGERS) or at in tokens.quoted:
            continue
        if may_act and at and previous not in _NO_SUBJECT:
            is_apart = has_owner or previous in _BEFORE_VERB or previous.endswith("ly")
            if (is_apart or may_bound_name(written[at - 1])) and _is_verb(tokens, at):
                yield from subjects_of(tokens, at, is_first)
        if word in _LINKS:
            first = at + 1 + (tokens[at + 1] in ("the", "a", "an"))
            if tokens[first] in _BEFORE_NAME or (tokens[first] and may_bound_name(written[first])):
                yield from after_preposition(tokens, at)
        elif word in en.DEFAULTS:
            yield from _owner_of_default(tokens, at)
        elif word in en.FAULTS:
            yield from _owner_of_fault(tokens, at)
        elif word in _CONDUCT:
            yield from _owner_of_conduct(tokens, at)
        elif word in _CAUSATIVES:
            yield from _caused(tokens, at)


def _is_verb(tokens: Tokens, at: int) -> bool:
    """Whether a word may be a finite verb that follows its subject."""
    previous, word = tokens.lower[at - 1], tokens.lower[at]
    if word in en.FINITE:
        return True
    if word in en.PLURAL_VERBS:
        is_listed = tokens[at - 2] == "and" or tokens.between(at - 3, at - 1) == ["versions", "of"]
        return is_listed or previous.endswith(("s", ")"))
    if word[-1] == "s":
        has_object = tokens[at + 1] in ("a", "an", "it", "them") and word not in en.DESCRIBING
        return has_object or en.may_be_verb(tokens.written[at])
    if word in en.FUNCTION_WORDS or not tokens.has(en.EXPLAINERS):
        return False
    is_base = word.isalpha() and not word.endswith(("ed", "ing"))
    return is_base and tokens[at + 1] in en.OBJECT_STARTS  # "because X workers reach the head"


def _owner_of_default(tokens: Tokens, at: int) -> Iterator[Actor]:
    """ "X's default of 5", "to match the X defaults", "the default registry of X (...)"."""
    if tokens.between(at, at + 3) == ["defaults", "to", "the"]:  # "the X certificate authority"
        start, end = phrase_after(tokens, at + 2)
        yield Actor(start, end, Force.PLAIN if end - start > 1 else Force.NONE)
    if tokens[at - 1] == "by" or tokens.between(at, at + 2) == ["defaults", "to"]:
        return
    after = tokens.between(at + 1, at + 7)
    is_matched = not en.MATCHING.isdisjoint(tokens.between(at - 7, at))
    is_aside = tokens[at - 1] != "(" and "(" in tokens.between(at - 4, at) and after[:1] == [")"]
    if is_matched or is_aside or gives_value(after):
        end = at - (tokens[at - 1] in ("own", "built-in", "builtin"))
        start = phrase_before(tokens, end)
        start += tokens[start] in en.MATCHING
        # A noun may stand between, as in "X scraping defaults".
        for stop in range(end, max(start, end - 2), -1):
            yield Actor(start, stop, Force.STRONG)
    for link in range(at + 1, at + 4):
        is_passive = tokens[link].endswith(("ed", "set")) and tokens[link + 1] == "by"
        if is_passive or tokens[link] in ("of", "in", "from"):
            start, end = phrase_after(tokens, link + 1 + is_passive)
            if is_matched or gives_value(tokens.between(end, end + REACH)):
                yield Actor(start, end, Force.STRONG)
            elif is_passive and tokens[end] in en.CONDITIONS:
                yield Actor(start, end, Force.PLAIN)
        if not is_noun(tokens, link):
            break


def _owner_of_fault(tokens: Tokens, at: int) -> Iterator[Actor]:
    """ "An X bug", "a limitation of X"."""
    yield Actor(phrase_before(tokens, at), at, Force.STRONG)
    if tokens[at + 1] in ("in", "of"):
        yield Actor(*phrase_after(tokens, at + 2), Force.STRONG)


def _owner_of_conduct(tokens: Tokens, at: int) -> Iterator[Actor]:
    """ "X's default behaviour", "the X behaviour of dropping it", but not "the X behaviour"."""
    is_default = tokens[at - 1] == "default"
    if is_default or tokens[at + 1] in ("to", "of", "is"):
        end = at - is_default
        yield Actor(phrase_before(tokens, end), end, Force.SETTING)
        if tokens[end - 1] == "'s":  # the phrase may have taken in a verb
            yield Actor(end - 2, end, Force.SETTING)


def _caused(tokens: Tokens, verb: int) -> Iterator[Actor]:
    """ "Makes X hang", "prevents X from starting", "tells X to"."""
    start, end = phrase_after(tokens, verb + 1)
    effect = tokens[end + (tokens[end] in ("to", "from"))]
    if tokens[verb] in en.PREVENTING:
        if tokens[end] == "from" and effect in ("starting", "booting", "working", "running"):
            yield Actor(start, end, Force.STRONG)
    elif tokens[verb] in en.CAUSING and (effect in en.FAILURES or effect in en.DECIDE):
        yield Actor(start, end, Force.STRONG)
    elif tokens[verb] in ("make", "makes", "making") and end - start > 1:  # the last is a verb
        is_decisive = tokens[start + 1] in en.DECIDE
        yield Actor(start, start + 1, Force.STRONG if is_decisive else Force.INVOLVED)
    elif tokens[end] == "to":
        yield Actor(start, end, Force.INVOLVED)
