"""With --since: steps that the change removed, and that a text still names."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crddoc.files.tree import parent
from crddoc.rules.sanitisers.review import Covering, Review
from crddoc.rules.sanitisers.steps import Step, by_line
from crddoc.rules.sanitisers.text.mentions import Mention


class StillNamed(NamedTuple):
    steps: list[Step]  # of one line, as it was
    in_doc: list[Mention]
    in_readme: list[Mention]


def earlier(review: Review, before: Sequence[Review]) -> Review | None:
    """The same function at the base. It may have moved, been renamed or have a new list."""

    def likeness(old: Review) -> tuple[int, bool]:
        same_name = old.label == review.label
        same_package = parent(old.sanitiser.file) == parent(review.sanitiser.file)
        then, now = ({phrase.statement for phrase in side.phrases} for side in (old, review))
        same_list = 2 * len(then & now) > len(then)
        return [same_name, same_package, same_list].count(True), same_package

    best = max(before, key=likeness, default=None)
    return best if best and likeness(best)[0] >= 2 else None


def still_named(review: Review, old: Review) -> Iterator[StillNamed]:
    if not (gone := _gone(review, old)):
        return
    steps = [*review.steps, *gone]
    doc, _ = review.doc_mentions(steps)
    in_doc = _needless(doc, review.in_doc)
    in_readme: Covering = {}
    if readme := review.readme:
        said = _saying_changed(readme.elsewhere(gone)) | readme.in_passage(steps, doc | old.in_doc)
        in_readme = _needless(said, review.in_readme)
    for line in by_line(step for step in gone if in_doc.get(step) or in_readme.get(step)):
        doc_mentions = [mention for step in line for mention in in_doc.get(step, ())]
        readme_mentions = [mention for step in line for mention in in_readme.get(step, ())]
        yield StillNamed(line, doc_mentions, readme_mentions)


def _saying_changed(covering: Covering) -> Covering:
    return {
        step: [one for one in found if one.phrase.stance == "changed"]
        for step, found in covering.items()
    }


def _gone(review: Review, old: Review) -> list[Step]:
    now, then = review.trace, old.trace
    if len(now.unread) > len(then.unread) or now.copied_fields - then.copied_fields:
        return []  # a step may only have moved to where it cannot be seen by name
    present = {step.identity for step in now.steps}
    past = {step.identity for step in then.steps}
    # The holder of a name changes when the code only gets at it by another way.
    moved = {step.name.text for step in now.steps if step.identity not in past}
    return [one for one in then.steps if one.identity not in present and one.name.text not in moved]


def _needless(with_gone: Covering, now: Covering) -> Covering:
    """The mentions that no present step rests on. A case rule is words of its own."""

    def words(mention: Mention) -> tuple[object, ...]:
        return mention.phrase, mention.token, mention.how == "case rule"

    needed = {words(mention) for found in now.values() for mention in found}
    return {
        step: [one for one in found if words(one) not in needed]
        for step, found in with_gone.items()
    }
