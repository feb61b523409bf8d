from collections.abc import Iterator

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule


def check(project: Project) -> Iterator[Outcome]:
    yield from ()


RULE = Rule(
    id="description-drift",
    level="error",
    summary="A CRD description that is not what its Go comment generates",
    why="",
    check=check,
)
