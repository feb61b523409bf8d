"""`sanitisation-list`: a sanitiser whose code, doc-comment list and README disagree."""

from collections.abc import Iterator

from crddoc.analyses import After, Before
from crddoc.errors import ReadError
from crddoc.files.tree import parent
from crddoc.findings import Outcome, Tally, skip_unreadable
from crddoc.project import Project
from crddoc.reach import Reach
from crddoc.readers.go.outline import imported_paths
from crddoc.readers.go.packages import Package
from crddoc.rules.sanitisers.discover import Listed, Sanitisers, readmes_among
from crddoc.rules.sanitisers.mirror import Mirrors

_MOST_FILES = 150  # to search more for their imports takes as long as to check the sanitiser


class Narrowing:
    """With --since: the files whose sanitisers the change cannot bear on."""

    def __init__(self, project: Project, sanitisers: Sanitisers, reach: Reach) -> None:
        reached = {one.file for one in sanitisers.listed if _is_reached(project, one, reach)}
        self.left_out = {one.file for one in sanitisers.listed} - reached


def _is_reached(project: Project, sanitiser: Listed, reach: Reach) -> bool:
    edited = {parent(path) for path in reach.edited if path.endswith(".go")}
    has_new_readme = reach.has_edit(sanitiser.readme) or readmes_among(reach.edited)
    if has_new_readme or any(map(sanitiser.is_at_home_in, edited)):
        return True
    try:
        return bool(edited) and _may_import(project, sanitiser.file, edited)
    except ReadError:
        return True  # the check will say what is broken


def _may_import(project: Project, file: str, directories: set[str]) -> bool:
    """Whether the package of a file imports one of some directories, directly or not."""
    home = project.go.package(parent(file))
    seen, paths = {home}, [file, *home.paths]
    for path in paths:  # the list grows meanwhile
        for package in map(home.imported, project.tree.memo(imported_paths, path)):
            if not isinstance(package, Package) or package.module or package in seen:
                continue
            if package.directory in directories or len(paths) > _MOST_FILES:
                return True
            seen.add(package)
            paths += package.paths
    return False


class Reviews:
    """Each sanitiser beside its texts. The head narrows both sides, or old findings seem new."""

    def __init__(self, project: Project, mirrors: Mirrors, head: After[Narrowing]) -> None:
        self.done = []
        self.problems: list[Outcome] = []
        left_out = head.get().left_out
        for one in (one for one in mirrors.sanitisers.listed if one.file not in left_out):
            from crddoc.rules.sanitisers.review import Review

            try:
                self.done.append(Review(project, one, mirrors))
            except ReadError as error:
                self.problems.append(error if one.is_declared else skip_unreadable(error))


def check(mirrors: Mirrors, reviews: Reviews, before: Before[Reviews]) -> Iterator[Outcome]:
    # If a function is out of sight, the block that mirrors it only seems to be wrong.
    yield from mirrors.sanitisers.problems or mirrors.mistakes
    yield from (*mirrors.stale, *reviews.problems)
    if reviews.done:
        from crddoc.rules.sanitisers.findings import outcomes_of

        base = before.get()
        for review in reviews.done:
            yield from outcomes_of(review, review.earlier(base.done if base else [], reviews.done))
        yield Tally("sanitisers", sum(not review.doc.obstacle for review in reviews.done))


SUMMARY = "A sanitiser whose code, doc-comment list and README disagree"
WHY = (
    "A function that copies an object and drops or changes parts of it lists those steps in "
    "its doc comment, and a README repeats them. They are the only record of how far the copy "
    "has diverged: a step missing there invites someone to add back what was removed on "
    "purpose, and a step listed with no code behind it is a promise that nothing keeps."
)
