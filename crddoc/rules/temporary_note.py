from collections.abc import Iterator

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule


def check(project: Project) -> Iterator[Outcome]:
    yield from ()


RULE = Rule(
    id="temporary-note",
    level="warning",
    summary="A comment that says 'for now' with nothing to end it",
    why="",
    check=check,
)
