"""Finds the claims of a comment: sentences that say how a third party behaves."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from crddoc.readers.prose import ProseComment, Sentence, key_of
from crddoc.regexes import lazy_regex
from crddoc.rules.stamps.components import Components
from crddoc.rules.stamps.english import claim_patterns as english
from crddoc.rules.stamps.english.claim_patterns import Force
from crddoc.rules.stamps.english.lexicon import PASSING
from crddoc.rules.stamps.english.patterns import matches, positions_of
from crddoc.rules.stamps.known import HELM, UPSTREAM, Component, Nature
from crddoc.rules.stamps.tagging import Passage, TaggedSentence

_PASSING = lazy_regex(PASSING, re.IGNORECASE)
_ISSUE = lazy_regex(r"/([\w.-]++)(?:#|/issues/)[0-9]")
_UNNAMED = lazy_regex("|".join([*english.STAND_INS, "silently", "capped", "clamped", "truncated"]))
_SENTENCES_IN_REACH = 3
_LEAST_FORCE = {
    Nature.SOFTWARE: Force.HINT,
    Nature.SERVICE: Force.DIRECT,
    Nature.FOUNDATION: Force.DECISIVE,
    Nature.PLATFORM: Force.DECISIVE,
}

# The position of a word that stands for a third party, and the force that a claim then needs.
Candidate = tuple[int, Component, Force]


class Claim(NamedTuple):
    sentence: Sentence
    component: Component
    pattern: str  # the name of the row that found it
    force: Force

    @property
    def is_urgent(self) -> bool:
        return bool(_PASSING.search(self.sentence.text))


def claims_in(comment: ProseComment, passage: Passage) -> list[Claim]:
    """One for each sentence and component, the urgent and the plain ones first."""
    found = [claim for claim in _all_claims(comment, passage) if _counts(claim, comment)]
    if len(found) < 2:
        return found
    found.sort(key=lambda claim: (not claim.is_urgent, claim.force is Force.HINT))
    distinct: dict[tuple[Sentence, Component], Claim] = {}
    for claim in _with_upstream_named(found):
        distinct.setdefault((claim.sentence, claim.component), claim)
    return list(distinct.values())


def _all_claims(comment: ProseComment, passage: Passage) -> Iterator[Claim]:
    components = passage.components
    tagged = [passage.tag(one) for one in passage.sentences if _may_claim(one.text, components)]
    named = {component for one in tagged for component in one.names.values()}
    software = [component for component in named if component.nature is Nature.SOFTWARE]
    for here in tagged:
        candidates = list(_candidates(here, software))
        # A comment starts with the name of what it documents, which is no component.
        if here.sentence == passage.sentences[0] and here.words[0].lower == comment.label.lower():
            candidates = [one for one in candidates if one[0] > 0]
        yield from _stated(here, candidates, passage)
        yield from _cited(here, components)
        yield from _unattributed(here, software)


@cache
def _may_claim(sentence: str, components: Components) -> bool:
    return components.may_be_named_in(sentence.encode()) or bool(_UNNAMED.search(sentence))


def _unattributed(here: TaggedSentence, software: list[Component]) -> Iterator[Claim]:
    if len(software) == 1 and not here.names and matches(english.UNATTRIBUTED, here.whole):
        yield Claim(here.sentence, software[0], "names nobody", Force.HINT)


def _stated(here: TaggedSentence, candidates: list[Candidate], passage: Passage) -> Iterator[Claim]:
    for position, component, least in candidates:
        if component.nature is Nature.OWN:
            continue
        row = english.CLAIM_PATTERNS.first_match(here.about(position))
        if row is None or row.meaning < least:
            continue
        nearby = chain([here], islice(passage.after(here.sentence), _SENTENCES_IN_REACH - 1))
        if row.meaning > Force.HINT or any(matches(english.DETAIL, one.whole) for one in nearby):
            yield Claim(here.sentence, component, row.name, row.meaning)


def _candidates(here: TaggedSentence, software: list[Component]) -> Iterator[Candidate]:
    yield from ((position, named, Force.HINT) for position, named in here.names.items())
    for position in positions_of("[upstream STAND_IN]", here.characters):
        word = here.words[position].lower
        if word == "upstream" and matches(english.UPSTREAM, here.about(position)):
            yield position, UPSTREAM, Force.INDIRECT
        elif word != "upstream" and matches(english.STAND_IN, here.about(position)):
            yield from ((position, one, Force.DECISIVE) for one in _meant_by(word, software))


def _meant_by(stand_in: str, software: list[Component]) -> list[Component]:
    """ "The autoscaler" is the one that is named so, or else the only software that is named."""
    meant = [one for one in software if one.name.lower().endswith(stand_in)] or software
    return meant if len(meant) == 1 else []


def _cited(here: TaggedSentence, components: Components) -> Iterator[Claim]:
    """An issue is cited for a fault that some release will fix."""
    for name in _ISSUE.findall(here.sentence.text):
        component = components.named(key_of(name))
        if component and matches(english.TROUBLE, here.whole):
            yield Claim(here.sentence, component, "has an issue", Force.INDIRECT)


def _counts(claim: Claim, comment: ProseComment) -> bool:
    """Whether it is enough for a component of its nature."""
    nature = claim.component.nature
    if claim.component == HELM and not comment.file.endswith(".go"):
        nature = Nature.PLATFORM  # to a chart
    if nature is Nature.PLATFORM and not claim.is_urgent:
        return False
    return nature in _LEAST_FORCE and claim.force >= _LEAST_FORCE[nature]


def _with_upstream_named(claims: list[Claim]) -> list[Claim]:
    """ "Upstream" is whichever component the comment makes another claim about."""
    software = (one.component for one in claims if one.component.nature is Nature.SOFTWARE)
    meant = next((component for component in software if component != UPSTREAM), UPSTREAM)
    return [one._replace(component=meant) if one.component == UPSTREAM else one for one in claims]
