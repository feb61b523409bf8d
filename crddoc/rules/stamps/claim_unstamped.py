"""`claim-unstamped`: a comment that says how a third party behaves, and names no version."""

from collections.abc import Iterator
from functools import cached_property

from crddoc.analyses import Before
from crddoc.errors import ReadError
from crddoc.findings import Finding, Note, Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule
from crddoc.rules.stamps.comments.gather import Documentation
from crddoc.rules.stamps.comments.model import Comment
from crddoc.rules.stamps.judge import Judge
from crddoc.rules.stamps.names.known import UPSTREAM, Component
from crddoc.rules.stamps.passage import Claim
from crddoc.rules.stamps.pins.resolve import Pins

_LONGEST_QUOTE = 160


class UnstampedClaims:
    def __init__(self, documentation: Documentation, judge: Judge) -> None:
        self._documentation = documentation
        self._judge = judge

    @cached_property
    def by_comment(self) -> list[tuple[Comment, list[Claim]]]:
        comments = self._documentation.found.written
        return [(one, claims) for one in comments if (claims := self._judge.unstamped(one))]

    @cached_property
    def identities(self) -> dict[str, dict[str, str]]:
        """For each label, each claiming sentence and the sentence that identifies its finding."""
        found: dict[str, dict[str, str]] = {}
        for comment, claims in self.by_comment:
            for claim in claims:
                found.setdefault(comment.label, {})[claim.sentence.text] = claims[0].sentence.text
        return found


def check(
    project: Project,
    documentation: Documentation,
    unstamped: UnstampedClaims,
    before: Before[UnstampedClaims],
    pins: Pins,
) -> Iterator[Outcome]:
    found = documentation.found
    yield from found.coverage
    if files := found.generated_files:
        yield Note(files[0], 1, f"claims are not sought in generated Go ({len(files):,} in all)")
    advice: dict[Component, str] = {}
    for comment, claims in unstamped.by_comment:
        claim, identity = _lead(before.get(), comment, claims)
        if claim.component not in advice:
            try:
                advice[claim.component] = _advice(project, pins, claim.component)
            except ReadError as error:
                advice[claim.component] = ""
                yield error
        yield Finding(
            comment.file,
            comment.line_at(claim.sentence.start),
            _message(comment, claim),
            (identity,),
            related=comment.copies,
            advice=advice[claim.component],
            end_line=comment.line_at(claim.sentence.end),
        )


def _lead(base: UnstampedClaims | None, comment: Comment, claims: list[Claim]) -> tuple[Claim, str]:
    """The claim to report. With --since it is a new one, if the comment has any."""
    old = base.identities.get(comment.label) if base else None
    if not old:
        return claims[0], claims[0].sentence.text
    new = next((claim for claim in claims if claim.sentence.text not in old), None)
    return (new, new.sentence.text) if new else (claims[0], old[claims[0].sentence.text])


def _message(comment: Comment, claim: Claim) -> str:
    quote = claim.sentence.text
    if len(quote) > _LONGEST_QUOTE:
        quote = quote[:_LONGEST_QUOTE].rpartition(" ")[0] + " …"
    name = claim.component.name
    missing = "date" if claim.component.nature == "service" else "version"
    return f'{comment.title} says how {name} behaves and names no {missing}: "{quote}"'


def _advice(project: Project, pins: Pins, component: Component) -> str:
    if component.nature == "service":
        return f'Check it, then say when: "Checked against {component.name} on YYYY-MM-DD."'
    if component == UPSTREAM:
        return 'Check it, then say against what: "Checked against NAME vX.Y.Z."'
    found = pins.of(component)
    if not found.release:
        return f'Check it, then add "Checked against {component.name} vX.Y.Z."'
    pin = found.newest
    file = pin.file.removeprefix(project.scope + "/")
    stamp = f"Checked against {component.name} {pin.version}."
    return f'Check it, then add "{stamp}" (the version at {file}:{pin.line}).'


RULE = Rule(
    id="claim-unstamped",
    level="warning",
    summary="A claim about a third party's behaviour that names no version",
    why=(
        "A description that says what someone else's software rejects, ignores or defaults to is "
        "true of one release. Without that release's number, neither a reader nor crddoc can tell "
        "when it has stopped being true."
    ),
    check=check,
)
