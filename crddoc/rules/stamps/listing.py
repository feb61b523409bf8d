"""Every claim and stamp, by component, for `crddoc stamps`."""

from collections.abc import Iterator
from typing import NamedTuple

from crddoc.errors import ReadError
from crddoc.project import Project
from crddoc.readers.prose import ProseComment
from crddoc.rules.stamps.assertions import Assertions
from crddoc.rules.stamps.claims import Claim
from crddoc.rules.stamps.documentation import Documentation, SanitiserStamps
from crddoc.rules.stamps.known import Component
from crddoc.rules.stamps.pins.configured import configuration_mistakes
from crddoc.rules.stamps.pins.pin import Pin
from crddoc.rules.stamps.pins.resolve import Pins
from crddoc.rules.stamps.stamps import Stamp
from crddoc.rules.stamps.verdicts import StampVerdict, verdict_on


class ListedSentence(NamedTuple):
    """A claim or a stamp. A claim has the version and the state of the stamp that covers it."""

    file: str
    line: int
    label: str
    text: str
    pattern: str
    version: str
    state: str
    reason: str


class ListedComponent(NamedTuple):
    name: str
    pins: list[Pin]
    claims: list[ListedSentence]
    stamps: list[ListedSentence]


class StampListing(NamedTuple):
    scope: str
    components: list[ListedComponent]
    failures: list[ReadError]


def list_stamps(
    project: Project, documentation: Documentation, sanitisers: SanitiserStamps, pins: Pins
) -> StampListing:
    """Raises ReadError at a mistake in a `[[component]]` table."""
    for mistake in configuration_mistakes(project):
        raise mistake
    listed: dict[str, ListedComponent] = {}

    def entry(component: Component) -> ListedComponent:
        empty = ListedComponent(component.name, pins.of(component).pins, [], [])
        return listed.setdefault(component.name.lower(), empty)

    found = [*documentation.assertions, *sanitisers.assertions]
    for assertions in sorted(found, key=lambda one: (one.comment.file, one.comment.lines)):
        for said, stamp in _with_stamps(assertions):
            verdict = verdict_on(stamp, pins, project.scope) if stamp else None
            component = entry(said.component)
            sentences = component.claims if isinstance(said, Claim) else component.stamps
            sentences.append(_listed(assertions.comment, said, stamp, verdict))
    failures = [outcome for outcome in documentation.coverage if isinstance(outcome, ReadError)]
    return StampListing(project.scope, [listed[name] for name in sorted(listed)], failures)


def _with_stamps(assertions: Assertions) -> Iterator[tuple[Claim | Stamp, Stamp | None]]:
    yield from ((claim, assertions.stamp_for(claim.component)) for claim in assertions.claims)
    yield from ((stamp, stamp) for stamp in assertions.stamps)


def _listed(
    comment: ProseComment, said: Claim | Stamp, stamp: Stamp | None, verdict: StampVerdict | None
) -> ListedSentence:
    state, reason = verdict or ("unstamped", "")
    line, version = comment.line_at(said.sentence.start), stamp.version if stamp else ""
    text = said.sentence.text
    return ListedSentence(
        comment.file, line, comment.label, text, said.pattern, version, state, reason
    )
