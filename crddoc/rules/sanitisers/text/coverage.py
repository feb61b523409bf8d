"""Which edits a text accounts for, and by which words."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from crddoc.rules.sanitisers.steps import ELEMENT, KEYED, Edit, Site
from crddoc.rules.sanitisers.text.grammar import ADDS, OPEN_ENDED, any_word
from crddoc.rules.sanitisers.text.naming import Mention, Naming
from crddoc.rules.sanitisers.text.wording import Span, Wording
from crddoc.rules.sanitisers.text.words import (
    nouns_for,
    squashed,
    stems_in,
    telling_stems,
    words_in,
)

# A word after one of these is where a step happens, not what it happens to.
_PLACE = re.compile(
    r"(?i)\b(?:from|in|on|of|inside|within|with|by)\s+"
    r"(?:(?:the|an?|each|every|all|its|their|this)\s+(?:[\w-]+\s+)?)?$"
)
_SELECTIVE = any_word("only|that|which|whose|unless|except|if|when")
_TOO_BROAD = ("", "spec", "template", "metadata", "objectmeta")
# Their elements have names that matter to a reader.
_NAMED_ELEMENTS = KEYED | {"env", "args", "command", "finalizers"}

# Other ways to mention an edit, tried once those by name have failed.
Paraphrase = Callable[["Coverage", Edit], Iterable[Span]]


class Coverage:
    def __init__(
        self,
        wording: Wording,
        edits: Sequence[Edit],
        aliases: Mapping[str, Sequence[str]],
        paraphrase: Paraphrase | None = None,
    ) -> None:
        self.wording = wording
        self.required = [edit for edit in edits if not edit.is_incidental]
        self._naming = Naming(wording, edits, aliases)
        self._is_lenient = paraphrase is not None
        self._found = {edit: self._naming.mentions(edit) for edit in edits}
        self._lend_parts(edits)
        self._longest: dict[tuple[int, int], int] = {}  # of the names over each character
        self._sites: dict[tuple[int, int], set[Site]] = defaultdict(set)  # and their steps
        self._exact: set[Span] = set()
        for edit in self.required:
            for mention in self._found[edit]:
                self._claim(edit, mention)
        self.mentions = {edit: self._own(edit) for edit in edits}
        self.covering = self._by_name()
        for edit, spans in [(edit, self._scattered(edit)) for edit in self.missing]:
            self._cover(edit, [Mention(span, "words") for span in spans])
        if paraphrase:
            found = {edit: list(paraphrase(self, edit)) for edit in self.missing}
            for edit, spans in found.items():
                self._cover(edit, [Mention(span, "paraphrase") for span in spans])
        self._by_group()
        self._by_elimination()

    @property
    def missing(self) -> list[Edit]:
        return [edit for edit in self.required if edit not in self.covering]

    def says_kept(self, edit: Edit) -> Span | None:
        """Where the text says that something is kept which the code drops."""
        spans = (one.span for one in self.mentions[edit] if one.how == "name")
        kept = (span for span in spans if self.wording.mood(span) == "keep")
        return next(kept, None) if edit.action == "drop" else None

    def is_free(self, span: Span) -> bool:
        """Whether some words are not part of a longer name of a step."""
        return self._longest.get(span[:2], 0) <= span.end - span.start

    def is_taken(self, span: Span, but: Edit | None = None) -> bool:
        """Whether some words are in the name of a step, other than that of the given edit."""
        sites = (self._sites.get((span.statement, at), ()) for at in range(span.start, span.end))
        return any(found and not (but and but.site in found) for found in sites)

    def _lend_parts(self, edits: Sequence[Edit]) -> None:
        """A filter is also known by the fields that it reads, and a new value by those it has."""
        wholes = (
            edit for edit in self.required if edit.name.form == "field" and edit.action != "drop"
        )
        owners = {edit.site: edit for edit in wholes}
        for part in edits:
            owner = owners.get(part.site)
            if owner and part.is_incidental and (words := telling_stems(part.name.text)):
                phrases = [part.name.text, *words * (part.name.form == "trait")]
                spans = (span for phrase in phrases for span in self._naming.said(phrase))
                self._found[owner] += [Mention(span, "words") for span in spans]

    def _claim(self, edit: Edit, mention: Mention) -> None:
        statement, start, end = mention.span[:3]
        for at in range(start, end):
            self._sites[statement, at].add(edit.site)
            self._longest[statement, at] = max(self._longest.get((statement, at), 0), end - start)
        if mention.how == "name":
            self._exact.add(mention.span)

    def _own(self, edit: Edit) -> list[Mention]:
        """Without the words that name something else better: "init containers", `clusterIPs`."""
        exact = (one.span for one in self._found[edit] if one.how == "name")
        is_excepted = any(self.wording.mood(span) == "keep" for span in exact)
        return [
            one
            for one in self._found[edit]
            if not (is_excepted and one.how == "glob")
            if one.how == "alias"
            or (self.is_free(one.span) and (one.how != "words" or one.span not in self._exact))
        ]

    def _cover(self, edit: Edit, mentions: list[Mention]) -> None:
        if mentions:
            self.covering[edit] = mentions

    def _by_name(self) -> dict[Edit, list[Mention]]:
        holders: dict[int, set[str]] = defaultdict(set)  # of the things that each statement names
        kinds: dict[str, set[str]] = defaultdict(set)  # in which each name is edited
        for edit in self.required:
            kinds[edit.name.text].add(edit.kind)
            for mention in self.mentions[edit] if edit.path[-1:] != (ELEMENT,) else ():
                holders[mention.span.statement].update(nouns_for(edit.holder))
        firm, loose = defaultdict(list), defaultdict(list)
        for edit in self.required:
            for mention in self.mentions[edit]:
                span = mention.span
                if self._is_of_other_kinds(edit, span.statement, kinds[edit.name.text]):
                    continue
                noun = squashed(words_in(self.wording.quote(span)))
                is_holder = span.is_plain and noun in holders[span.statement]
                is_holder = is_holder and not _SELECTIVE.match(self.wording.after(span).lstrip())
                is_place = mention.how != "alias" and self._is_place(edit, span, is_holder)
                if self._states(edit, span) and not is_place:
                    firm[edit].append(mention)
                elif self.wording.mood(span) != "keep" and not is_holder:
                    loose[edit].append(mention)
        # A name in a reason counts only if the bullet would otherwise be about nothing.
        explained = {one.span.statement for mentions in firm.values() for one in mentions}
        for edit, mentions in loose.items():
            for mention in mentions:
                index = mention.span.statement
                is_open = index not in explained and not self._names_another(index)
                if self._is_lenient or (self.wording.statements[index].is_item and is_open):
                    firm[edit].append(mention)
        return dict(firm)

    def _states(self, edit: Edit, span: Span) -> bool:
        """Whether the clause around a name says that it is changed."""
        mood, text = self.wording.mood(span), self.wording.statements[span.statement].text
        if mood == "keep" and (edit.action == "filter" or edit.name.form == "trait"):
            return bool(_SELECTIVE.search(text))
        return mood == "edit" or (mood == "keep" and edit.action == "keep")

    def _is_place(self, edit: Edit, span: Span, is_holder: bool) -> bool:
        quote = self.wording.quote(span)
        if is_holder or not span.is_plain or " " in quote or self._is_lenient:
            return is_holder
        if self.wording.after(span).startswith(("'", "\u2019")):
            return True
        is_whole = edit.name.form == "field" and edit.action != "filter"
        if is_whole and quote.islower() and not quote.endswith("s"):
            # "The FOO_BAR variable" is not about all of them.
            text = self.wording.statements[span.statement].text
            for one in self.wording.identifiers[span.statement]:
                start, end = min(one.end, span.end), max(one.start, span.start)
                if 0 < end - start < 3 and not text[start:end].strip(' \n`"'):
                    return True
        return quote.islower() and bool(_PLACE.search(self.wording.before(span)))

    def _names_another(self, index: int) -> bool:
        """Whether a statement opens with an identifier that is no step's."""
        identifiers = self.wording.identifiers[index]
        return any(
            not self.wording.clause_of(one) and not self.is_taken(one) for one in identifiers
        )

    def _is_of_other_kinds(self, edit: Edit, index: int | None, kinds: set[str]) -> bool:
        """Whether a statement, or its lead-in, limits itself to other types with the same edit."""
        while edit.kind and len(kinds) > 1 and index is not None and not self._is_lenient:
            named = {
                kind
                for kind in kinds - {""}
                for spelling in (kind, kind + "s", kind + "es", kind[:-1] + "ies")
                for span in self.wording.spellings.get(spelling, ())
                if span.statement == index and self.wording.mood(span) == "edit"
            }
            statement = self.wording.statements[index]
            if named:
                return edit.kind not in named and not OPEN_ENDED.search(statement.text)
            index = statement.parent
        return False

    def _scattered(self, edit: Edit) -> list[Span]:
        """A field's words in another order, as in "the probes (liveness and readiness)"."""
        stems = stems_in(edit.name.text)
        if edit.name.form != "field" or len(stems) < 2:
            return []
        places = [
            {
                span.statement: span
                for span in self.wording.phrases.get(word, ())
                if span.is_plain and self.wording.mood(span) == "edit" and not self.is_taken(span)
            }
            for word in stems
        ]
        statements = self.wording.statements
        return [
            span
            for index, span in places[0].items()
            if statements[index].is_item
            and all(index in at or statements[index].parent in at for at in places[1:])
        ]

    def _by_group(self) -> None:
        """A list, helper or parent field stands for its items, until the text names any of them."""
        begun = {group for edit in self.covering for group, _ in self._groups(edit)}
        for edit in self.missing:
            groups = [name for name, may_stand in self._groups(edit) if may_stand]
            spans = (
                span for name in groups if name not in begun for span in self._said(edit, name)
            )
            self._cover(edit, [Mention(span, "group") for span in spans])

    def _by_elimination(self) -> None:
        """An edit with no name is taken to be what a bullet in plain words is about."""
        used = {one.span.statement for mentions in self.covering.values() for one in mentions}
        spare = [
            Mention(Span(index, 0, len(statement.text)), "paraphrase")
            for index, statement in enumerate(self.wording.statements)
            if self._is_lenient
            or (statement.is_claim and index not in used and not self.wording.identifiers[index])
        ]
        for edit in self.missing if used else ():
            self._cover(edit, spare * edit.is_nameless)

    def _groups(self, edit: Edit) -> Iterator[tuple[str, bool]]:
        for identifier in filter(None, (edit.name.group, *edit.helpers)):
            yield identifier, len(words_in(identifier)) > 1
        is_of_element = edit.path[-1:] == (ELEMENT,)
        is_selection = edit.name.form == "trait" or edit.action == "keep"
        is_minor = edit.action == "add" and edit.holder.lower() not in _NAMED_ELEMENTS
        is_part = edit.name.form == "field" and not is_of_element
        may_stand = is_selection or is_minor or is_part or (self._is_lenient and not is_of_element)
        # Dropping variables by name says nothing about a second filter, by trait.
        holder = edit.holder if not is_selection else f"{edit.holder} "
        yield holder, may_stand and edit.holder.lower() not in _TOO_BROAD

    def _said(self, edit: Edit, group: str) -> Iterator[Span]:
        if group.strip() != edit.holder:
            spans = self.wording.spellings.get(group, [])
            yield from (
                span for span in spans if self.wording.mood(span) != "keep" or edit.action == "keep"
            )
            return
        for noun in nouns_for(edit.holder):
            for span in self.wording.phrases.get(noun, ()):
                text = self.wording.statements[span.statement].text
                if not self._states(edit, span) or not self.is_free(span):
                    continue
                if edit.action == "add" and not ADDS.search(text):
                    continue
                if not self._is_about_another(edit, span.statement):
                    yield span

    def _is_about_another(self, edit: Edit, index: int) -> bool:
        """Whether a statement speaks of the collection only for the sake of named items."""
        if edit.name.form == "field":
            return False
        identifiers = self.wording.identifiers[index]
        is_keyed = edit.name.form != "trait" and edit.action not in ("keep", "add")
        return any(
            self.is_taken(one) != is_keyed
            for one in identifiers
            if self.wording.mood(one) == "edit"
        )
