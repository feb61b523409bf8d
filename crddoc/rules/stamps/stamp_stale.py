"""`stamp-stale`: a comment that was checked against an older release than the one pinned."""

from collections.abc import Iterator

from crddoc.analyses import Before
from crddoc.errors import ReadError
from crddoc.findings import Finding, Outcome, Place, Skip, Unchecked
from crddoc.project import Project
from crddoc.readers.prose import ProseComment
from crddoc.rules.stamps.documentation import Documentation, SanitiserStamps
from crddoc.rules.stamps.english.stamp_patterns import Sense
from crddoc.rules.stamps.pins.configured import configuration_mistakes
from crddoc.rules.stamps.pins.resolve import Pinned, Pins
from crddoc.rules.stamps.stamps import Stamp
from crddoc.rules.stamps.verdicts import StampVerdict, place_in, verdict_on


def check(
    project: Project,
    documentation: Documentation,
    sanitisers: SanitiserStamps,
    pins: Pins,
    pins_before: Before[Pins],
) -> Iterator[Outcome]:
    yield from documentation.coverage
    yield from configuration_mistakes(project)
    for comment, _, stamps in (*documentation.assertions, *sanitisers.assertions):
        for stamp in stamps:
            try:
                verdict = verdict_on(stamp, pins, project.scope)
            except ReadError as error:
                yield error
                continue
            if verdict.state == "stale":
                copies = documentation.copies_of(comment)
                finding = _finding(comment, stamp, pins.of(stamp.component), copies)
                may_mean_since = stamp.sense is Sense.AS_OF and not _was_fresh(stamp, pins_before)
                yield _as_warning(finding) if may_mean_since else finding
            elif verdict.reason:
                yield from _unverified(comment, stamp, verdict, project.scope)


def _finding(
    comment: ProseComment, stamp: Stamp, pinned: Pinned, copies: tuple[Place, ...]
) -> Finding:
    name, version = stamp.component.name, pinned.newest.version
    places = [Place(pin.file, pin.line, f"pins {name} {pin.version}") for pin in pinned.pins]
    return Finding(
        comment.file,
        comment.line_at(stamp.sentence.start),
        f"{comment.title} is stamped {name} {stamp.version}, but the repository pins {version}",
        (*stamp.component.keys[:1], stamp.version),
        related=(*places, *copies),
        advice=f"Check that it still holds in {name} {version}, then update the stamp.",
        end_line=comment.line_at(stamp.sentence.end),
    )


def _was_fresh(stamp: Stamp, pins_before: Before[Pins]) -> bool:
    """Whether the change that `--since` checks is what left it behind."""
    pins = pins_before.get()
    try:
        return pins is not None and verdict_on(stamp, pins, "").state == "fresh"
    except ReadError:
        return False


def _as_warning(finding: Finding) -> Finding:
    advice = f'{finding.advice} If "as of" means "since", write that.'
    return finding._replace(level="warning", advice=advice)


def _unverified(
    comment: ProseComment, stamp: Stamp, verdict: StampVerdict, scope: str
) -> Iterator[Outcome]:
    line = comment.line_at(stamp.sentence.start)
    stamped = f"{stamp.component.name} {stamp.version}"
    reason = f"the stamp {stamped} cannot be verified: {verdict.reason}"
    # Much software is the user's to choose, so having no pin is shown but fails nothing.
    is_unpinned = verdict.state == "unpinned"
    yield Skip(comment.file, f"line {line}: {reason}", is_notable=is_unpinned)
    if not is_unpinned:
        yield Unchecked(f"{place_in(scope, comment.file, line)}: {reason}")


SUMMARY = "A version stamp that the repository's pin has left behind"
WHY = (
    "An image tag or a module version moves without anyone opening the comments that describe "
    "that software. When it passes the release a comment was checked against, someone has to "
    "check the comment again."
)
