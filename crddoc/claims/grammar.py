"""Finds the phrases that a sentence makes answerable for some behaviour.

It works outwards from verbs, and does not know which phrases name a third party.
"""

from collections.abc import Iterator
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from crddoc.claims import lexicon as en
from crddoc.claims.prose import Tokens, vocabulary_of
from crddoc.claims.versions import release_numbers


class Force(IntEnum):
    NONE = 0
    INSTRUCTED = 1  # "tells X to ...": a claim only beside a caveat
    PLAIN = 2  # any other action, in a sentence that shows it is not obvious
    STRONG = 3  # failing, ignoring, defaulting, not doing


class Actor(NamedTuple):
    start: int  # the tokens of the phrase
    end: int
    force: Force


_LONGEST_PHRASE = 5
_REACH = 12
_FINITE = en.FAILS | en.DECIDES | en.ACTS | en.MODALS | vocabulary_of("is has cannot can't won't")
_FINITE |= vocabulary_of("doesn't don't isn't")
_LINKS = vocabulary_of("by in on with during")
_DEFAULTS = vocabulary_of("default defaults")
_TRIGGERS = _FINITE | _LINKS | _DEFAULTS | en.FAULTS | en.INSTRUCTING | en.PREVENTING
_OBJECT_STARTS = vocabulary_of("the a an it its this these them all no any each every")
_REPORTING = vocabulary_of("note noting means mean aware fact mind implies sure is")
_NOT_NOUNS = (
    en.FUNCTION_WORDS | en.UNSET | en.SET | en.DESCRIBING | en.SURPRISES | _FINITE | _REPORTING
) | vocabulary_of("default case like e.g i.e")
_OPENERS = (
    en.CONJUNCTIONS | en.UNSET | en.SET | en.SURPRISES | vocabulary_of("default case means that")
)
_ADOPTING = vocabulary_of("use uses apply applies back pick picks choose chooses keep keeps")
_NO_SUBJECT = en.PREPOSITIONS | en.DETERMINERS | en.CONJUNCTIONS - en.ADVERBS | {"it", "be", "is"}
_OUTCOMES = (en.FAILURES | en.REFUSED | en.NEGATIONS | en.PRECEDENCE) - {"no", "deprecated"}
_OWN_SUBJECTS = vocabulary_of("operator controller chart driver we")
_CONDITIONS = vocabulary_of("if when whenever unless once with without setting")


def actors(tokens: Tokens, is_first: bool) -> Iterator[Actor]:
    """`is_first`: the sentence opens its comment, and so says what the field is for."""
    words = tokens.lower
    for at, (word, following) in enumerate(pairwise([*words, ""])):
        is_listed = word in _TRIGGERS
        if not is_listed and (
            following not in _OBJECT_STARTS or word[-1] != "s" or word in en.DESCRIBING
        ):
            continue
        if at in tokens.quoted:
            continue
        if (word in _FINITE or not is_listed) and at and words[at - 1] not in _NO_SUBJECT:
            yield from _subject(tokens, at, is_first)
        if word in _LINKS:
            yield from _agent(tokens, at)
            if word in ("in", "by", "during"):
                yield from _setting(tokens, at)
        elif word in _DEFAULTS:
            yield from _owner_of_default(tokens, at)
        elif word in en.FAULTS:
            yield from _owner(tokens, at)
        elif word in en.INSTRUCTING or word in en.PREVENTING:
            yield from _caused(tokens, at)


def _is_noun(tokens: Tokens, at: int) -> bool:
    word = tokens[at]
    is_word = word[:1].isalnum() or word == "'s"
    return is_word and (word not in _NOT_NOUNS or at in tokens.quoted) and word not in en.MODIFIERS


def _phrase_before(tokens: Tokens, end: int) -> int:
    start = end
    while end - start < _LONGEST_PHRASE and _is_noun(tokens, start - 1):
        start -= 1
    return start


def _phrase_after(tokens: Tokens, start: int) -> tuple[int, int]:
    for _ in range(2):
        start += tokens[start] in en.MODIFIERS
    end = start
    while end - start < _LONGEST_PHRASE and _is_noun(tokens, end):
        if end > start and (tokens[end] in en.FAIL or tokens[end].endswith(("ed", "ing"))):
            break
        end += 1
    return start, end


def _subject(tokens: Tokens, verb: int, is_first: bool) -> Iterator[Actor]:
    """ "X rejects", "the X webhook does not", "X (v2) silently drops"."""
    end = verb
    while verb - end < 3 and (en.is_adverb(tokens[end - 1]) or tokens[end - 1] == "never"):
        end -= 1
    end -= 2 * (tokens.between(end - 2, end) in (["no", "longer"], ["by", "default"]))
    is_relative = tokens.between(end - 2, end) == [",", "which"]
    end -= 2 * is_relative
    if tokens[end - 1] == ")" and "(" in (aside := tokens.between(end - _REACH, end)):
        end -= aside[::-1].index("(") + 1
    if (start := _phrase_before(tokens, end)) == end or release_numbers(tokens[end - 1]):
        return
    if not (force := _predicate(tokens, end, verb)):
        return
    if is_relative:  # "like X, which keeps ..."
        is_example = tokens[start - 1] in ("like", "as")
        yield from [Actor(start, end, force)] * (force == Force.STRONG or is_example)
        return
    before = start - 1
    while tokens[before] in en.MODIFIERS and start - before < 3:
        before -= 1
    if force := _in_clause(tokens, before, verb, force, is_first):
        yield Actor(start, end, force)


def _predicate(tokens: Tokens, subject_end: int, verb: int) -> Force:
    word, after = tokens[verb], tokens[verb + 1]
    if word in en.DESCRIBING and word not in ("is", "has"):
        return Force.NONE
    if word in en.ALSO_NOUNS:
        is_verb = after in _OBJECT_STARTS or subject_end < verb or verb + 1 in tokens.quoted
        if not (is_verb or (word, after) == ("defaults", "to") or after in ("if", "when", "only")):
            return Force.NONE
    is_negated = word in en.NEGATIONS or not en.NEGATIONS.isdisjoint(
        tokens.between(subject_end, verb)
    )
    main = verb
    if word in en.MODALS or word in en.NEGATIONS or word in ("is", "has"):
        main += 1
        while main - verb < 4 and (en.is_adverb(tokens[main]) or tokens[main] in en.NEGATIONS):
            is_negated |= tokens[main] in en.NEGATIONS
            main += 1
    action = tokens[main]
    if word in ("is", "isn't") or action == "be":
        state = tokens[main + (action == "be")]
        if state in en.INABLE or (is_negated and state in ("able", "aware", "capable")):
            return Force.STRONG
        return _continued(tokens, main) if word == "is" else Force.NONE
    if word == "has":
        return Force.STRONG if is_negated else Force.NONE
    if word == "must":
        return Force.STRONG if action == "have" else Force.NONE
    if is_negated or _is_decisive(tokens, main):
        return Force.STRONG
    if word in ("can", "could", "may", "might"):
        return Force.STRONG if tokens[verb + 1] == "only" else Force.NONE
    return Force.PLAIN if action[:1].isalpha() else Force.NONE


def _is_decisive(tokens: Tokens, verb: int) -> bool:
    word = tokens[verb]
    return (
        word in en.FAILURES
        or word in en.DECIDE
        or word in en.DECIDES
        or word in ("error", "errors")
        or not {"precedence", "priority", "error"}.isdisjoint(tokens.between(verb + 1, verb + 4))
    )


def _continued(tokens: Tokens, at: int) -> Force:
    """ "X is a global service and does not ...": the subject carries over to the second verb."""
    for link in range(at, at + _REACH):
        if tokens[link] in ("and", "but", "it"):
            word = tokens[link + 1]
            if word in _FINITE and word not in ("is", "isn't"):
                return _predicate(tokens, link + 1, link + 1)
    return Force.NONE


def _in_clause(tokens: Tokens, before: int, verb: int, force: Force, is_first: bool) -> Force:
    """What is left of a verb's force, given the word before its subject."""
    opener, earlier = tokens[before], tokens[before - 1]
    rest = tokens.between(verb, verb + _REACH)
    if _defers_to_default(rest):
        return Force.NONE
    if opener in en.EXPLAINERS or (opener == "as" and earlier in ",;:(-"):
        return force
    if opener in ("that", "which") and earlier not in _REPORTING:
        is_default = "default" in rest[:4]
        is_aside = earlier not in en.PREPOSITIONS and earlier != "so"
        return Force.STRONG if is_aside and (force == Force.STRONG or is_default) else Force.NONE
    if opener[:1].isalnum() and opener not in _OPENERS:
        return Force.NONE
    if opener == "so" and earlier.isalnum():  # a purpose
        return Force.NONE
    if opener in ("and", "or") and _is_supposed(tokens, before):
        return Force.NONE
    lead = tokens.between(before - 2 * _REACH, before + 1)
    if _is_unset(lead):
        return Force.STRONG
    is_switched = not _CONDITIONS.isdisjoint(lead) and not en.SET.isdisjoint(lead)
    if force == Force.STRONG or tokens.has(en.SURPRISES) or _says_how(rest):
        return force
    # "When true, X listens on loopback" is only what the field means.
    return Force.NONE if is_switched or (is_first and opener != "that") else force


def _says_how(predicate: list[str]) -> bool:
    return any(
        following.endswith("ing") and word in ("by", "first", "without", "before", "after")
        for word, following in pairwise(predicate)
    )


def _is_supposed(tokens: Tokens, at: int) -> bool:
    """Whether a token lies in a clause such as "if a is set and X fails"."""
    for word in reversed(tokens.between(at - _REACH, at)):
        if word in ",;:":
            return False
        if word in en.SUBORDINATORS:
            return True
    return False


def _is_unset(lead: list[str]) -> bool:
    if ("by", "default") in pairwise(lead):
        return True
    if _CONDITIONS.isdisjoint(lead) and "left" not in lead:
        return False
    is_negated = not en.NEGATIONS.isdisjoint(lead) or "neither" in lead
    return not en.UNSET.isdisjoint(lead) or (is_negated and not en.SET.isdisjoint(lead))


def _defers_to_default(predicate: list[str]) -> bool:
    """ "X uses its default value" says nothing that a release could change."""
    for at in range(1, min(len(predicate), 7)):
        if predicate[at] in _DEFAULTS and predicate[at - 1] in ("its", "their", "own", "the", "a"):
            is_deferring = not _ADOPTING.isdisjoint(predicate[:at])
            return is_deferring and not _gives_value(predicate[at + 1 :])
    return False


def _gives_value(words: list[str]) -> bool:
    """Whether the words after "default" go on to say what it is."""
    for word, following in pairwise(words):
        if (
            word in ("(", ":", "=", "i.e", "e.g", "of", "is", "are", "currently")
            or word[0].isdigit()
        ):
            is_use = following in ("used", "applied", "kept", "not", "the", "see", "taken")
            if not is_use and "://" not in following:
                return True
        elif word in (";", "and") or word in en.SUBORDINATORS or word in en.PREPOSITIONS:
            break
    return False


def _agent(tokens: Tokens, link: int) -> Iterator[Actor]:
    """ "Ignored by X", "not yet supported by X", "has no effect in X"."""
    word = tokens[link]
    lead = tokens.between(link - 6, link)
    while lead and en.is_adverb(lead[-1]):
        lead.pop()
    if not lead:
        # "In X, this is run last."
        start, end = _phrase_after(tokens, link + 1)
        if word in ("in", "with") and tokens.between(end, end + 2) in ([",", "this"], [",", "it"]):
            yield Actor(start, end, Force.PLAIN)
        return
    verb = lead[-1]
    is_negated = not en.NEGATIONS.isdisjoint(lead[:-1]) and not {"if", "when"} & {*lead}
    if word == "by":
        is_participle = verb.endswith("ed") or verb in ("understood", "read", "known", "account")
        is_claim = verb in en.REFUSED or (is_participle and (is_negated or "only" in lead[-2:]))
        is_claim |= verb == "required" and not en.COPULAS.isdisjoint(lead)
        # "Is set by X if omitted" is a default.
        is_stated = is_participle and not en.COPULAS.isdisjoint(lead[-3:])
        is_claim |= is_stated and _is_unset(tokens.between(link + 2, link + 8))
    else:
        is_claim = verb in en.FAILURES or (verb in ("effect", "work") and is_negated)
        if word == "in":
            is_claim |= verb in en.REFUSED or verb == "broken"
            is_claim |= is_negated and verb in ("supported", "implemented", "allowed", "possible")
    if word == "in" and not is_claim:
        # "In X it is defaulted to ..."
        start, end = _phrase_after(tokens, link + 1)
        rest = tokens.between(end, end + 6)
        if not en.REFUSED.isdisjoint(rest) and rest[0] in (",", "it", "this"):
            yield Actor(start, end, Force.STRONG)
    elif is_claim:
        yield Actor(*_phrase_after(tokens, link + 1), Force.STRONG)
        rest = tokens.between(link, link + 6)
        for example in {"like", "as", "including"}.intersection(rest):  # "by servers like X"
            yield Actor(*_phrase_after(tokens, link + rest.index(example) + 1), Force.STRONG)


def _owner_of_default(tokens: Tokens, at: int) -> Iterator[Actor]:
    """ "X's default of 5", "to match the X defaults", "the default registry of X (...)"."""
    if tokens[at - 1] == "by" or tokens.between(at, at + 2) == ["defaults", "to"]:
        return
    after = tokens.between(at + 1, at + _REACH)
    is_matched = not en.MATCHING.isdisjoint(tokens.between(at - 7, at))
    is_value = tokens[at - 1] != "(" and "(" in tokens.between(at - 4, at) and after[:1] == [")"]
    end = at - (tokens[at - 1] in ("own", "built-in", "builtin"))
    if is_matched or is_value or _gives_value(after[:6]):
        start = _phrase_before(tokens, end)
        # Nouns may stand between, as in "X scraping defaults".
        for stop in range(end, max(start, end - 2), -1):
            yield Actor(max(start, _after_matching(tokens, start, stop)), stop, Force.STRONG)
    for link in range(at + 1, at + 4):
        is_passive = tokens[link].endswith(("ed", "set")) and tokens[link + 1] == "by"
        if is_passive or tokens[link] in ("of", "in", "from"):
            start, end = _phrase_after(tokens, link + 1 + is_passive)
            if is_matched or _gives_value(tokens.between(end, end + _REACH)):
                yield Actor(start, end, Force.STRONG)
        if not _is_noun(tokens, link):
            break


def _after_matching(tokens: Tokens, start: int, end: int) -> int:
    return max((at + 1 for at in range(start, end) if tokens[at] in en.MATCHING), default=start)


def _owner(tokens: Tokens, at: int) -> Iterator[Actor]:
    """ "An X bug", "a limitation of X"."""
    yield Actor(_phrase_before(tokens, at), at, Force.STRONG)
    if tokens[at + 1] in ("in", "of"):
        yield Actor(*_phrase_after(tokens, at + 2), Force.STRONG)


def _caused(tokens: Tokens, verb: int) -> Iterator[Actor]:
    """ "Makes X hang", "prevents X from starting", "tells X to"."""
    start, end = _phrase_after(tokens, verb + 1)
    effect = tokens[end + (tokens[end] in ("to", "from"))]
    if tokens[verb] in en.PREVENTING:
        if tokens[end] == "from" and effect in ("starting", "booting", "working", "running"):
            yield Actor(start, end, Force.STRONG)
    elif tokens[verb] in en.CAUSING and effect in en.FAILURES:
        yield Actor(start, end, Force.STRONG)
    elif tokens[end] == "to":
        yield Actor(start, end, Force.INSTRUCTED)


def _setting(tokens: Tokens, link: int) -> Iterator[Actor]:
    """ "It is never updated in X", "it overrides what is set by X": the subject is elsewhere."""
    start, end = _phrase_after(tokens, link + 1)
    if start < end and not _is_supposed(tokens, link):
        stated = tokens.asserted
        is_surprising = tokens[0] in en.WARNINGS or not _OUTCOMES.isdisjoint(stated)
        if is_surprising and _OWN_SUBJECTS.isdisjoint(stated):
            yield Actor(start, end, Force.PLAIN)
