from collections.abc import Iterator

from crddoc.analyses import Before
from crddoc.findings import Outcome, skip_unreadable
from crddoc.project import Project
from crddoc.rules.rule import Rule
from crddoc.rules.sanitisers.discover import NEEDLE, Sanitisers
from crddoc.rules.sanitisers.mirror import Mirrors


def check(
    project: Project,
    sanitisers: Sanitisers,
    mirrors: Mirrors,
    old_sanitisers: Before[Sanitisers],
    old_mirrors: Before[Mirrors],
) -> Iterator[Outcome]:
    found = sanitisers.discovery
    yield from found.mistakes
    yield from map(skip_unreadable, found.unreadable)
    if not (found.mistakes or found.unreadable):  # or a block's function may just be out of sight
        yield from mirrors.mistakes
    yield from (block.finding for block in mirrors.blocks if block.is_stale)
    if found.sanitisers:
        from crddoc.rules.sanitisers.findings import outcomes

        yield from outcomes(project, sanitisers, mirrors, old_sanitisers, old_mirrors)


RULE = Rule(
    id="sanitisation-list",
    level="error",
    summary="A sanitiser whose code, doc-comment list and README disagree",
    why=(
        "A function that copies an object and drops or changes parts of it lists those steps in "
        "its doc comment, and a README repeats them. They are the only record of how far the copy "
        "has diverged: a step missing there invites someone to add back what was removed on "
        "purpose, and a step listed with no code behind it is a promise that nothing keeps."
    ),
    check=check,
    needles=(NEEDLE,),
)
