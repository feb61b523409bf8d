"""`claim-unstamped`: a comment that says how a third party behaves, and names no version."""

import textwrap
from collections.abc import Iterator

from crddoc.analyses import Before, Focus, Selection
from crddoc.errors import ReadError
from crddoc.findings import Finding, Outcome, foremost
from crddoc.project import Project
from crddoc.readers.prose import ProseComment
from crddoc.rules.stamps.claims import Claim
from crddoc.rules.stamps.documentation import Documentation
from crddoc.rules.stamps.known import UPSTREAM, Component, Nature
from crddoc.rules.stamps.pins.resolve import Pins
from crddoc.rules.stamps.verdicts import place_in

_LONGEST_QUOTE = 160

# For a comment's file and label, and a sentence in it that makes a claim: the sentence that
# identifies its finding.
Identities = dict[tuple[str, str, str], str]


def check(
    project: Project,
    documentation: Documentation,
    before: Before[Documentation],
    pins: Pins,
    focus: Focus,
    selection: Selection,
) -> Iterator[Outcome]:
    yield from documentation.coverage
    unstamped = [(one.comment, one.unstamped) for one in documentation.assertions if one.unstamped]
    old = _identities(before.get()) if unstamped else {}
    claimed: dict[Finding, Component] = {}
    shown = []
    for comment, claims in unstamped:
        place = _old_place(project, comment)
        claim, identity = _claim_to_report(place, claims, old)
        finding = _finding(comment, claim, identity, documentation)
        claimed[finding] = claim.component
        # `--since` shows neither an old finding nor the base's.
        if focus.findings is None and (*place, claim.sentence.text) not in old:
            shown.append(finding)
    # A configured pin may be a mistake, which is reported whatever is shown.
    if "claim-unstamped" in selection.folded and not project.config.settings.component:
        shown = foremost(shown)
    yield from _advised(claimed, set(shown), pins, project.scope)


def _advised(
    claimed: dict[Finding, Component], shown: set[Finding], pins: Pins, scope: str
) -> Iterator[Outcome]:
    """Only the findings that are shown get advice, because finding a pin takes time."""
    for finding, component in claimed.items():
        try:
            advice = _advice(component, pins, scope) if finding in shown else ""
        except ReadError as error:
            advice = ""
            yield error
        yield finding._replace(advice=advice)


def _finding(
    comment: ProseComment, claim: Claim, identity: str, documentation: Documentation
) -> Finding:
    return Finding(
        comment.file,
        comment.line_at(claim.sentence.start),
        _message(comment, claim),
        (identity,),
        related=documentation.copies_of(comment),
        end_line=comment.line_at(claim.sentence.end),
        urgency=int(claim.is_urgent),
    )


def _identities(documentation: Documentation | None) -> Identities:
    identities = {}
    for assertions in documentation.assertions if documentation else ():
        comment, claims = assertions.comment, assertions.unstamped
        for claim in claims:
            identities[comment.file, comment.label, claim.sentence.text] = claims[0].sentence.text
    return identities


def _old_place(project: Project, comment: ProseComment) -> tuple[str, str]:
    """The file that held a comment before the change, and its label."""
    file = project.changes and project.changes.old_path(comment.file)
    return file or comment.file, comment.label


def _claim_to_report(
    place: tuple[str, str], claims: list[Claim], old: Identities
) -> tuple[Claim, str]:
    """With its identity. With `--since` it is a new claim, if the comment has any."""
    for claim in claims:
        if (*place, claim.sentence.text) not in old:
            return claim, claim.sentence.text
    return claims[0], old[(*place, claims[0].sentence.text)]


def _message(comment: ProseComment, claim: Claim) -> str:
    quote = textwrap.shorten(claim.sentence.text, _LONGEST_QUOTE, placeholder=" …")
    name = claim.component.name
    missing = "date" if claim.component.nature is Nature.SERVICE else "version"
    return f'{comment.title} says how {name} behaves and names no {missing}: "{quote}"'


def _advice(component: Component, pins: Pins, scope: str) -> str:
    if component.nature is Nature.SERVICE:
        return f'Check it, then say when: "Checked against {component.name} on YYYY-MM-DD."'
    if component == UPSTREAM:
        return 'Check it, then say against what: "Checked against NAME vX.Y.Z."'
    pinned = pins.of(component)
    if not pinned.release:
        return f'Check it, then add "Checked against {component.name} vX.Y.Z."'
    pin = pinned.newest
    stamp = f"Checked against {component.name} {pin.version}."
    return f'Check it, then add "{stamp}" (the version at {place_in(scope, pin.file, pin.line)}).'


SUMMARY = "A claim about a third party's behaviour that names no version"
WHY = (
    "A description that says what someone else's software rejects, ignores or defaults to is "
    "true of one release. Without that release's number, neither a reader nor crddoc can tell "
    "when it has stopped being true."
)
