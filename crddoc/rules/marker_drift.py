from collections.abc import Iterator

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule


def check(project: Project) -> Iterator[Outcome]:
    yield from ()


RULE = Rule(
    id="marker-drift",
    level="error",
    summary="A type, requirement, validation, default or column that the Go does not generate",
    why="",
    check=check,
)
