"""The findings of `stamp-stale`."""

from collections.abc import Iterator

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.stamps.comments.gather import documentation, sanitiser_comments
from crddoc.rules.stamps.judge import Judge


def stale_stamps(project: Project) -> Iterator[Outcome]:
    found = project.shared(documentation)
    yield from found.coverage
    judge = project.shared(Judge)
    comments = (*found.written, *found.generated, *sanitiser_comments(project))
    stamps = [(comment, stamp) for comment in comments for stamp in judge.point_stamps(comment)]
    if stamps or project.config.settings.component:
        from crddoc.rules.stamps.verdicts import verdicts

        yield from verdicts(project, stamps)
