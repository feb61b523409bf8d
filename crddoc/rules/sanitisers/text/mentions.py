"""Which phrases name which steps: by one token, in words, or as a group."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from fnmatch import fnmatchcase
from functools import cache, partial
from itertools import chain, product, starmap
from typing import NamedTuple

from crddoc.phrasing import shared_length
from crddoc.rules.sanitisers.steps import Step
from crddoc.rules.sanitisers.text.phrases import Phrase
from crddoc.rules.sanitisers.text.tokens import Token, folded, stems_in
from crddoc.rules.sanitisers.text.verbs import any_word

Aliases = Mapping[str, Sequence[str]]

_ANY_CASE = any_word(
    r"(?:either|any|both|all|every) (?:letter[\s-])?(?:cases?|casings?|spellings?)|"
    r"case[\s-]?insensitive(?:ly)?|(?:regardless of|ignoring|whatever) (?:\w+ )?case|"
    r"(?:\w+-?/)?lower[\s-]?cased?|(?:and|or|their) upper[\s-]?cased?"
)
_ANY_DEPTH = any_word(r"everywhere|recursi\w+|nested|both|too|(?:any|every|all) (?:depth|level)s?")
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
    keys, fields, any_case = _spellings(step)
    if not _match(folded(token.spellings), any_case):
        is_value = step.name.form == "symbol" and {*_own_words(step)} <= {*stems_in(token.text)}
        return "constant" if is_value else ""
    may_be_field = not {"_", "*"} <= set(token.text)  # `HOST_*` is no glob for HostNetwork
    if _match(token.spellings, keys) or (may_be_field and _match(folded(token.spellings), fields)):
        return "glob" if "*" in token.text else "name"
    return "case rule" if _ANY_CASE.search(f"{phrase.lead_in} {phrase.item.text}") else ""


@cache
def _spellings(step: Step) -> tuple[Set[str], Set[str], Set[str]]:
    """As a key; as a field, by each dotted path that ends in it; and both, in any case."""
    text, path = step.name.text, (*step.place, step.name.text) if step.is_field else ()
    keys = frozenset([text, text.strip("*"), text.strip("*_./-"), step.name.constant])
    fields = frozenset([*step.details, *(".".join(path[at:]) for at in range(len(path)))])
    return keys, folded(fields), folded(keys | fields)


@cache
def _own_words(step: Step) -> Sequence[str]:
    """Without the domain of a key, or the words of a constant that are unlikely in its value."""
    words = stems_in(step.name.text.rpartition("/")[2])
    left_out = _SORTS_OF_CONSTANT if step.name.form == "symbol" else ()
    return [word for word in words if word not in left_out] or words


def _words_said(words: Sequence[str], phrase: Phrase) -> int:
    """All of a name's words, two or more in a row, or one that shares the rest with others."""
    count, subject = _longest_run(words, phrase.words), set(stems_in(phrase.subject))
    if "/" in phrase.subject and {*words} <= subject & {*phrase.words}:  # "liveness/startup probe"
        return len(words)
    is_member = set() < subject <= {*words} <= {*stems_in(phrase.item.text)}
    return count if count >= min(len(words), 2) or is_member else 0


def _aliases_of(step: Step, aliases: Aliases) -> Iterator[str]:
    for key, phrases in aliases.items():
        is_glob = fnmatchcase(step.name.text, key) or _match({key.lower()}, _spellings(step)[1])
        if is_glob or key in (step.name.constant, step.name.group, step.holder):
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
    """Of a name at several depths, a text means those whose holder it gives, or the shallowest."""
    step, parents = mention.step, mention.token.text.rpartition(".")[0]
    if {*stems_in(parents)[:1], *step.place[:1]} == {"spec", "status"}:
        return False
    name, text = step.name.text, parents or mention.phrase.clause
    places = {one.place for one in steps if one.kind == step.kind and one.name.text == name}
    telling = set().union(*places) - set.intersection(*map(set, places))
    said = {field for field in telling if "".join(stems_in(field)) in "".join(stems_in(text))}
    is_meant = said.intersection(step.place) if said else len(step.place) == min(map(len, places))
    return bool(is_meant or _ANY_DEPTH.search(text))


def _match(globs: Set[str], names: Set[str]) -> bool:
    pairs = product(names, (glob for glob in globs if "*" in glob))
    return not globs.isdisjoint(names) or any(starmap(fnmatchcase, pairs))


def _longest_run(words: Sequence[str], said: Sequence[str]) -> int:
    """How many of some words are said in a row."""
    starts = [(words.index(word), at) for at, word in enumerate(said) if word in words]
    return max((shared_length(words[mine:], said[at:]) for mine, at in starts), default=0)
