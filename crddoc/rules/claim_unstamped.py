from collections.abc import Iterator

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule


def check(project: Project) -> Iterator[Outcome]:
    yield from ()


RULE = Rule(
    id="claim-unstamped",
    level="warning",
    summary="A claim about a third party's behaviour that names no version",
    why="",
    check=check,
)
