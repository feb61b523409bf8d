"""With --since: steps that the change removed, and that a text still names."""

from collections.abc import Iterator
from typing import NamedTuple

from crddoc.files.tree import parent
from crddoc.rules.sanitisers.review import Review
from crddoc.rules.sanitisers.steps import Edit, Trace, by_step
from crddoc.rules.sanitisers.text.coverage import Coverage
from crddoc.rules.sanitisers.text.paraphrase import Paraphrases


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
    if not (gone := _gone(review.trace, old.trace)):
        return
    edits, aliases = [*review.trace.required, *gone], review.sanitiser.aliases
    doc = Coverage(review.doc.wording, edits, aliases)
    in_doc, in_readme = _spare_words(doc, review.doc), {}
    if review.readme:
        now = review.readme.about
        spare = _spare_words(Coverage(now.wording, edits, aliases, Paraphrases(doc)), now)
        in_readme = review.readme.told_elsewhere(gone) | {e: at[1] for e, at in spare.items()}
    for step in by_step(edit for edit in gone if edit in in_doc or edit in in_readme):
        statement, doc_line = next((in_doc[e] for e in step if e in in_doc), (None, 0))
        readme_line = next((in_readme[e] for e in step if e in in_readme), 0)
        yield Leftover(step, doc_line, readme_line, statement)


def _gone(now: Trace, then: Trace) -> list[Edit]:
    # A step may only have moved to where it cannot be seen by name.
    if set(now.unseen) - set(then.unseen) or len(now.rebuilds) > len(then.rebuilds):
        return []
    lost = _places(then) - _places(now)
    # The holder of a name changes when the code only gets at it by another way.
    moved = {name for _, name in _places(now) - _places(then)}
    return [edit for edit in then.required if edit.key[:2] in lost and edit.name.text not in moved]


def _places(trace: Trace) -> set[tuple[str, ...]]:
    return {edit.key[:2] for edit in trace.required}


def _spare_words(with_gone: Coverage, now: Coverage) -> dict[Edit, tuple[int, int]]:
    """For each old edit, the statement and line of words that fit it and no present edit."""
    needed = {
        (one.span[:3], one.how == "case rule") for found in now.covering.values() for one in found
    }
    spare: dict[Edit, tuple[int, int]] = {}
    for edit, mentions in with_gone.covering.items():
        for span, how in mentions:
            is_needed = {(span[:3], True), (span[:3], how == "case rule")} & needed
            if not is_needed and now.wording.mood(span) != "reason":
                spare.setdefault(edit, (span.statement, now.wording.line(span)))
    return spare
