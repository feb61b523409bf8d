from collections.abc import Iterator

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule


def check(project: Project) -> Iterator[Outcome]:
    yield from ()


RULE = Rule(
    id="field-drift",
    level="error",
    summary="A field or version that only the Go types or only the CRD has",
    why="",
    check=check,
)
