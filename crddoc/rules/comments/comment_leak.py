from collections.abc import Iterator

from crddoc.controllergen.nodes import Origin
from crddoc.controllergen.release import NEWEST, SPACE_JOINED
from crddoc.errors import ReadError
from crddoc.findings import Finding, Outcome, Tally, skip_unreadable
from crddoc.project import Project
from crddoc.readers.go.comments import split_groups
from crddoc.rules.comments.misspelled_markers import intended_marker
from crddoc.rules.comments.notes import lacks_plus, leaks
from crddoc.rules.comments.scan import Shipping, suspects
from crddoc.rules.crds.sites import label, markers_at
from crddoc.rules.rule import Rule


def check(project: Project, shipping: Shipping) -> Iterator[Outcome]:
    yield Tally("packages", len(project.api.packages), second_to="crds")
    for origin in suspects(project):
        if isinstance(origin, ReadError):
            yield skip_unreadable(origin)
        else:
            yield from _idle_markers(origin)
            yield from _shipped_notes(shipping, origin)


def _finding(origin: Origin, offset: int, text: str, message: str, advice: str) -> Finding:
    line = origin.decl.line + offset
    return Finding(origin.owner.file.path, line, message, (label(origin), text), advice=advice)


def _idle_markers(origin: Origin) -> Iterator[Finding]:
    doc = origin.decl.doc
    for text, offset in doc.markers:
        if intended := intended_marker(text):
            message = f"controller-gen ignores `+{text[:60]}` on {label(origin)}"
            yield _finding(origin, offset, text, message, f"The marker is spelled `+{intended}`.")
    for marker in markers_at(origin, NEWEST):
        if marker.error:
            message = f"controller-gen cannot read `+{marker.text[:60]}`: {marker.error}"
            advice = "Correct it: the generator fails on it."
            yield _finding(origin, marker.offset, marker.text, message, advice)
    # Outside the doc's prose a marker with no `+` does not ship, but it still does nothing.
    _, detached, group = split_groups(origin.decl.gap.decode())
    in_prose = {offset for _, offset in doc.lines}
    for comment, offset in [*(detached[-1] if detached else ()), *group]:
        if (
            offset not in in_prose
            and comment.startswith("//kubebuilder:")
            and lacks_plus(comment[2:])
        ):
            message = f"a marker on {label(origin)} lacks its `+`, and does nothing"
            yield _finding(origin, offset, comment, message, "Put `+` before it.")


def _shipped_notes(shipping: Shipping, origin: Origin) -> Iterator[Finding]:
    doc = origin.decl.doc
    # The oldest releases ship the most, so what they would not leak, none does.
    if not any(leaks(doc, SPACE_JOINED)) or not (shipped := shipping.text_of(origin)):
        return
    description, options = shipped
    for leak in leaks(doc, options.release):
        if leak.text.strip()[:20] in description:
            message = f"{leak.what} ships in the description of {label(origin)}"
            yield _finding(origin, leak.offset, leak.text, message, leak.advice)
            break


RULE = Rule(
    id="comment-leak",
    level="warning",
    summary="A maintainer's note that ships, or a mistyped marker that does nothing",
    why=(
        "controller-gen drops only the first line of a TODO. The rest of it, a FIXME, a linter "
        "directive or a marker without its `+` is published to every user of `kubectl explain`. "
        "A marker with a slip in its name is dropped without a word, and validates nothing."
    ),
    check=check,
)
