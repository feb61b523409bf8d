from collections.abc import Iterator

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule


def check(project: Project) -> Iterator[Outcome]:
    yield from ()


RULE = Rule(
    id="stamp-stale",
    level="error",
    summary="A version stamp that the repository's pin has left behind",
    why="",
    check=check,
)
