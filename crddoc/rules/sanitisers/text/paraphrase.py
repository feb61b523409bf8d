"""The looser ways in which a README may mention a step."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from crddoc.rules.sanitisers.steps import Edit
from crddoc.rules.sanitisers.text.coverage import Coverage
from crddoc.rules.sanitisers.text.grammar import EDITS, OPEN_ENDED, SANITISES
from crddoc.rules.sanitisers.text.wording import Span
from crddoc.rules.sanitisers.text.words import VAGUE, nouns_for, stem, stems_in, telling_stems

_NEVER_A_GROUP = ("com", "io", "k8s", "name", "no")
_WORD_BEFORE = re.compile(r"(\w{3,})\s+$")
_NOT_A_LABEL = ("the", "and", "its", "any", "all", "some", "their", "these", "those", "other")


class Paraphrases:
    """`doc` lends its own words for each step."""

    def __init__(self, doc: Coverage) -> None:
        self._doc = doc

    def __call__(self, readme: Coverage, edit: Edit) -> Iterator[Span]:
        wording = readme.wording
        for word in dict.fromkeys([*telling_stems(_own_part(edit)), *self._shared(edit)]):
            for span in wording.phrases.get(word, ()):
                if (
                    span.is_plain
                    and not readme.is_taken(span, edit)
                    and _tells_of_steps(readme, span)
                ):
                    yield span
        for noun in nouns_for(edit.holder):
            for span in wording.phrases.get(noun, ()):
                if wording.mood(span) == "edit" and self._is_label(wording.before(span), edit):
                    yield span
        for other, mentions in readme.covering.items():
            if other.site == edit.site:
                texts = (
                    (one.span, wording.statements[one.span.statement].text) for one in mentions
                )
                yield from (span for span, text in texts if OPEN_ENDED.search(text))

    @cached_property
    def _counts(self) -> Counter[tuple[str, str]]:
        names = {(edit.holder, edit.name.text.lower()): edit for edit in self._doc.required}
        return Counter(
            (e.holder, word) for e in names.values() for word in {*stems_in(_own_part(e))}
        )

    def _shared(self, edit: Edit) -> list[str]:
        """The words that an item has in common with its neighbours."""
        words = (word for word in stems_in(_own_part(edit)) if word not in _NEVER_A_GROUP)
        shared = [word for word in words if self._counts[edit.holder, word] > 1]
        # One vague word of several that are shared, as in KUBERNETES_SERVICE_*, is no label.
        return (
            shared
            if len(shared) == 1
            else [w for w in shared if w not in VAGUE] + ["".join(shared)]
        )

    def _is_label(self, before: str, edit: Edit) -> bool:
        """Whether the word before "annotations" is in the item's name, or in its bullet."""
        if not (match := _WORD_BEFORE.search(before)):
            return False
        if match[1].lower() in _NOT_A_LABEL or EDITS.match(match[1]):
            return False
        word, doc = stem(match[1]), self._doc.wording
        bullets = {one.span.statement for one in self._doc.covering.get(edit, ())}
        spans = (span for span in doc.phrases.get(word, ()) if span.statement in bullets)
        return word in stems_in(edit.name.text) or any(doc.mood(span) == "edit" for span in spans)


def _own_part(edit: Edit) -> str:
    """A name without the part of its domain that many owners share."""
    domain, _, name = edit.name.text.rpartition("/")
    return f"{domain.partition('.')[0]} {name}"


def _tells_of_steps(readme: Coverage, span: Span) -> bool:
    statement = readme.wording.statements[span.statement]
    is_about = statement.is_item or SANITISES.search(statement.text) or EDITS.search(statement.text)
    return bool(is_about) and readme.wording.mood(span) == "edit"
