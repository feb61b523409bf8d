"""The claims in a comment that no stamp covers, and the stamps that can go stale."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from crddoc.readers.prose import Sentence, vocabulary_of
from crddoc.readers.versions import release_numbers
from crddoc.rules.stamps.comments.model import Comment
from crddoc.rules.stamps.names.components import Components
from crddoc.rules.stamps.names.known import OWN, UPSTREAM, Component
from crddoc.rules.stamps.names.quick_test import QuickNameTest
from crddoc.rules.stamps.passage import Claim, Passage
from crddoc.rules.stamps.text.stamps import Stamp, has_date, may_hold_point, read_stamps
from crddoc.rules.stamps.text.tokens import Tokens, tokens_of

_FEW_COMMENTS = 20
_DIGITS = frozenset("0123456789")
_RELEASE_WORDS = vocabulary_of("version versions release since later newer")


class PointStamp(NamedTuple):
    sentence: Sentence
    component: Component
    version: str


class Judge:
    """Reads each distinct comment once."""

    def __init__(self, components: Components) -> None:
        self._components = components
        self._passages: dict[tuple[str, ...], Passage] = {}

    @property
    def _quick_test(self) -> QuickNameTest | None:
        """It needs every name, and reading those repays itself only over many comments."""
        return self._test_of_all_names if len(self._passages) > _FEW_COMMENTS else None

    @cached_property
    def _test_of_all_names(self) -> QuickNameTest:
        return QuickNameTest(self._components.every_key())

    def _passage(self, comment: Comment) -> Passage:
        key = (comment.text, comment.label, comment.operator, comment.file.rpartition(".")[2])
        if key not in self._passages:
            self._passages[key] = Passage(comment, self._components, self._quick_test)
        return self._passages[key]

    def unstamped(self, comment: Comment) -> list[Claim]:
        if self._quick_test and not (comment.operator or self._quick_test.passes(comment.text)):
            return []
        passage = self._passage(comment)
        if not (claims := passage.claims):
            return []
        covered = {found for s in _numbered(passage) for found in self._stamped(tokens_of(s.text))}
        is_dated = has_date(comment.text)
        # "Upstream" is whichever component the comment names.
        upstream = next((c.component for c in claims if c.component != UPSTREAM), UPSTREAM)
        return [
            claim._replace(component=upstream) if claim.component == UPSTREAM else claim
            for claim in claims
            if not any(_covers(stamped, claim.component) for stamped in covered)
            and not (claim.component.nature == "service" and is_dated)
        ]

    def _stamped(self, tokens: Tokens) -> Iterator[Component | None]:
        """The components that a sentence gives a version of. None stands for all of them."""
        has_release = False
        for stamp in read_stamps(tokens):
            if component := self._components.named(stamp.names):
                if component is not OWN:
                    yield None if component == UPSTREAM else component
            elif stamp.kind == "checked":
                yield Component(stamp.label, stamp.names) if stamp.names else None
            elif _is_release(stamp, tokens):
                has_release = True
                if stamp.kind == "bound":
                    yield None
        for at in range(len(tokens.lower)) if has_release else ():  # "X ignores it (as of v1.5)"
            yield from filter(None, [self._components.in_phrase(tokens, at, at + 1)])

    def point_stamps(self, comment: Comment) -> list[PointStamp]:
        """For each component, the latest release at which the comment says it was true."""
        if not may_hold_point(comment.text):
            return []
        passage = self._passage(comment)
        stamps = [
            (s, stamp) for s in _numbered(passage) for stamp in read_stamps(tokens_of(s.text))
        ]
        if all(stamp.kind in ("bound", "bare") for _, stamp in stamps):
            return []
        claims = [claim for claim in passage.claims if claim.component != UPSTREAM]
        claimed, claiming = {claim.component for claim in claims}, {c.sentence for c in claims}
        groups: dict[Component, list[tuple[Sentence, Stamp]]] = {}
        for sentence, stamp in stamps:
            component = self._components.named(stamp.names)
            if component == UPSTREAM or not stamp.names:
                # A version with no name belongs to the one component that is said to act.
                is_theirs = len(claimed) == 1 and (stamp.kind == "checked" or sentence in claiming)
                component = next(iter(claimed)) if is_theirs else None
            elif component is None and stamp.kind == "checked" and "." in stamp.version:
                component = Component(stamp.label, stamp.names)
            if component and component is not OWN:
                groups.setdefault(component, []).append((sentence, stamp))
        return list(
            filter(None, (_latest(component, group) for component, group in groups.items()))
        )


def _numbered(passage: Passage) -> list[Sentence]:
    return [sentence for sentence in passage.sentences if not _DIGITS.isdisjoint(sentence.text)]


def _latest(component: Component, stamps: list[tuple[Sentence, Stamp]]) -> PointStamp | None:
    kind = "checked" if any(stamp.kind == "checked" for _, stamp in stamps) else "point"
    # Without a word such as "checked", two releases of one thing are being compared.
    if kind == "point" and len({stamp.version for _, stamp in stamps}) > 1:
        return None
    points = [PointStamp(s, component, stamp.version) for s, stamp in stamps if stamp.kind == kind]
    return max(points, key=lambda point: release_numbers(point.version), default=None)


def _is_release(stamp: Stamp, tokens: Tokens) -> bool:
    """Whether a number with no component's name before it is a version of some software."""
    is_full = stamp.version[0] == "v" or stamp.version.count(".") > 1
    is_announced = "." in stamp.version and tokens.has(_RELEASE_WORDS)
    return (is_full or is_announced) and not stamp.is_labelled


def _covers(stamped: Component | None, claimed: Component) -> bool:
    if stamped is None or claimed == UPSTREAM:
        return True
    return claimed.family in stamped.keys or not set(stamped.keys).isdisjoint(claimed.keys)
