"""Which phrases name which steps: by one token, in words, or as a group."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from fnmatch import fnmatchcase
from functools import cache, partial
from itertools import chain, product, starmap
from typing import NamedTuple

from crddoc.phrasing import shared_length
from crddoc.rules.sanitisers.steps import FieldPath, Step
from crddoc.rules.sanitisers.text.phrases import Phrase
from crddoc.rules.sanitisers.text.tokens import Token, folded, stems_in
from crddoc.rules.sanitisers.text.verbs import any_word

Aliases = Mapping[str, Sequence[str]]

_ANY_CASE = any_word(
    r"(?:either|any|both|all|every) (?:letter[\s-])?(?:cases?|casings?|spellings?)|"
    r"case[\s-]?insensitive(?:ly)?|(?:regardless of|ignoring|whatever) (?:\w+ )?case|"
    r"(?:\w+-?/)?lower[\s-]?cased?|(?:and|or|their) upper[\s-]?cased?"
)
_ANY_DEPTH = any_word(
    "everywhere|wherever|recursively|nested|both|too|(?:any|every|all) (?:depth|level)s?"
)
# In the name of a constant, these say what it is and not which.
_SORTS_OF_CONSTANT = stems_in("ann annotation env key label name prefix resource taint")


class Mention(NamedTuple):
    step: Step
    phrase: Phrase
    how: str  # such as "name", "glob" or "words"
    token: Token = Token("", frozenset(), False)  # where one identifier or word names the step
    closeness: tuple[int, int] = (1, 0)  # how many words name it, and minus how many it lacks

    @property
    def is_explicit(self) -> bool:
        return self.how == "alias" or self.token.is_identifier

    @property
    def rank(self) -> tuple[object, ...]:
        """Of the steps that a phrase may mean, the highest is meant."""
        own = stems_in(" ".join([self.step.name.text, *self.step.details]))
        is_subject = not set(own).isdisjoint(stems_in(self.phrase.subject))
        return is_subject, self.is_explicit, self.closeness, self.step.name.form != "field"


class _Spellings(NamedTuple):
    """How one token may write a step."""

    as_key: Set[str]
    as_field: Set[str]  # folded, with each dotted path that ends in it
    in_any_case: Set[str]  # both, folded


def mentions(phrases: Sequence[Phrase], steps: Sequence[Step], aliases: Aliases) -> list[Mention]:
    """Wherever a phrase names a step, whatever it says of it."""
    singly = list(chain(*(_closest(phrase, steps, aliases) for phrase in phrases)))
    spelled_out = {(one.step, one.phrase.item) for one in singly}
    groups = []
    for phrase in phrases:
        # The name of a group covers its steps, unless the same bullet spells some of them out.
        members = list(filter(partial(_names_group, phrase), steps))
        if phrase.stance == "changed" and spelled_out.isdisjoint(product(members, [phrase.item])):
            groups += [Mention(step, phrase, "group") for step in members]
    return singly + groups


def _closest(phrase: Phrase, steps: Sequence[Step], aliases: Aliases) -> list[Mention]:
    """A phrase names one thing in words: "init containers" is not also "containers"."""
    named = list(chain(*(_naming(step, phrase, aliases) for step in steps)))
    named = [one for one in named if _fits_kind(one, steps) and _fits_depth(one, steps)]
    best = max((one.rank for one in named), default=None)
    return [one for one in named if one.is_explicit or one.rank == best]


def _naming(step: Step, phrase: Phrase, aliases: Aliases) -> Iterator[Mention]:
    for token in phrase.tokens:
        if how := _by_token(step, token, phrase):
            yield Mention(step, phrase, how, token)
    for words in (_own_words(step), *map(stems_in, step.details)):
        if count := _words_said(words, phrase):
            yield Mention(step, phrase, "words", closeness=(count, count - len(words)))
    for alias in map(stems_in, _aliases_of(step, aliases)):
        is_whole = _longest_run(alias, stems_in(phrase.clause)) == len(alias)
        if is_whole and _longest_run(alias, stems_in(phrase.text)):
            yield Mention(step, phrase, "alias")


def _by_token(step: Step, token: Token, phrase: Phrase) -> str:
    """How one token names a step, if it does. Case matters for keys, and not for fields."""
    wanted, as_folded = _spellings(step), folded(token.spellings)
    if not _match(as_folded, wanted.in_any_case):
        is_value = step.name.form == "symbol" and set(_own_words(step)) <= set(stems_in(token.text))
        return "constant" if is_value else ""
    is_glob = "*" in token.text
    is_for_keys = is_glob and "_" in token.text  # `HOST_*` does not take in HostNetwork
    fits_field = not is_for_keys and _match(as_folded, wanted.as_field)
    if fits_field or _match(token.spellings, wanted.as_key):
        return "glob" if is_glob else "name"
    return "case rule" if _ANY_CASE.search(f"{phrase.lead_in} {phrase.item.text}") else ""


@cache
def _spellings(step: Step) -> _Spellings:
    text = step.name.text
    as_key = frozenset([text, text.strip("*"), text.strip("*_./-"), step.name.constant])
    path = (*step.place, text) if step.is_field else ()
    dotted = (".".join(path[start:]) for start in range(len(path)))
    as_field = folded(frozenset([*dotted, *step.details]))
    return _Spellings(as_key, as_field, as_field | folded(as_key))


@cache
def _own_words(step: Step) -> Sequence[str]:
    """Without the domain of a key, or the words of a constant that are unlikely in its value."""
    words = stems_in(step.name.text.rpartition("/")[2])
    left_out = _SORTS_OF_CONSTANT if step.name.form == "symbol" else ()
    return [word for word in words if word not in left_out] or words


def _words_said(words: Sequence[str], phrase: Phrase) -> int:
    """How many of a name's words a phrase gives, if they are enough to name it."""
    own, subject = set(words), set(stems_in(phrase.subject))
    in_a_row = _longest_run(words, phrase.words)
    if "/" in phrase.subject and own <= subject.intersection(phrase.words):
        return len(words)  # "liveness/startup probes"
    if in_a_row >= min(len(words), 2):
        return in_a_row
    # In "liveness and startup probes", another phrase has the rest of the name.
    is_part = bool(subject) and subject <= own
    return in_a_row if is_part and own <= set(stems_in(phrase.item.text)) else 0


def _aliases_of(step: Step, aliases: Aliases) -> Iterator[str]:
    for key, phrases in aliases.items():
        fits_name = fnmatchcase(step.name.text, key)
        fits_field = _match({key.lower()}, _spellings(step).as_field)
        if fits_name or fits_field or key in (step.name.constant, step.name.group, step.holder):
            yield from phrases


def _names_group(phrase: Phrase, step: Step) -> bool:
    """By the name of its list, of a helper or of a parent field."""
    parents = {stems_in(field.removeprefix("Object")) for field in step.path} - {("spec",), ()}
    is_parent = step.is_field and stems_in(phrase.subject.rpartition(".")[2]) in parents
    groups = (step.name.group, *step.helpers)
    return is_parent or any(one.is_identifier and one.text in groups for one in phrase.tokens)


def _fits_kind(mention: Mention, steps: Sequence[Step]) -> bool:
    """A text that names some of the kinds does not speak of the others."""
    kinds = {step.kind for step in steps} - {""}
    named = {kind for kind in kinds if re.search(rf"\b{kind}s?\b", mention.phrase.clause)}
    return mention.step.kind in ("", *(named or kinds))


def _fits_depth(mention: Mention, steps: Sequence[Step]) -> bool:
    step = mention.step
    parents = mention.token.text.rpartition(".")[0]  # the `spec` of `spec.replicas`
    sections = {*stems_in(parents)[:1], *step.place[:1]}
    if sections == {"spec", "status"}:
        return False
    namesakes = (one for one in steps if (one.name.text, one.kind) == (step.name.text, step.kind))
    places = {one.place for one in namesakes}
    return step.place in _places_meant(places, parents or mention.phrase.clause)


def _places_meant(places: set[FieldPath], text: str) -> list[FieldPath]:
    """Of a name at several depths, a text means those whose holder it gives, or the shallowest."""
    if _ANY_DEPTH.search(text):
        return list(places)
    in_some = set(chain(*places))
    in_all = in_some.intersection(*places)
    letters = "".join(stems_in(text))
    holders = {field for field in in_some - in_all if "".join(stems_in(field)) in letters}
    if holders:
        return list(filter(holders.intersection, places))
    depth = min(map(len, places))
    return [place for place in places if len(place) == depth]


def _match(globs: Set[str], names: Set[str]) -> bool:
    pairs = product(names, (glob for glob in globs if "*" in glob))
    return not globs.isdisjoint(names) or any(starmap(fnmatchcase, pairs))


def _longest_run(words: Sequence[str], said: Sequence[str]) -> int:
    """How many of some words are said in a row."""
    starts = [(words.index(word), at) for at, word in enumerate(said) if word in words]
    return max((shared_length(words[mine:], said[at:]) for mine, at in starts), default=0)
