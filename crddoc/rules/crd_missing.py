from collections.abc import Iterator

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule


def check(project: Project) -> Iterator[Outcome]:
    yield from ()


RULE = Rule(
    id="crd-missing",
    level="warning",
    summary="A kind with no CRD, in a package whose other kinds have one",
    why="",
    check=check,
)
