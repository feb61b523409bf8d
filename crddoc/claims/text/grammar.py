"""Finds the phrases that a sentence makes answerable for some behaviour.

It works outwards from verbs and prepositions, and does not know which phrases name a third party.
"""

from collections.abc import Iterator
from itertools import pairwise

from crddoc.claims.text import lexicon as en
from crddoc.claims.text.phrases import (
    REACH,
    Actor,
    Force,
    gives_value,
    is_noun,
    is_supposed,
    phrase_after,
    phrase_before,
    says_unset,
)
from crddoc.claims.text.prose import Tokens, vocabulary_of
from crddoc.claims.text.subjects import subjects_of

_LINKS = vocabulary_of("by in on with during from for")
_CAUSATIVES = en.INSTRUCTING | en.PREVENTING
_TRIGGERS = en.FINITE | _LINKS | en.DEFAULTS | en.FAULTS | _CAUSATIVES
_NO_SUBJECT = en.PREPOSITIONS | en.DETERMINERS | {"and", "or", "it", "be", "is", ""}
_OUTCOMES = (en.FAILURES | en.REFUSED | en.NEGATIONS | en.PRECEDENCE) - {"no", "deprecated"}
_OUTCOMES |= {"effect", "impact"}


def actors(tokens: Tokens, is_first: bool) -> Iterator[Actor]:
    """`is_first`: the sentence opens its comment, and so says what the field is for."""
    for at, (word, following) in enumerate(pairwise([*tokens.lower, ""])):
        if word in _TRIGGERS:
            is_verb = word in en.FINITE
        elif word in en.PLURAL_VERBS:
            is_verb = tokens[at - 1].endswith(("s", ")")) or tokens[at - 2] == "and"
        elif following in en.OBJECT_STARTS and word[-1] == "s" and word not in en.DESCRIBING:
            is_verb = True  # whatever its meaning, as in "deduplicates the"
        else:
            continue
        if at in tokens.quoted:
            continue
        if is_verb and tokens[at - 1] not in _NO_SUBJECT:
            yield from subjects_of(tokens, at, is_first)
        if word in _LINKS:
            yield from _after_preposition(tokens, at)
        elif word in en.DEFAULTS:
            yield from _owner_of_default(tokens, at)
        elif word in en.FAULTS:
            yield from _owner_of_fault(tokens, at)
        elif word in _CAUSATIVES:
            yield from _caused(tokens, at)


def _after_preposition(tokens: Tokens, link: int) -> Iterator[Actor]:
    start, end = phrase_after(tokens, link + 1 + (tokens[link + 1] == "all"))
    if start == end:
        return
    word = tokens[link]
    if word == "during" or (word == "for" and tokens[end] == "to"):
        if tokens[link + 1] not in ("a", "an"):
            yield Actor(start, end, Force.AWAITED)
    elif _is_agent(tokens, link, end):
        yield Actor(start, end, Force.STRONG)
        if tokens[end] in ("like", "as"):  # "by servers like X"
            yield Actor(*phrase_after(tokens, end + 1), Force.STRONG)
    if word in ("in", "by", "with", "during", "from") and _is_setting(tokens, link, end):
        is_default = tokens.between(0, 2) == ["by", "default"]
        yield Actor(start, end, Force.STRONG if is_default else Force.SETTING)


def _is_agent(tokens: Tokens, link: int, end: int) -> bool:
    """ "Ignored by X", "not yet supported by X", "has no effect in X"."""
    word, lead = tokens[link], tokens.between(link - 6, link)
    while lead and en.is_adverb(lead[-1]):
        lead.pop()
    if not lead or word in ("for", "from"):
        return False
    verb = lead[-1]
    is_negated = not en.NEGATIONS.isdisjoint(lead) and {"if", "when"}.isdisjoint(lead)
    is_restricted = is_negated or "only" in lead[-2:]
    if word == "by":
        is_participle = verb.endswith("ed") or verb in en.IRREGULAR_PARTICIPLES
        is_stated = is_participle and not en.COPULAS.isdisjoint(lead[-4:])
        # "If omitted, it is added by X" gives X's default, and "chosen by X" does not.
        is_stated &= verb not in ("chosen", "determined", "decided", "picked", "selected")
        around = [*tokens.between(link - REACH, link), *tokens.between(end, end + 5)]
        is_default = is_stated and (verb == "required" or says_unset(around))
        return verb in en.REFUSED or is_default or (is_participle and is_restricted)
    if verb in en.FAILURES or (verb in ("effect", "work") and is_negated):
        return True
    is_offered = verb in ("supported", "implemented", "allowed", "possible")
    return word == "in" and (
        verb in en.REFUSED or verb == "broken" or (is_offered and is_restricted)
    )


def _is_setting(tokens: Tokens, link: int, end: int) -> bool:
    """ "In X, this runs last", "it overrides what is set by X": the subject is something else."""
    word = tokens[link]
    opens_clause = tokens[link - 1] in ("", "that", "so", ";", ":") and tokens[end] == ","
    if word in ("in", "with") and opens_clause:
        return tokens[end + 1] in ("this", "it") or "will" in tokens.between(end, end + 4)
    if word == "with" or tokens[link - 1] in ("documented", "described", "defined", "specified"):
        return False
    stated = tokens.asserted
    is_surprising = (word == "in" and tokens[0] in en.WARNINGS) or not _OUTCOMES.isdisjoint(stated)
    return is_surprising and en.OWN_SUBJECTS.isdisjoint(stated) and not is_supposed(tokens, link)


def _owner_of_default(tokens: Tokens, at: int) -> Iterator[Actor]:
    """ "X's default of 5", "to match the X defaults", "the default registry of X (...)"."""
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


def _caused(tokens: Tokens, verb: int) -> Iterator[Actor]:
    """ "Makes X hang", "prevents X from starting", "tells X to"."""
    start, end = phrase_after(tokens, verb + 1)
    effect = tokens[end + (tokens[end] in ("to", "from"))]
    if tokens[verb] in en.PREVENTING:
        if tokens[end] == "from" and effect in ("starting", "booting", "working", "running"):
            yield Actor(start, end, Force.STRONG)
    elif tokens[verb] in en.CAUSING and effect in en.FAILURES:
        yield Actor(start, end, Force.STRONG)
    elif tokens[end] == "to":
        yield Actor(start, end, Force.INVOLVED)
