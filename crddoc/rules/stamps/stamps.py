"""Finds the stamps of a comment: the versions that it gives, and whose they are."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from crddoc.readers.prose import Sentence, key_of
from crddoc.readers.versions import release_numbers
from crddoc.regexes import lazy_regex
from crddoc.rules.stamps import known
from crddoc.rules.stamps.claims import Claim
from crddoc.rules.stamps.english import stamp_patterns as english
from crddoc.rules.stamps.english.patterns import Pattern, matches, positions_of, without
from crddoc.rules.stamps.english.stamp_patterns import Sense
from crddoc.rules.stamps.english.words import NUMBER
from crddoc.rules.stamps.known import KUBERNETES, OWN, UPSTREAM, Component, Nature
from crddoc.rules.stamps.tagging import Passage, TaggedSentence

_DATE = lazy_regex(
    r"\b20[0-9]{2}-[01][0-9](?:-[0-3][0-9])?\b|\b(?:of|in|[A-Z][a-z]{2,8},?) 20[0-9]{2}\b"
)
_FRACTION = lazy_regex(r"0\.[0-9]+")
_VERSION = lazy_regex(r"v?[0-9]{1,3}(?:(?:\.[0-9xyz]+){1,2}(?:[-_].*|rc[0-9]+)?)?")


class Stamp(NamedTuple):
    sentence: Sentence
    component: Component
    version: str  # for a hosted service, a date
    pattern: str  # the name of the row that found it
    sense: Sense
    is_named: bool = True  # false for "(as of v1.5)", which may be the repository's own version

    @property
    def can_go_stale(self) -> bool:
        return self.sense is not Sense.LASTING


def stamps_in(passage: Passage, claims: Sequence[Claim]) -> list[Stamp]:
    stamps: list[Stamp] = []
    claimed = list(dict.fromkeys(claim.component for claim in claims))
    for sentence in passage.sentences:
        if NUMBER.search(sentence.text):
            here = passage.tag(sentence)
            stamps += [*_versions(here, claims), *_dates(here, claimed)]
    has_perishable = any(stamp.can_go_stale for stamp in stamps)
    return _with_history_lasting(stamps, passage, claimed) if has_perishable else stamps


def _with_history_lasting(
    stamps: list[Stamp], passage: Passage, claimed: list[Component]
) -> list[Stamp]:
    """Only a component's latest stamp can go stale. The others tell its history."""
    last_contrast = _last_contrast(passage)
    perishable: dict[Component, list[Stamp]] = {}
    for stamp in stamps:
        is_history = stamp.sense is not Sense.CHECKED and stamp.sentence.start < last_contrast
        if stamp.can_go_stale and not is_history and not _is_loose(stamp, claimed):
            perishable.setdefault(stamp.component, []).append(stamp)
    latest = set(map(_latest, perishable.values()))
    return [stamp if stamp in latest else stamp._replace(sense=Sense.LASTING) for stamp in stamps]


def _is_loose(stamp: Stamp, claimed: list[Component]) -> bool:
    """Whether a version, in a wording that records no check, is too loose to hold to a pin."""
    if stamp.sense is Sense.CHECKED:
        return False
    if stamp.component == UPSTREAM:  # it has no pin, and the number may be anyone's
        return True
    if "." not in stamp.version:  # "Helm 4" is a line of releases, unlike "as of PostgreSQL 16"
        is_release = not known.FIRST_NUMBER_RELEASES.isdisjoint(stamp.component.keys)
        return not (is_release and stamp.sense is not Sense.IMPLIED)
    # Users run many releases of Kubernetes.
    is_claimed = any(component.is_or_is_part_of(KUBERNETES) for component in claimed)
    return stamp.component == KUBERNETES and not is_claimed


def _last_contrast(passage: Passage) -> int:
    """Where the comment last speaks of other releases. A version before that is history."""
    contrasts = (one for one in passage.tag_all() if matches(english.CONTRAST, one.whole))
    return max((one.sentence.start for one in contrasts), default=0)


def _latest(stamps: list[Stamp]) -> Stamp | None:
    """Of one component's stamps, the only one that can go stale."""
    checked = [stamp for stamp in stamps if stamp.sense is Sense.CHECKED]
    if checked:
        return max(checked, key=lambda stamp: release_numbers(stamp.version))
    # Without a word such as "checked", two releases of one thing are being compared.
    return stamps[0] if len({stamp.version for stamp in stamps}) == 1 else None


def _versions(here: TaggedSentence, claims: Sequence[Claim]) -> Iterator[Stamp]:
    for position in positions_of("[VERSION NUMBER]", here.characters):
        word, context = here.words[position], here.about(position)
        row = _row_for(context, "." in word.lower) if _VERSION.fullmatch(word.lower) else None
        if row is None or row.meaning is Sense.UNRELATED:
            continue
        named = _named_beside(here, position, context, row.meaning)
        for component in [named] if named else _claimed(here, position, row.meaning, claims):
            if component is not OWN:
                sense = _sense_for(component, row.meaning, here, claims)
                yield Stamp(here.sentence, component, word.written, row.name, sense, bool(named))


def _sense_for(
    component: Component, sense: Sense, here: TaggedSentence, claims: Sequence[Claim]
) -> Sense:
    """Where "as of" dates a claim, it does not mean "since"."""
    if sense is not Sense.AS_OF:
        return sense
    is_claimed = any(claim.component.is_or_is_part_of(component) for claim in claims)
    return Sense.CURRENT if is_claimed or matches(english.FINDING, here.whole) else sense


@cache
def _row_for(context: str, has_dot: bool) -> Pattern[Sense] | None:
    if not (has_dot or matches(english.MAJOR_VERSION, context)):
        return None
    return english.STAMP_PATTERNS.first_match(without(english.EARLIER_IN_LIST, context))


def _named_beside(
    here: TaggedSentence, position: int, context: str, sense: Sense
) -> Component | None:
    """Whose version it is, if a name says so. OWN also stands for one that is nobody's."""
    if matches(english.NAMED_BEFORE, context):
        return here.names[max(index for index in here.names if index < position)]
    if matches(english.OWN_BEFORE, context):
        return OWN
    if matches(english.NAMED_AFTER, context):
        return here.names[min(index for index in here.names if index > position)]
    return _labelled(here, position, sense) if matches(english.LABELLED, context) else None


def _labelled(here: TaggedSentence, position: int, sense: Sense) -> Component | None:
    """Software that nothing else names, or a protocol: only a check makes its number a stamp."""
    before = (word for word in reversed(here.words[:position]) if word.lower != "version")
    label = next((word.written for word in before if len(word.written) > 1), "")
    if sense is Sense.CHECKED:
        name = label.rpartition("/")[2]
        return Component(name, (key_of(name),))
    return None if label.islower() else OWN


def _claimed(
    here: TaggedSentence, position: int, sense: Sense, claims: Sequence[Claim]
) -> list[Component]:
    """A version with no name belongs to what the sentence, or else the comment, makes claims of."""
    in_sentence = [claim for claim in claims if claim.sentence == here.sentence]
    word = here.words[position]
    if sense is not Sense.CHECKED and (word.is_quoted or _FRACTION.fullmatch(word.lower)):
        return []
    if not in_sentence and not _is_plainly_a_stamp(here, position, sense):
        return []
    components = list(dict.fromkeys(claim.component for claim in in_sentence or claims))
    return components if len(components) == 1 or sense is Sense.LASTING else []


def _is_plainly_a_stamp(here: TaggedSentence, position: int, sense: Sense) -> bool:
    """Whether a number dates the comment, although its own sentence makes no claim."""
    version = here.words[position].lower
    is_release = version.startswith("v") or version.count(".") > 1
    is_announced = here.words[position - 1].lower == "version"
    return sense is Sense.CHECKED or (sense is not Sense.IMPLIED and (is_release or is_announced))


def _dates(here: TaggedSentence, claimed: list[Component]) -> Iterator[Stamp]:
    """A hosted service has no releases, so a date stamps it."""
    services = [component for component in claimed if component.nature is Nature.SERVICE]
    if services and "20" in here.sentence.text and (date := _DATE.search(here.sentence.text)):
        for service in services:
            yield Stamp(here.sentence, service, date[0], "a date", Sense.LASTING)
