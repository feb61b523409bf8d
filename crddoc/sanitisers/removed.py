"""With --since: steps that the change removed, and that a text still names."""

from collections.abc import Iterator
from typing import NamedTuple

from crddoc.files.tree import parent
from crddoc.sanitisers.review import Review
from crddoc.sanitisers.steps import Edit
from crddoc.sanitisers.text.coverage import Coverage
from crddoc.sanitisers.text.paraphrase import Paraphrases


class Leftover(NamedTuple):
    edits: list[Edit]  # of one step, as it was
    doc_line: int
    readme_line: int
    statement: int | None  # in the doc comment


def earlier(review: Review, before: list[Review]) -> Review | None:
    """The same function at the base, though it may have been moved or renamed."""
    now = review.sanitiser

    def likeness(old: Review) -> tuple[bool, bool, bool]:
        then = old.sanitiser
        same_name = then.function.label == now.function.label
        same_package = parent(then.file) == parent(now.file)
        bullets = [
            {one.text for one in side.doc.wording.statements if one.is_item}
            for side in (old, review)
        ]
        same_list = 2 * len(bullets[0] & bullets[1]) > len(bullets[0])
        return same_name + same_package + same_list > 1, same_package, same_name

    best = max(before, key=likeness, default=None)
    return best if best and likeness(best)[0] else None


def leftovers(review: Review, old: Review) -> Iterator[Leftover]:
    trace = review.trace
    # The step may only have moved to where it cannot be seen by name.
    if set(trace.unseen) - set(old.trace.unseen) or len(trace.rebuilds) > len(old.trace.rebuilds):
        return
    present = {edit.key[:2] for edit in trace.required}
    moved = {edit.name.text for edit in trace.required} - {e.name.text for e in old.trace.required}
    gone = [
        edit
        for edit in old.trace.required
        if edit.key[:2] not in present and edit.name.text not in moved
    ]
    if not gone:
        return
    edits, aliases = [*trace.required, *gone], review.sanitiser.aliases
    doc = Coverage(review.doc.wording, edits, aliases)
    readme = review.readme and Coverage(
        review.readme.about.wording, edits, aliases, Paraphrases(doc)
    )
    steps: dict[
        tuple[str, int], list[tuple[Edit, tuple[int, int] | None, tuple[int, int] | None]]
    ] = {}
    for edit in gone:
        in_doc = _still_named(edit, doc, review.doc)
        in_readme = (
            _still_named(edit, readme, review.readme.about) if readme and review.readme else None
        )
        if in_doc or in_readme:
            steps.setdefault((edit.file, edit.line), []).append((edit, in_doc, in_readme))
    for found in steps.values():
        statement, doc_line = next((one for _, one, _ in found if one), (None, 0))
        readme_line = next((one[1] for _, _, one in found if one), 0)
        yield Leftover([edit for edit, _, _ in found], doc_line, readme_line, statement)


def _still_named(edit: Edit, with_gone: Coverage, now: Coverage) -> tuple[int, int] | None:
    """The statement and line of words that fit the old step, and that no present step needs."""
    wording = now.wording
    needed = {
        (one.span[:3], one.how == "case rule") for found in now.covering.values() for one in found
    }
    for mention in with_gone.covering.get(edit, ()):
        span = mention.span
        is_needed = (span[:3], False) in needed if mention.how != "case rule" else False
        is_needed = is_needed or (span[:3], True) in needed
        if not is_needed and wording.mood(span) == "edit":
            return span.statement, wording.line(span)
    return None
