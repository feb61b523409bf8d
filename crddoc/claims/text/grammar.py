"""Finds the phrases that a sentence makes answerable for some behaviour.

It works outwards from verbs and prepositions, and does not know which phrases name a third party.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

from crddoc.claims.text import lexicon as en
from crddoc.claims.text.phrases import (
    REACH,
    Actor,
    Force,
    clause_before,
    gives_value,
    is_noun,
    is_supposed,
    phrase_after,
    phrase_before,
    says_unset,
)
from crddoc.claims.text.prose import Tokens, vocabulary_of
from crddoc.claims.text.subjects import subjects_of

_BEFORE_NAME = en.MODIFIERS | {"all"}
_BEFORE_VERB = en.ADVERBS | vocabulary_of("never which longer default")
_VERBS = en.FINITE | en.PLURAL_VERBS
_LINKS = vocabulary_of("by in on with during from for")
_PLURAL_ROLES = frozenset(role for role in en.ROLES if role.endswith("s"))
_CONDUCT = vocabulary_of("behavior behaviour")
_CHOSEN = vocabulary_of("chosen determined decided picked selected")
_OFFERED = vocabulary_of("supported implemented allowed possible available compatible permitted")
_CAUSATIVES = en.INSTRUCTING | en.PREVENTING
_TRIGGERS = _LINKS | en.DEFAULTS | en.FAULTS | _CAUSATIVES | _CONDUCT
_NO_SUBJECT = en.PREPOSITIONS | en.DETERMINERS | {"and", "or", "it", "be", "is", ""}
_OUTCOMES = (en.FAILURES | en.REFUSED | en.NEGATIONS | en.PRECEDENCE) - {"no", "deprecated"}
_OUTCOMES |= {"effect", "impact"}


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
            if tokens[first] in _BEFORE_NAME or any(
                map(may_bound_name, written[first : first + 1])
            ):
                yield from _after_preposition(tokens, at)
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
        return previous.endswith(("s", ")")) or tokens[at - 2] == "and"
    if word[-1] == "s":
        return en.may_be_verb(tokens.written[at]) or tokens[at + 1] in ("it", "them")
    if word in en.FUNCTION_WORDS:
        return False
    # "X workers reach the head"
    return (
        word.isalpha() and not word.endswith(("ed", "ing")) and tokens[at + 1] in en.OBJECT_STARTS
    )


def _after_preposition(tokens: Tokens, link: int) -> Iterator[Actor]:
    start, end = phrase_after(tokens, link + 1 + (tokens[link + 1] == "all"))
    if start == end:
        return
    word = tokens[link]
    if word == "during" or (word == "for" and tokens[end] == "to"):
        if tokens[link + 1] not in ("a", "an"):
            yield Actor(start, end, Force.INVOLVED)
    elif force := _agency(tokens, link, end):
        yield Actor(start, end, force)
        if tokens[end] in ("like", "as"):  # "by servers like X"
            yield Actor(*phrase_after(tokens, end + 1), force)
    if word in ("in", "by", "with", "during", "from") and _is_setting(tokens, link, end):
        is_default = tokens.between(0, 2) == ["by", "default"]
        yield Actor(start, end, Force.STRONG if is_default else Force.SETTING)


def _agency(tokens: Tokens, link: int, end: int) -> Force:
    """ "Ignored by X", "is marked down by X", "not yet supported in X", "has no effect on X"."""
    word, lead = tokens[link], clause_before(tokens, link)
    while lead and en.is_adverb(lead[-1]):
        lead.pop()
    if not lead or word == "from":
        return Force.NONE
    verb, near = lead[-1], lead[-6:]
    is_negated = not en.NEGATIONS.isdisjoint(near) and {"if", "when"}.isdisjoint(near)
    is_restricted = is_negated or "only" in lead[-2:]
    if word != "by":
        is_refused = verb in en.FAILURES or (word == "in" and verb in en.REFUSED | {"broken"})
        is_withheld = (verb in ("effect", "work") and is_negated) or (
            verb in _OFFERED and (is_negated or (is_restricted and word == "in"))
        )
        return Force.STRONG if (is_refused and word != "for") or is_withheld else Force.NONE
    if verb in en.REFUSED or (en.is_participle(verb) and is_restricted):
        return Force.STRONG
    if verb in _CHOSEN:  # "if omitted, it is added by X" gives X's default, and this does not
        return Force.NONE
    if en.is_participle(verb) and ("defaults", "to") in pairwise(lead):
        return Force.STRONG if lead[lead.index("defaults") + 2] in ("a", "an") else Force.NONE
    done = {
        second
        for first, second in pairwise(word for word in lead if not en.is_adverb(word))
        if first in en.COPULAS and en.is_participle(second)
    }
    if not done or (en.is_participle(verb) and verb not in done):
        return Force.NONE
    around = [*tokens.between(link - REACH, link), *tokens.between(end, end + 5)]
    if verb == "required" or (verb in done and says_unset(around)):
        return Force.STRONG
    if is_supposed(tokens, link) or done <= en.SET:
        return Force.NONE
    return Force.SETTING if tokens.has(en.SURPRISES) else Force.INVOLVED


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
        yield Actor(
            start, start + 1, Force.STRONG if tokens[start + 1] in en.DECIDE else Force.INVOLVED
        )
    elif tokens[end] == "to":
        yield Actor(start, end, Force.INVOLVED)
