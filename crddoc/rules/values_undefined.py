from collections.abc import Iterator

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule


def check(project: Project) -> Iterator[Outcome]:
    yield from ()


RULE = Rule(
    id="values-undefined",
    level="warning",
    summary="A template that prints a value the chart does not have",
    why="",
    check=check,
)
