"""Which phrases name which steps. `_WAYS` is the table of the ways to name one."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from crddoc.regexes import lazy_regex
from crddoc.rules.sanitisers.steps import Step
from crddoc.rules.sanitisers.text.phrases import Phrase
from crddoc.rules.sanitisers.text.tokens import Token
from crddoc.rules.sanitisers.text.verbs import any_word
from crddoc.rules.sanitisers.text.words import (
    constant_stems,
    nouns_for,
    shortenings,
    spelled_out,
    squashed,
    stems_in,
    telling_stems,
)

Aliases = Mapping[str, Sequence[str]]

_MOST_WORDS = 7  # that spell out one name
_SECTIONS = ("spec", "status")
_VAGUE_DETAILS = ("Name", "Key", "Type", "Value")
_ANY_CASE = any_word(
    r"(?:either|any|both|all|every)\s+(?:letter[\s-])?(?:cases?|casings?|spellings?)|"
    r"case[\s-]?insensitive(?:ly)?|(?:regardless\s+of|ignoring|whatever)\s+(?:\w+\s+)?case"
)
_ONE_CASE = lazy_regex(r"(?i)\b(upper|lower)(?=[\s-]?case|-?\s*(?:and|or|/)[\s-]*(?:upper|lower))")
_EVERY_DEPTH = any_word(
    r"everywhere|wherever|recursively|nested|both|too|(?:any|every|all)\s+(?:depth|level)s?"
)


class Mention(NamedTuple):
    phrase: Phrase
    how: str  # the name of one of the ways
    token: Token | None = None  # where one identifier or word names the step
    length: int = 0  # in words, where several do


class _Subject(NamedTuple):
    """A step, with what its neighbours and the configuration add."""

    step: Step
    has_twin: bool  # another step's name differs from its own only in case
    aliases: list[str]

    @property
    def fields(self) -> list[str]:
        """The Go fields by which it is known."""
        step = self.step
        own = [step.name.text] if step.name.form == "field" else []
        holder = [step.holder] if step.action == "add" else []
        return own + holder + [field for field in step.details if field not in _VAGUE_DETAILS]


def _by_name(subject: _Subject, phrase: Phrase) -> Iterator[Mention]:
    """`hostNetwork`, `node_name`, `spec.nodeName`, `--log-level`, a run, or the constant."""
    name = subject.step.name
    exact = {name.text, name.text.strip("*"), name.text.strip("*_./-"), name.constant}
    is_field_like = name.text.isalnum() and not name.text.isupper() and not subject.has_twin
    blind = [*subject.fields, name.text] if is_field_like else subject.fields
    folded = {field.lower() for field in blind}
    for token in phrase.tokens:
        spellings = {spelling.lower().replace("_", "") for spelling in token.spellings}
        if token.spellings & exact or spellings & folded:
            yield Mention(phrase, "name", token)


def _by_glob(subject: _Subject, phrase: Phrase) -> Iterator[Mention]:
    """`OTEL_*_URL` or `status.*`."""
    step = subject.step
    path = [*step.fields, step.name.text.lower()]
    dotted = [".".join(path[start:end]) for end in range(len(path) + 1) for start in range(end)]
    for token in phrase.tokens:
        globs = [spelling for spelling in token.spellings if "*" in spelling]
        fits_key = any(_covers(glob, step.name.text) for glob in globs)
        fits_path = "." in token.text and any(
            fnmatchcase(one, glob.lower().lstrip(".")) for glob in globs for one in dotted
        )
        if fits_key or (fits_path and step.name.form == "field"):
            yield Mention(phrase, "glob", token)


def _covers(glob: str, key: str) -> bool:
    """Whether a glob in the text takes in a key, or spells out the code's own pattern."""
    is_same_pattern = "*" in key and key.strip("*") in glob.split("*")
    return is_same_pattern or fnmatchcase(key, glob) or fnmatchcase(key.lstrip("-"), glob)


def _by_case_rule(subject: _Subject, phrase: Phrase) -> Iterator[Mention]:
    """`HTTP_PROXY` for `http_proxy`, in a bullet that says "in either case"."""
    name = subject.step.name
    if not (name.ignores_case or _allows_case(name.text, f"{phrase.lead_in} {phrase.statement}")):
        return
    key = name.text.lower()
    for token in phrase.tokens:
        in_other_case = [one for one in token.spellings if not _covers(one, name.text)]
        if any(_covers(spelling.lower(), key) for spelling in in_other_case):
            yield Mention(phrase, "case rule", token)


def _allows_case(name: str, text: str) -> bool:
    """Whether a text speaks of any case, or of the one that a name is written in."""
    is_in_case = {"lower": name.islower(), "upper": name.isupper()}
    stated = (case.lower() for case in _ONE_CASE.findall(text))
    return any(map(is_in_case.get, stated)) or bool(_ANY_CASE.search(text))


def _by_alias(subject: _Subject, phrase: Phrase) -> Iterator[Mention]:
    for alias in map(stems_in, subject.aliases):
        is_said = f" {' '.join(alias)} " in f" {' '.join(phrase.clause_words)} "
        if is_said and set(alias) & set(stems_in(phrase.text)):
            yield Mention(phrase, "alias", length=len(alias))


def _by_symbol(subject: _Subject, phrase: Phrase) -> Iterator[Mention]:
    """`kubernetes.io/hostname` for `corev1.LabelHostname`, whose value is out of reach."""
    name = subject.step.name
    stems = set(constant_stems(name.text)) if name.form == "symbol" else set()
    for token in phrase.tokens:
        if stems and stems <= set(stems_in(token.text)):
            yield Mention(phrase, "constant", token)


def _by_words(subject: _Subject, phrase: Phrase) -> Iterator[Mention]:
    """ "DNS policy", "last-applied", or "liveness" in "liveness and readiness probes"."""
    words, own = phrase.words, set(phrase.subject_words)
    forms = _forms_in_words(subject)
    for start in range(len(words)):
        for end in range(start + 1, min(start + _MOST_WORDS, len(words)) + 1):
            if "".join(words[start:end]) in forms:
                yield Mention(phrase, "words", length=end - start)
    shared = set(stems_in(phrase.statement))
    for stems in (set(stems_in(field)) for field in subject.fields):
        is_member = own & stems and (own <= stems or "/" in phrase.text)
        if is_member and stems <= shared:
            yield Mention(phrase, "words", length=len(own & stems))


def _forms_in_words(subject: _Subject) -> set[str]:
    name = subject.step.name
    forms = {form for field in subject.fields for form in spelled_out(field)}
    if subject.step.action == "filter":
        forms |= telling_stems(" ".join(subject.step.details))
    if name.form == "symbol":
        return forms | {"".join(constant_stems(name.text))}
    # Words have no case, and "no proxy" is English, not NO_PROXY.
    is_other_case = subject.has_twin and not name.text.isupper()
    if name.form == "field" or is_other_case or stems_in(name.text)[:1] == ["no"]:
        return forms
    if name.text.endswith("/*"):  # "kubectl annotations"
        owner = squashed(name.text.partition(".")[0])
        forms.update(owner + noun for noun in nouns_for(subject.step.holder))
    return forms | set(map(squashed, shortenings(name.text.strip("*"))))


_WAYS: list[Callable[[_Subject, Phrase], Iterator[Mention]]] = [
    _by_name,
    _by_glob,
    _by_case_rule,
    _by_alias,
    _by_symbol,
    _by_words,
]


def mentions(
    phrases: Sequence[Phrase], steps: Sequence[Step], aliases: Aliases
) -> dict[Step, list[Mention]]:
    """Each step that some phrase names, whatever the phrase says of it."""
    subjects = [_subject(step, steps, aliases) for step in steps]
    found: dict[Step, list[Mention]] = {}
    for phrase in phrases:
        candidates = [
            (subject.step, mention)
            for subject in subjects
            for way in _WAYS
            for mention in way(subject, phrase)
            if _is_in_scope(subject.step, mention, steps)
        ]
        for step, mention in _best(candidates):
            found.setdefault(step, []).append(mention)
    return found | _by_group(phrases, steps, found)


def _subject(step: Step, steps: Sequence[Step], aliases: Aliases) -> _Subject:
    name = step.name
    spellings = {other.name.text for other in steps if other.name.text.lower() == name.text.lower()}
    own = [
        words
        for key, listed in aliases.items()
        if key in (name.constant, name.group, step.holder)
        or fnmatchcase(name.text, key)
        or (name.form == "field" and fnmatchcase(name.text.lower(), key.lower()))
        for words in listed
    ]
    return _Subject(step, len(spellings) > 1, own)


def _best(candidates: list[tuple[Step, Mention]]) -> list[tuple[Step, Mention]]:
    """A phrase names one thing in words: "init containers" is not also "containers"."""

    def is_explicit(mention: Mention) -> bool:
        return mention.how == "alias" or bool(mention.token and mention.token.is_identifier)

    def rank(candidate: tuple[Step, Mention]) -> tuple[bool, bool, int, bool]:
        step, mention = candidate
        own = set(stems_in(" ".join([step.name.text, *step.details])))
        subject = " ".join(token.text for token in mention.phrase.subject_tokens)
        in_subject = not own.isdisjoint(stems_in(subject))
        length = len(stems_in(mention.token.text)) if mention.token else mention.length
        return in_subject, is_explicit(mention), length, step.name.form != "field"

    best = max(map(rank, candidates), default=None)
    return [one for one in candidates if is_explicit(one[1]) or rank(one) == best]


def _is_in_scope(step: Step, mention: Mention, steps: Sequence[Step]) -> bool:
    """Whether a mention is of this very step, and not of its name in another kind or place."""
    parents = mention.token.parents if mention.token else ()
    said, own = set(_SECTIONS) & set(parents[:1]), set(_SECTIONS) & set(step.fields)
    if said and own and not said & own:
        return False
    context = f"{mention.phrase.lead_in} {mention.phrase.clause}"
    return _fits_kind(step, context, steps) and _fits_depth(step, context, parents, steps)


def _fits_kind(step: Step, context: str, steps: Sequence[Step]) -> bool:
    kinds = {other.kind for other in steps} - {""}
    named = {kind for kind in kinds if re.search(rf"\b{kind}s?\b", context)}
    return step.kind in ("", *(named or kinds))


def _fits_depth(step: Step, context: str, parents: Sequence[str], steps: Sequence[Step]) -> bool:
    """Of a name at several depths, a text means those whose holder it gives, or the highest."""
    twins = [one for one in steps if (one.name.text, one.kind) == (step.name.text, step.kind)]
    places = {twin.fields for twin in twins}
    if len(places) == 1 or _EVERY_DEPTH.search(context):
        return True
    said = squashed(" ".join(parents) or context)
    common = set.intersection(*map(set, places))
    named = [place for place in places if any(squashed(one) in said for one in set(place) - common)]
    return step.fields in named if named else len(step.fields) == min(map(len, places))


def _by_group(
    phrases: Sequence[Phrase], steps: Sequence[Step], singly: Mapping[Step, list[Mention]]
) -> dict[Step, list[Mention]]:
    """A list's, helper's or parent field's name covers its steps, unless it spells some out."""
    found: dict[Step, list[Mention]] = {}
    for phrase in (phrase for phrase in phrases if phrase.stance == "changed"):
        members = [step for step in steps if _names_group(phrase, step)]
        others = [mention for step in members for mention in singly.get(step, ())]
        if all(mention.phrase.statement != phrase.statement for mention in others):
            for step in members:
                found.setdefault(step, list(singly.get(step, ()))).append(Mention(phrase, "group"))
    return found


def _names_group(phrase: Phrase, step: Step) -> bool:
    identifiers = {token.text for token in phrase.tokens if token.is_identifier}
    if not identifiers.isdisjoint((step.name.group, *step.helpers)):
        return True
    subject = "".join(squashed(token.text.rpartition(".")[2]) for token in phrase.subject_tokens)
    parents = {squashed(field) for field in step.path} - {"", "spec"}
    return step.name.form == "field" and subject in parents
