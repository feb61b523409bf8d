"""The phrase after a preposition: "ignored by X", "not supported in X", "with X, this fails"."""

from collections.abc import Iterator
from itertools import pairwise

from crddoc.readers.prose import vocabulary_of
from crddoc.rules.stamps.text import lexicon as en
from crddoc.rules.stamps.text.phrases import (
    REACH,
    Actor,
    Force,
    clause_before,
    is_supposed,
    phrase_after,
    says_unset,
)
from crddoc.rules.stamps.text.tokens import Tokens

_BROKEN = en.FAILURES | vocabulary_of("broken unsupported unavailable error")
_IMPOSED = en.REFUSED | {"required", "limited"}
_CHOSEN = vocabulary_of("chosen determined decided picked selected")
_OFFERED = vocabulary_of("supported implemented allowed possible available compatible permitted")
_OUTCOMES = (en.FAILURES | en.REFUSED | en.NEGATIONS | en.PRECEDENCE) - {"no", "deprecated"}
_OUTCOMES |= {"effect", "impact"}


def after_preposition(tokens: Tokens, link: int) -> Iterator[Actor]:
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
        is_refused = verb in _BROKEN or (word == "in" and (verb in en.REFUSED or verb in en.INABLE))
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
    if is_supposed(tokens, link) and not says_unset(around):
        return Force.NONE
    if done & _IMPOSED or (verb in done and says_unset(around)):
        return Force.STRONG
    if done <= en.SET:
        return Force.NONE
    return Force.SETTING if tokens.has(en.SURPRISES - {"automatically"}) else Force.INVOLVED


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
