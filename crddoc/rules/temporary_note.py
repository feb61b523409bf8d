from collections.abc import Iterator

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule


def check(project: Project) -> Iterator[Outcome]:
    from crddoc.claims.temporary.notes import temporary_notes

    yield from temporary_notes(project)


RULE = Rule(
    id="temporary-note",
    level="warning",
    summary="A comment that says 'for now' with nothing to end it",
    why=(
        "'For now' stays true for years, and the next reader cannot tell whether its reason has "
        "passed. A version, a date or an issue says when to come back."
    ),
    check=check,
    follows_changes=True,
)
