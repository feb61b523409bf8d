"""`stamp-stale`: a comment that was checked against an older release than the one pinned."""

from collections.abc import Iterator

from crddoc.errors import ReadError
from crddoc.findings import Finding, Outcome, Place, Skip, Unchecked, skip_unreadable
from crddoc.project import Project
from crddoc.readers.versions import release_numbers
from crddoc.rules.rule import Rule
from crddoc.rules.sanitisers.discover import NEEDLES as SANITISER_NEEDLES
from crddoc.rules.sanitisers.discover import Sanitisers
from crddoc.rules.stamps.comments.gather import Documentation, sanitiser_comments
from crddoc.rules.stamps.comments.model import Comment
from crddoc.rules.stamps.judge import Judge, PointStamp
from crddoc.rules.stamps.names.known import Component
from crddoc.rules.stamps.pins.resolve import Pinned, Pins, configuration_mistakes

_PINS_NAMED = 6


def check(
    project: Project,
    documentation: Documentation,
    sanitisers: Sanitisers,
    judge: Judge,
    all_pins: Pins,
) -> Iterator[Outcome]:
    found = documentation.found
    yield from found.coverage
    comments = (*found.written, *found.generated, *sanitiser_comments(sanitisers))
    stamps = [(comment, stamp) for comment in comments for stamp in judge.point_stamps(comment)]
    yield from configuration_mistakes(project)
    pins: dict[Component, Pinned] = {}
    for comment, stamp in stamps:
        try:
            if stamp.component not in pins:
                pins[stamp.component] = all_pins.of(stamp.component)
        except ReadError as error:
            yield error
        else:
            yield from _verdict(project, comment, stamp, pins[stamp.component])
    if any(not pinning.is_configured for pinning in pins.values()):
        yield from map(skip_unreadable, all_pins.unreadable)


def _verdict(
    project: Project, comment: Comment, stamp: PointStamp, found: Pinned
) -> Iterator[Outcome]:
    name, line = stamp.component.name, comment.line_at(stamp.sentence.start)
    stamped, release = release_numbers(stamp.version)[: found.depth], found.release
    shared = min(len(stamped), len(release))
    if release[:shared] > stamped[:shared]:
        pin = found.newest
        places = [Place(pin.file, pin.line, f"pins {name} {pin.version}") for pin in found.pins]
        stamped_as = f"{comment.title} is stamped {name} {stamp.version}"
        yield Finding(
            comment.file,
            line,
            f"{stamped_as}, but the repository pins {pin.version}",
            (*stamp.component.keys[:1], stamp.version),
            related=(*places, *comment.copies),
            advice=f"Check that it still holds in {name} {pin.version}, then update the stamp.",
            end_line=comment.line_at(stamp.sentence.end),
        )
    elif release[:shared] == stamped[:shared] and len(release) < len(stamped):
        reason = f"the stamp {name} {stamp.version} cannot be verified: {_obstacle(project, found)}"
        yield Skip(comment.file, f"line {line}: {reason}")
        # Much software is the user's to choose, so that having no pin is no fault.
        if found.pins:
            yield Unchecked(f"{_place(project, comment.file, line)}: {reason}")


def _obstacle(project: Project, found: Pinned) -> str:
    if not found.pins:
        return "the repository pins no version of it"
    # One place for each version first, so that a long list still shows the disagreement.
    firsts = {pin.version: pin for pin in reversed(found.pins)}
    pins = list(dict.fromkeys([*reversed(firsts.values()), *found.pins]))
    places = [f"{pin.version} at {_place(project, pin.file, pin.line)}" for pin in pins]
    more = f" and {len(pins) - _PINS_NAMED} more" if len(pins) > _PINS_NAMED else ""
    cause = "its pins conflict" if len(found.releases - {()}) > 1 else "its pin floats"
    return f"{cause} ({', '.join(places[:_PINS_NAMED])}{more})"


def _place(project: Project, file: str, line: int) -> str:
    return f"{file.removeprefix(project.scope + '/')}:{line}"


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
    needles=SANITISER_NEEDLES,
)
