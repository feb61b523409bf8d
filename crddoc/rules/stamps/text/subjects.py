"""The subject of a verb: "X rejects", "the X webhook does not", "X (the proxy) silently drops"."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from crddoc.readers.prose import vocabulary_of
from crddoc.readers.versions import release_numbers
from crddoc.rules.stamps.text import lexicon as en
from crddoc.rules.stamps.text.phrases import (
    REACH,
    Actor,
    Force,
    gives_value,
    is_supposed,
    phrase_before,
    says_unset,
)
from crddoc.rules.stamps.text.tokens import Tokens

# Besides punctuation, what may stand before the subject of a clause that asserts something.
_OPENERS = en.CONJUNCTIONS | en.UNSET | en.SET | en.SURPRISES
_OPENERS |= vocabulary_of("default case means that")
_ADOPTING = vocabulary_of("use uses apply applies back pick picks choose chooses keep keeps")
_DECISIVE = en.FAILURES | en.DECIDE | en.DECIDES | {"error", "errors"}
_DECISIVE_OBJECTS = vocabulary_of("precedence priority error")
_SURE_VERBS = (en.FINITE | en.PLURAL_VERBS) - en.ALSO_NOUNS
_CLAUSE_ENDS = en.SUBORDINATORS | en.EXPLAINERS | en.CONJUNCTIONS
_CLAUSE_ENDS |= vocabulary_of("that which , ; :")
_ASIDE = 6
_LIMITS = en.FAULTS | vocabulary_of("limit maximum minimum")
_ADMITTING = vocabulary_of("supports accepts allows permits requires expects")
_SWITCHED = vocabulary_of("true false enabled disabled")
_AUXILIARIES = en.MODALS | en.NEGATIONS | {"is", "has"}


def subjects_of(tokens: Tokens, verb: int, is_first: bool) -> Iterator[Actor]:
    """Each phrase that may be the subject; only a list of names can tell which one is."""
    end = _before_adverbs(tokens, verb)
    between = tokens.between(end - 2, end)
    is_relative = between == [",", "which"]
    if is_relative or between in (["no", "longer"], ["by", "default"]):
        end -= 2
    aside_end = end
    if tokens[end - 1] == ")" and "(" in (aside := tokens.between(end - REACH, end)):
        end = _before_adverbs(tokens, end - aside[::-1].index("(") - 1)
    elif tokens[end - 1] == "," and "," in (aside := tokens.between(end - _ASIDE, end - 1)):
        end = aside_end = end - aside[::-1].index(",") - 2  # "X, however, rejects it"
    if (start := phrase_before(tokens, end)) == end or release_numbers(tokens[end - 1]):
        return
    before = start - 1
    while tokens[before] in en.MODIFIERS and start - before < 3:
        before -= 1
    if tokens[verb] not in _SURE_VERBS and not _is_verb_here(tokens, before, end, verb):
        return
    if not (force := _predicate(tokens, end, verb)):
        return
    if is_relative:  # "like X, which keeps ..."
        if force == Force.STRONG or tokens[before] in ("like", "as"):
            yield Actor(start, end, force)
        return
    if end - start > 1:  # "the file X writes"
        is_limit = tokens[verb] in _ADMITTING and not is_first  # "the most X supports"
        yield Actor(end - 1, end, Force.PLAIN if is_limit else Force.INVOLVED)
    if force := _in_clause(tokens, before, verb, force, is_first):
        yield Actor(start, end, force)
        if tokens[end - 1].endswith("s"):  # "some stores (X, Y) require"
            listed = (at for at in range(end + 1, aside_end) if tokens[at + 1] in (",", ")"))
            yield from (Actor(at, at + 1, force) for at in listed if tokens[at - 1] in "(,")


def _before_adverbs(tokens: Tokens, at: int) -> int:
    start = at
    while at - start < 3 and (en.is_adverb(tokens[start - 1]) or tokens[start - 1] == "never"):
        start -= 1
    return start


def _is_verb_here(tokens: Tokens, before: int, subject_end: int, verb: int) -> bool:
    """Tells "X defaults to 5" and "if empty, X watches for pods" from "the X defaults"."""
    after = tokens[verb + 1]
    if after in en.OBJECT_STARTS or subject_end < verb or verb + 1 in tokens.quoted:
        return True
    if tokens[verb] == "defaults":
        return after == "to"
    is_described = after.endswith("ed") and tokens[verb + 2] in en.PREPOSITIONS
    if before < 0 and (after in ("for", "to", "in", "per") or is_described):
        return False  # a heading: "X timeouts for requests"
    is_lone = subject_end - before <= 2 + (tokens[before + 1] in en.MODIFIERS)
    if after == "of" or (is_lone and not after[:1].isalnum()):
        return False
    if is_lone and tokens[before + 1] in en.DETERMINERS:  # "the X timeouts for it"
        return tokens.written[subject_end - 1].islower() and after not in en.PREPOSITIONS
    # A clause has one finite verb: "X hooks are run".
    rest = takewhile(lambda word: word not in _CLAUSE_ENDS, tokens.between(verb + 1, verb + REACH))
    return not any(word in _SURE_VERBS or word in en.COPULAS for word in rest)


def _predicate(tokens: Tokens, subject_end: int, verb: int) -> Force:
    word, main = tokens[verb], verb
    if word in _AUXILIARIES:
        main += 1
        while main - verb < 4 and (en.is_adverb(tokens[main]) or tokens[main] in en.NEGATIONS):
            main += 1
    is_negated = not en.NEGATIONS.isdisjoint(tokens.between(subject_end, main))
    action = tokens[main]
    if word in ("is", "isn't") or action == "be":
        state = tokens[main + (action == "be")]
        if state in en.INABLE or (is_negated and state in ("able", "aware", "capable")):
            return Force.STRONG
        if state in ("assumed", "expected") and tokens[main + 1] == "to":
            return Force.PLAIN
        return _continued(tokens, main) if word == "is" else Force.NONE
    if word == "has":
        is_limit = not _LIMITS.isdisjoint(tokens.between(main, main + 3))
        is_lack = is_negated and not en.is_participle(action)  # "has not yet seen it" is a state
        return Force.STRONG if is_lack or is_limit else Force.NONE
    if word == "must":
        return Force.STRONG if action == "have" else Force.NONE
    objects = tokens.between(main + 1, main + 4)
    if is_negated or action in _DECISIVE or not _DECISIVE_OBJECTS.isdisjoint(objects):
        return Force.STRONG
    if word in ("can", "could", "may", "might"):
        return Force.STRONG if tokens[verb + 1] == "only" else Force.NONE
    return Force.PLAIN if action[:1].isalpha() and action != "have" else Force.NONE


def _continued(tokens: Tokens, at: int) -> Force:
    """ "X is a global service and does not ...": the subject carries over to the second verb."""
    for link in range(at, at + REACH):
        if tokens[link] in ("and", "but", "it"):
            word = tokens[link + 1]
            if (word in en.FINITE or en.may_be_verb(word)) and word not in ("is", "isn't"):
                return _predicate(tokens, link + 1, link + 1)
    return Force.NONE


def _in_clause(tokens: Tokens, before: int, verb: int, force: Force, is_first: bool) -> Force:
    """What is left of a verb's force, given the word before its subject."""
    opener, earlier = tokens[before], tokens[before - 1]
    rest = tokens.between(verb, verb + REACH)
    if _defers_to_default(rest):
        return Force.NONE
    is_reason = opener == "as" and (earlier in ",;:(-" or force == Force.STRONG)
    if is_reason or opener in en.EXPLAINERS:
        return force
    if opener in ("that", "which") and earlier not in en.REPORTING:
        is_aside = earlier not in en.PREPOSITIONS and earlier != "so"
        is_decisive = force == Force.STRONG or "default" in rest[:4]
        return Force.STRONG if is_aside and is_decisive else Force.NONE
    if opener == "of" and earlier in ("versions", "releases"):  # "newer versions of X allow it"
        return force
    if opener[:1].isalnum() and opener not in _OPENERS:
        # "The file X writes", but not "if X writes" or "the number of X".
        is_relative = opener not in en.FUNCTION_WORDS and opener != "time"
        return Force.INVOLVED if is_relative else Force.NONE
    is_purpose = opener == "so" and earlier.isalnum()
    if is_purpose or (opener in ("and", "or") and is_supposed(tokens, before)):
        return Force.NONE
    lead = tokens.between(before - 2 * REACH, before + 1)
    if force == Force.STRONG or says_unset(lead):
        return Force.STRONG
    if opener == "and" and before <= _ASIDE and not any(map(_may_be_finite, lead)):
        return Force.NONE  # "Y and X will run here" says how things are put together
    if tokens.has(en.SURPRISES) or _says_how(rest):
        return force
    # "When true, X listens on loopback" is only what the field means.
    is_chosen = tokens.between(1, 3) == ["set", "to"]
    is_switched = tokens.has(en.CONDITIONS) and (is_chosen or tokens.has(_SWITCHED))
    if is_switched and not en.LIMITS.isdisjoint(rest):
        return force
    is_definition = is_first and opener != "that" and tokens[verb] != "will"
    return Force.INVOLVED if is_switched or is_definition else force


def _may_be_finite(word: str) -> bool:
    return word in en.FINITE or word in en.COPULAS or word == ","


def _says_how(predicate: list[str]) -> bool:
    return any(
        following.endswith("ing") and word in ("by", "first", "without", "before", "after")
        for word, following in pairwise(predicate)
    )


def _defers_to_default(predicate: list[str]) -> bool:
    """ "X uses its default value" says nothing that a release could change."""
    for at, (owner, word) in enumerate(pairwise(predicate[:7]), 1):
        if word in en.DEFAULTS and owner in ("its", "their", "own", "the", "a"):
            return not _ADOPTING.isdisjoint(predicate[:at]) and not gives_value(predicate[at + 1 :])
    return False
