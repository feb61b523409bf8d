from collections.abc import Iterator

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule


def check(project: Project) -> Iterator[Outcome]:
    yield from ()


RULE = Rule(
    id="values-doc-drift",
    level="error",
    summary="A chart's README table or schema that is not what values.yaml says",
    why="",
    check=check,
)
