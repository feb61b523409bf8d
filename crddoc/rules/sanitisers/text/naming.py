"""The ways in which a text can name an item of a step."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Literal, NamedTuple

from crddoc.rules.sanitisers.steps import ELEMENT, Edit, Name
from crddoc.rules.sanitisers.text.grammar import any_word
from crddoc.rules.sanitisers.text.wording import Span, Wording
from crddoc.rules.sanitisers.text.words import (
    nouns_for,
    spelled_out,
    squashed,
    stem,
    stems_in,
    words_in,
)

How = Literal["name", "words", "glob", "case rule", "alias", "group", "paraphrase"]

SECTIONS = ("spec", "status", "metadata")

_ANY_CASE = any_word(
    r"(?:either|any|both|all|every)\s+(?:letter[\s-])?(?:cases?|casings?|spellings?)|"
    r"case[\s-]?insensitive(?:ly)?|(?:regardless\s+of|ignoring|whatever)\s+(?:\w+\s+)?case"
)
_ONE_CASE = re.compile(r"(?i)\b(upper|lower)(?=[\s-]?case|-?\s*(?:and|or|/)[\s-]*(?:upper|lower))")
# In the name of a constant, these say what it is and not which.
_CONSTANT_NOISE = (
    "ann",
    "annotation",
    "env",
    "key",
    "label",
    "name",
    "prefix",
    "resource",
    "taint",
)


class Mention(NamedTuple):
    span: Span
    how: How


class Naming:
    """Finds the mentions of each edit of one function in one text."""

    def __init__(
        self, wording: Wording, edits: Sequence[Edit], aliases: Mapping[str, Sequence[str]]
    ) -> None:
        self._wording = wording
        self._aliases = aliases
        self._cases = Counter(text.lower() for text in {edit.name.text for edit in edits})
        self._holders: dict[str, set[str]] = {}
        for edit in edits:
            self._holders.setdefault(edit.name.text.lower(), set()).add(edit.holder.lower())

    def mentions(self, edit: Edit) -> list[Mention]:
        name = edit.name
        is_json = name.form == "key" and edit.holder.lower() in SECTIONS and name.text.isalnum()
        if name.form in ("field", "trait") or is_json:
            found = [one for one in self._of_field(edit) if self._is_this_field(edit, one.span)]
        elif name.form == "key":
            found = list(self._of_key(edit))
        else:
            found = self._as("words", self._of_constant(name.text))
        found += self._as("name", self._wording.spellings.get(name.constant, ()))
        for key, phrases in self._aliases.items():
            if key in (name.constant, name.group, edit.holder) or _is_alias_for(key, name):
                found += [one for phrase in phrases for one in self._as("alias", self.said(phrase))]
        return found

    def said(self, phrase: str) -> list[Span]:
        """Where some words or a name stand, however they are joined."""
        spellings, phrases = self._wording.spellings, self._wording.phrases
        return [*spellings.get(phrase, ()), *phrases.get(squashed(words_in(phrase)), ())]

    def _as(self, how: How, spans: Sequence[Span] | Iterator[Span]) -> list[Mention]:
        return [Mention(span, how) for span in spans]

    def _of_field(self, edit: Edit) -> Iterator[Mention]:
        wording, text = self._wording, edit.name.text
        yield from self._as("name", wording.folded.get(text.lower(), ()))
        for variant in sorted(spelled_out(text)):
            yield from self._as("words", wording.phrases.get(variant, ()))
        path = [part.lower() for part in (*edit.path, text) if part != ELEMENT]
        for glob, spans in wording.globs.items():
            pattern = glob.lower().replace("[*]", "").replace("[]", "").lstrip(".")
            length = pattern.count(".") + 1
            runs = (".".join(path[at : at + length]) for at in range(len(path) - length + 1))
            if any(fnmatchcase(run, pattern) for run in (runs if length > 1 else path[-1:])):
                yield from self._as("glob", spans)

    def _is_this_field(self, edit: Edit, span: Span) -> bool:
        """False for `status.replicas` when the edit is to `spec.replicas`."""
        path = {part.lower() for part in edit.path}
        if not span.qualifier or span.qualifier in path:
            return True
        if span.qualifier in SECTIONS and path.intersection(SECTIONS[:2]):
            return span.qualifier == "metadata" and any("template" in part for part in path)
        return span.qualifier not in self._holders[edit.name.text.lower()]

    def _of_key(self, edit: Edit) -> Iterator[Mention]:
        wording, name = self._wording, edit.name
        key, bare = name.text, name.text.strip("*")
        has_twin = self._cases[key.lower()] > 1
        for spelling in dict.fromkeys([key, bare, bare.strip("_./-") if bare != key else key]):
            exact = wording.spellings.get(spelling, ())
            yield from self._as("name", exact)
            for span in sorted({*wording.folded.get(spelling.lower(), ())} - {*exact}):
                if name.any_case or self._has_case_rule(span, key):
                    yield Mention(span, "case rule")
        for glob, spans in wording.globs.items():
            if _covers(glob, key):
                yield from self._as("glob", spans)
            elif _covers(glob.lower(), key.lower()):
                ruled = (one for one in spans if name.any_case or self._has_case_rule(one, key))
                yield from self._as("case rule", ruled)
        for short in _shortenings(bare):
            yield from self._as("words", wording.spellings.get(short, ()))
            for span in wording.phrases.get(squashed(words_in(short)), ()):
                if has_twin and not key.isupper() and not self._has_case_rule(span, key):
                    continue
                if _is_in_words(wording.quote(span), span, short):
                    yield Mention(span, "words")
        if "*" in key:
            yield from self._as("words", self._of_pattern(edit))

    def _of_pattern(self, edit: Edit) -> Iterator[Span]:
        """Where a prefix is named by its owner, as in "kubectl annotations"."""
        owner, dot, _ = edit.name.text.partition(".")
        if dot and "/" in edit.name.text:
            for noun in nouns_for(edit.holder):
                yield from self._wording.phrases.get(squashed(words_in(owner)) + noun, ())

    def _of_constant(self, constant: str) -> Iterator[Span]:
        """Where the words of a constant's name stand, as they tend to in its value."""
        stems = [word for word in stems_in(constant) if word not in _CONSTANT_NOISE]
        if not stems:
            return
        yield from self._wording.phrases.get("".join(stems), ())
        for spelling, spans in self._wording.spellings.items():
            if set(stems) <= set(stems_in(spelling)):
                yield from spans

    def _has_case_rule(self, span: Span, key: str) -> bool:
        parent = self._wording.statements[span.statement].parent
        cases = self._stated_cases[span.statement]
        cases = cases | self._stated_cases[parent] if parent is not None else cases
        own = "lower" if key.islower() else "upper" if key.isupper() else "any"
        return "any" in cases or own in cases

    @cached_property
    def _stated_cases(self) -> list[set[str]]:
        """The letter cases that each statement says its names also come in."""
        stated = []
        for statement, clauses in zip(self._wording.statements, self._wording.clauses, strict=True):
            parts = [statement.text[c.start : c.end] for c in clauses if c.mood != "keep"]
            text = " and ".join(part for part in parts if not re.search(r"\b(?:not|only)\b", part))
            cases = {case.lower() for case in _ONE_CASE.findall(text)}
            stated.append(cases | {"any"} if _ANY_CASE.search(text) else cases)
        return stated


def _is_alias_for(key: str, name: Name) -> bool:
    if name.form == "key":
        return fnmatchcase(name.text, key)
    return fnmatchcase(name.text.lower(), key.lower())


def _covers(glob: str, key: str) -> bool:
    """Whether a glob in the text takes in a key, or spells out the code's own pattern."""
    if fnmatchcase(key, glob) or fnmatchcase(key.lstrip("-"), glob):
        return True
    fixed = key.strip("*")
    return fixed != key and fixed in (
        glob.partition("*")[0],
        glob.rpartition("*")[2],
        glob.strip("*"),
    )


def _shortenings(key: str) -> Iterator[str]:
    """A key; without its domain or dashes; and its first few words, if two are left."""
    yield key.strip("_./-")
    domain, _, name = key.rpartition("/")
    name = name.strip("_.-")
    if domain and name:
        yield name
        parts = name.split("-")
        yield from ("-".join(parts[:count]) for count in range(2, min(len(parts), 8)))


def _is_in_words(quote: str, span: Span, key: str) -> bool:
    """Whether a phrase is the key in plain words, and not some other spelling of it."""
    if not span.is_plain:
        return quote == key[:1].upper() + key[1:]
    if quote.lower().startswith("no "):  # "no proxy" is English, not NO_PROXY
        return False
    is_shouted = quote.isupper() and quote.isalnum() and len(quote) > 3
    return key.isupper() or not is_shouted or stem(quote) != stem(key)
