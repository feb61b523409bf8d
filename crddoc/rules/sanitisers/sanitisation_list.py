"""`sanitisation-list`: a sanitiser whose code, doc-comment list and README disagree."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from crddoc.analyses import After, Before
from crddoc.errors import ReadError
from crddoc.files.tree import parent
from crddoc.findings import Finding, Outcome, Tally, skip_unreadable
from crddoc.project import Project
from crddoc.rules.sanitisers.discover import Listed, Sanitisers
from crddoc.rules.sanitisers.mirror import Mirrors
from crddoc.rules.sanitisers.narrowing import Narrowing

if TYPE_CHECKING:
    from crddoc.rules.sanitisers.review import Review


class Reviews:
    """Each sanitiser of a project, set beside its texts."""

    def __init__(
        self,
        project: Project,
        sanitisers: Sanitisers,
        mirrors: Mirrors,
        narrowing: After[Narrowing],
    ) -> None:
        self._project = project
        self._sanitisers = sanitisers
        self._mirrored = [mirror.sanitiser for mirror in mirrors.blocks]
        self.problems: list[Outcome] = []  # known once `done` has been read
        # The head decides for both sides, or old findings would seem new.
        left_out = narrowing.get().left_out
        self.wanted = [one for one in sanitisers.listed if one.file not in left_out]

    @cached_property
    def done(self) -> "list[Review]":
        from crddoc.rules.sanitisers.review import Review

        reviews = []
        per_package = Counter(parent(one.file) for one in self._sanitisers.listed)
        for one in self.wanted:
            is_alone = per_package[parent(one.file)] == 1
            try:
                reviews.append(Review(self._project, one, self._readmes(one), is_alone))
            except ReadError as error:
                self.problems.append(error if one.is_declared else skip_unreadable(error))
        return reviews

    def _readmes(self, sanitiser: Listed) -> list[str]:
        if sanitiser in self._mirrored:
            return []  # the block takes the place of the checks on prose
        return [sanitiser.readme] if sanitiser.readme else self._sanitisers.readme_paths


def check(
    sanitisers: Sanitisers,
    mirrors: Mirrors,
    reviews: Reviews,
    before: Before[Reviews],
) -> Iterator[Outcome]:
    found = sanitisers.discovery
    yield from found.mistakes
    yield from map(skip_unreadable, found.unreadable)
    if not (found.mistakes or found.unreadable):  # or a block's function may just be out of sight
        yield from mirrors.mistakes
    yield from (block.finding for block in mirrors.blocks if block.is_stale)
    if reviews.wanted:
        yield from _disagreements(reviews, before.get())
        yield from reviews.problems
        yield Tally("sanitisers", sum(not review.obstacle for review in reviews.done))


def _disagreements(reviews: Reviews, before: Reviews | None) -> Iterator[Outcome]:
    from crddoc.rules.sanitisers.findings import README, outcomes_of
    from crddoc.rules.sanitisers.removed import earlier

    told = set()
    for review in reviews.done:
        for outcome in outcomes_of(review, earlier(review, before.done if before else [])):
            # A helper with a list of its own shares its steps, and a README, with its caller.
            if isinstance(outcome, Finding) and outcome.identity[0].startswith(README):
                key = parent(review.sanitiser.file), outcome.file, outcome.line, outcome.identity
                if key in told and outcome.identity[-1].startswith(README):
                    continue
                told.add(key)
            yield outcome


SUMMARY = "A sanitiser whose code, doc-comment list and README disagree"
WHY = (
    "A function that copies an object and drops or changes parts of it lists those steps in "
    "its doc comment, and a README repeats them. They are the only record of how far the copy "
    "has diverged: a step missing there invites someone to add back what was removed on "
    "purpose, and a step listed with no code behind it is a promise that nothing keeps."
)
