"""The findings of `claim-unstamped`."""

from collections.abc import Iterator

from crddoc.errors import ReadError
from crddoc.findings import Finding, Note, Outcome
from crddoc.project import Project
from crddoc.rules.stamps.comments.gather import documentation
from crddoc.rules.stamps.comments.model import Comment
from crddoc.rules.stamps.judge import Judge
from crddoc.rules.stamps.names.known import UPSTREAM, Component
from crddoc.rules.stamps.passage import Claim

_LONGEST_QUOTE = 160


def unstamped_claims(project: Project) -> Iterator[Outcome]:
    found = project.shared(documentation)
    yield from found.coverage
    if files := found.generated_files:
        yield Note(files[0], 1, f"claims are not sought in generated Go ({len(files):,} in all)")
    advice: dict[Component, str] = {}
    for comment, claims in project.shared(_claims):
        claim, identity = _lead(project.base, comment, claims)
        if claim.component not in advice:
            try:
                advice[claim.component] = _advice(project, claim.component)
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


def _claims(project: Project) -> list[tuple[Comment, list[Claim]]]:
    judge = project.shared(Judge)
    comments = project.shared(documentation).written
    return [(comment, claims) for comment in comments if (claims := judge.unstamped(comment))]


def _identities(project: Project) -> dict[str, dict[str, str]]:
    """For each label, each claiming sentence and the sentence that identifies its finding."""
    found: dict[str, dict[str, str]] = {}
    for comment, claims in project.shared(_claims):
        for claim in claims:
            found.setdefault(comment.label, {})[claim.sentence.text] = claims[0].sentence.text
    return found


def _lead(base: Project | None, comment: Comment, claims: list[Claim]) -> tuple[Claim, str]:
    """The claim to report. With --since it is a new one, if the comment has any."""
    old = base.shared(_identities).get(comment.label) if base else None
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


def _advice(project: Project, component: Component) -> str:
    if component.nature == "service":
        return f'Check it, then say when: "Checked against {component.name} on YYYY-MM-DD."'
    if component == UPSTREAM:
        return 'Check it, then say against what: "Checked against NAME vX.Y.Z."'
    from crddoc.rules.stamps.pins.resolve import pinned

    found = pinned(project, component)
    if not found.release:
        return f'Check it, then add "Checked against {component.name} vX.Y.Z."'
    pin = found.newest
    file = pin.file.removeprefix(project.scope + "/")
    stamp = f"Checked against {component.name} {pin.version}."
    return f'Check it, then add "{stamp}" (the version at {file}:{pin.line}).'
