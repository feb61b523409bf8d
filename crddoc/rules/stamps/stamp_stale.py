from collections.abc import Iterator

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule
from crddoc.rules.sanitisers.discover import NEEDLE as SANITISER_NEEDLE


def check(project: Project) -> Iterator[Outcome]:
    from crddoc.rules.stamps.stale import stale_stamps

    yield from stale_stamps(project)


RULE = Rule(
    id="stamp-stale",
    level="error",
    summary="A version stamp that the repository's pin has left behind",
    why=(
        "An image tag or a module version moves without anyone opening the comments that describe "
        "that software. When it passes the release a comment was checked against, someone has to "
        "check the comment again."
    ),
    check=check,
    needles=(SANITISER_NEEDLE,),
)
