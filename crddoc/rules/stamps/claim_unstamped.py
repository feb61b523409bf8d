from collections.abc import Iterator

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule


def check(project: Project) -> Iterator[Outcome]:
    from crddoc.rules.stamps.unstamped import unstamped_claims

    yield from unstamped_claims(project)


RULE = Rule(
    id="claim-unstamped",
    level="warning",
    summary="A claim about a third party's behaviour that names no version",
    why=(
        "A description that says what someone else's software rejects, ignores or defaults to is "
        "true of one release. Without that release's number, neither a reader nor crddoc can tell "
        "when it has stopped being true."
    ),
    check=check,
)
