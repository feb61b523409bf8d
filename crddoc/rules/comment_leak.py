from collections.abc import Iterator

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule


def check(project: Project) -> Iterator[Outcome]:
    yield from ()


RULE = Rule(
    id="comment-leak",
    level="warning",
    summary="A maintainer's note that ships, or a mistyped marker that does nothing",
    why="",
    check=check,
)
