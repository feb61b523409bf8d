"""The claims in a comment that no stamp covers, and the stamps that can go stale."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from crddoc.claims import lexicon
from crddoc.claims.comment import Comment
from crddoc.claims.components import Components
from crddoc.claims.grammar import Actor, Force, actors
from crddoc.claims.known import HELM, OWN, UPSTREAM, Component
from crddoc.claims.prose import Sentence, Tokens, key_of, sentences, vocabulary_of
from crddoc.claims.stamps import Stamp, has_date, may_hold_point, read_stamps
from crddoc.claims.versions import release_numbers
from crddoc.project import Project

_HYPHENATED = re.compile(r"(?<=\s)[a-z]++(?:-[a-z]++)++")
_ISSUE = re.compile(r"/([\w.-]++)(?:#|/issues/)[0-9]")
_MOST_NAMES = 20
_RELEASE_WORDS = vocabulary_of("version versions release since later newer")


Parsed = list[tuple[Sentence, Tokens]]


class Claim(NamedTuple):
    sentence: Sentence
    component: Component


class PointStamp(NamedTuple):
    sentence: Sentence
    component: Component
    version: str


class Judge:
    """Judges each distinct text once."""

    def __init__(self, project: Project) -> None:
        self._components = Components(project)
        self._claims: dict[tuple[str, str, bool, str], list[Claim]] = {}
        self._parse = cache(_parse)
        self._stamps: dict[str, list[PointStamp]] = {}

    def unstamped(self, comment: Comment) -> list[Claim]:
        in_chart = not comment.file.endswith(".go")
        key = (comment.text, comment.label.lower(), in_chart, comment.operator)
        if key not in self._claims:
            self._claims[key] = self._unstamped(*key)
        return self._claims[key]

    def _claims_in(
        self, parsed: Parsed, text: str, label: str = "", in_chart: bool = False, operator: str = ""
    ) -> list[Claim]:
        claims = []
        # What "the operator" or "the autoscaler" may stand for.
        names = [operator, *islice(dict.fromkeys(_HYPHENATED.findall(text)), _MOST_NAMES)]
        for index, (sentence, tokens) in enumerate(parsed):
            for actor in actors(tokens, is_first=not index):
                if not index and not actor.start and tokens[0] == label:
                    continue  # a comment starts with the name of what it documents
                if actor.force == Force.INSTRUCTED and not any(
                    lexicon.CAVEATS & near.asserted for _, near in parsed[index : index + 2]
                ):
                    continue
                if component := self._claimant(tokens, actor, in_chart, names):
                    claims.append(Claim(sentence, component))
            # A third party's issue is cited for a fault that some release will fix.
            for repository in _ISSUE.findall(sentence.text) if "/" in sentence.text else ():
                component = self._components.named([key_of(repository)])
                if component and component is not OWN and tokens.has(lexicon.TROUBLE):
                    claims.append(Claim(sentence, component))
        return claims

    def _unstamped(self, text: str, label: str, in_chart: bool, operator: str) -> list[Claim]:
        parsed = self._parse(text)
        if not (claims := self._claims_in(parsed, text, label, in_chart, operator)):
            return claims
        covered = set(self._covered(parsed))
        is_dated = has_date(text)
        named = [claim.component for claim in claims if claim.component != UPSTREAM]
        upstream = named[0] if named else UPSTREAM
        return [
            claim._replace(component=upstream) if claim.component == UPSTREAM else claim
            for claim in dict.fromkeys(claims)
            if not any(_covers(stamped, claim.component) for stamped in covered)
            and not (claim.component.nature == "service" and is_dated)
        ]

    def _claimant(
        self, tokens: Tokens, actor: Actor, in_chart: bool, names: list[str]
    ) -> Component | None:
        start, end, force = actor
        component = self._components.in_phrase(tokens, start, end)
        component = component or self._components.referred_to(tokens, start, end, names)
        if component is None:
            return (
                self._components.behind_kind(tokens, start, end) if force == Force.STRONG else None
            )
        if component.nature == "platform" or (in_chart and component == HELM):
            return component if force == Force.STRONG and tokens.has(lexicon.PASSING) else None
        return component if force == Force.STRONG or component.nature == "software" else None

    def _covered(self, parsed: Parsed) -> Iterator[Component | None]:
        """The components that a comment gives a version of. None stands for any."""
        for _, tokens in parsed:
            is_dated = False
            for stamp in read_stamps(tokens):
                component = self._components.named(stamp.names)
                if component:
                    if component is not OWN:
                        yield None if component == UPSTREAM else component
                elif stamp.kind == "checked":
                    yield UPSTREAM if stamp.names else None
                elif _is_release(stamp, tokens):
                    is_dated = True
                    if stamp.kind == "bound":
                        yield None
            if is_dated:  # "X ignores it (as of v1.5)"
                mentions = range(len(tokens.lower))
                yield from filter(
                    None, (self._components.in_phrase(tokens, n, n + 1) for n in mentions)
                )

    def point_stamps(self, comment: Comment) -> list[PointStamp]:
        """For each component, the latest release at which the comment says it was true."""
        if comment.text not in self._stamps:
            self._stamps[comment.text] = self._point_stamps(comment.text)
        return self._stamps[comment.text]

    def _point_stamps(self, text: str) -> list[PointStamp]:
        if not may_hold_point(text):
            return []
        parsed = self._parse(text)
        stamps = [(sentence, stamp) for sentence, tokens in parsed for stamp in read_stamps(tokens)]
        if all(stamp.kind in ("bound", "bare") for _, stamp in stamps):
            return []
        # A version with no name belongs to the one component that is said to do something.
        claims = [claim for claim in self._claims_in(parsed, text) if claim.component != UPSTREAM]
        claimed = {claim.component for claim in claims}
        claiming = {claim.sentence for claim in claims}
        groups: dict[Component, list[tuple[Sentence, Stamp]]] = {}
        for sentence, stamp in stamps:
            component = self._components.named(stamp.names)
            is_unnamed = component == UPSTREAM or not stamp.names
            if (
                is_unnamed
                and len(claimed) == 1
                and (stamp.kind == "checked" or sentence in claiming)
            ):
                [component] = claimed
            elif component is None and stamp.kind == "checked" and "." in stamp.version:
                component = Component(stamp.label, stamp.names) if stamp.names else None
            if component and component is not OWN and component != UPSTREAM:
                groups.setdefault(component, []).append((sentence, stamp))
        points = []
        for component, group in groups.items():
            checked = [(sentence, stamp) for sentence, stamp in group if stamp.kind == "checked"]
            # Without a word such as "checked", two releases of one thing are being compared.
            is_single = len({stamp.version for _, stamp in group}) == 1
            dated = [(s, stamp) for s, stamp in group if stamp.kind == "point" and is_single]
            if candidates := checked or dated:
                sentence, stamp = max(
                    candidates, key=lambda found: release_numbers(found[1].version)
                )
                points.append(PointStamp(sentence, component, stamp.version))
        return points


def _parse(text: str) -> Parsed:
    return [(sentence, Tokens(sentence.text)) for sentence in sentences(text)]


def _is_release(stamp: Stamp, tokens: Tokens) -> bool:
    """Whether a number with no component's name before it is a version of some software."""
    if stamp.is_labelled:
        return False
    is_full = stamp.version[0] == "v" or stamp.version.count(".") > 1
    return is_full or ("." in stamp.version and tokens.has(_RELEASE_WORDS))


def _covers(stamped: Component | None, claimed: Component) -> bool:
    if stamped is None or claimed == UPSTREAM:
        return True
    return claimed.family in stamped.keys or not set(stamped.keys).isdisjoint(claimed.keys)
