"""Finds the claims of a comment: sentences that say how a third party behaves."""

from collections.abc import Iterator
from typing import NamedTuple

from crddoc.readers.prose import Sentence, key_of
from crddoc.regexes import lazy_regex
from crddoc.rules.stamps.english import claim_patterns as english
from crddoc.rules.stamps.english.claim_patterns import Force
from crddoc.rules.stamps.english.lexicon import CLASSES, PASSING
from crddoc.rules.stamps.english.patterns import matches, positions_of
from crddoc.rules.stamps.english.roles import row_for
from crddoc.rules.stamps.english.words import plain_words
from crddoc.rules.stamps.known import HELM, OWN, UPSTREAM, Component, Nature
from crddoc.rules.stamps.names import Names
from crddoc.rules.stamps.sifting import may_assert
from crddoc.rules.stamps.tagging import Passage, TaggedSentence

_ISSUE = lazy_regex(r"/([\w.-]++)(?:#|/issues/)[0-9]")
_STAND_IN = lazy_regex(f"[Tt]he (?:{'|'.join(CLASSES['STAND_IN'].split())}) [a-z]")
_LEAST_FORCE = {
    Nature.SOFTWARE: Force.INDIRECT,
    Nature.SERVICE: Force.DIRECT,
    Nature.FOUNDATION: Force.DECISIVE,
}


class Claim(NamedTuple):
    sentence: Sentence
    component: Component
    pattern: str  # the name of the row that found it
    force: Force

    @property
    def is_urgent(self) -> bool:
        return not PASSING.isdisjoint(plain_words(self.sentence.text.encode()))


def claims_in(passage: Passage, label: str, is_go: bool) -> list[Claim]:
    """One for each sentence and component, the urgent and the plain ones first."""
    found = [claim for claim in _all_claims(passage, label) if _counts(claim, is_go)]
    if not found:
        return []
    found.sort(key=lambda claim: (not claim.is_urgent, -claim.force))
    distinct: dict[tuple[Sentence, Component], Claim] = {}
    for claim in _with_upstream_named(found):
        distinct.setdefault((claim.sentence, claim.component), claim)
    return list(distinct.values())


def _all_claims(passage: Passage, label: str) -> Iterator[Claim]:
    for sentence in passage.sentences:
        if not may_assert(sentence.text.encode(), passage.names):
            continue
        here = passage.tag(sentence)
        for position, component in here.names.items():
            if component is not OWN and not _is_label(here, position, label, passage):
                yield from _stated(here, position, component)
        yield from _of_upstream(here)
        yield from _cited(here, passage.names)
    if any(_STAND_IN.search(sentence.text) for sentence in passage.sentences):
        yield from _of_stand_ins(passage.tag_all())


def _is_label(here: TaggedSentence, position: int, label: str, passage: Passage) -> bool:
    """Whether a word is the name of what the comment documents, and so of no component."""
    word = here.words[position]
    if word.lower != label.lower():
        return False
    opens_comment = position == 0 and here.sentence == passage.sentences[0]
    return opens_comment or passage.names.is_library(word)


def _stated(here: TaggedSentence, position: int, component: Component) -> Iterator[Claim]:
    if row := row_for(here.about(position)):
        yield Claim(here.sentence, component, row.name, row.meaning)


def _of_upstream(here: TaggedSentence) -> Iterator[Claim]:
    for position in positions_of("upstream", here.characters):
        if matches(english.UPSTREAM, here.about(position)):
            yield from _stated(here, position, UPSTREAM)


def _of_stand_ins(tagged: list[TaggedSentence]) -> Iterator[Claim]:
    named = {component for here in tagged for component in here.names.values()}
    software = [component for component in named if component.nature is Nature.SOFTWARE]
    for here in tagged:
        for position in positions_of("STAND_IN", here.characters):
            meant = _meant_by(here.words[position].lower, software)
            if meant and matches(english.STAND_IN, here.about(position)):
                claims = _stated(here, position, meant)
                yield from (claim for claim in claims if claim.force is Force.DECISIVE)


def _meant_by(stand_in: str, software: list[Component]) -> Component | None:
    """The one that has the word in its name, or else the only software that is named."""
    meant = [one for one in software if one.name.lower().endswith(stand_in)] or software
    return meant[0] if len(meant) == 1 else None


def _cited(here: TaggedSentence, names: Names) -> Iterator[Claim]:
    """An issue is cited for a fault that some release will fix."""
    for name in _ISSUE.findall(here.sentence.text):
        component = names.named(key_of(name))
        if component and matches(english.TROUBLE, here.whole):
            yield Claim(here.sentence, component, "has an issue", Force.INDIRECT)


def _counts(claim: Claim, is_go: bool) -> bool:
    """Whether it is enough for a component of its nature."""
    nature = claim.component.nature
    if claim.component == HELM and not is_go:
        nature = Nature.PLATFORM  # to a chart
    if claim.is_urgent and nature is not Nature.OWN and claim.force >= Force.DIRECT:
        return True
    return nature in _LEAST_FORCE and claim.force >= _LEAST_FORCE[nature]


def _with_upstream_named(claims: list[Claim]) -> list[Claim]:
    """ "Upstream" is whichever component the comment makes another claim about."""
    software = (one.component for one in claims if one.component.nature is Nature.SOFTWARE)
    meant = next((component for component in software if component != UPSTREAM), UPSTREAM)
    return [one._replace(component=meant) if one.component == UPSTREAM else one for one in claims]
