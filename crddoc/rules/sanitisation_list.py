from collections.abc import Iterator

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule
from crddoc.sanitisers.discover import NEEDLE


def check(project: Project) -> Iterator[Outcome]:
    yield from ()


RULE = Rule(
    id="sanitisation-list",
    level="error",
    summary="A sanitiser whose code, doc-comment list and README disagree",
    why="",
    check=check,
    needles=(NEEDLE,),
)
