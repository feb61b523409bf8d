"""Finds the versions in a sentence, what each is a version of, and whether it can go stale."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from crddoc.readers.prose import key_of, vocabulary_of
from crddoc.readers.versions import release_numbers
from crddoc.rules.stamps.text.lexicon import DETERMINERS, FUNCTION_WORDS, NEGATIONS, is_present_verb
from crddoc.rules.stamps.text.tokens import Tokens

# checked: "tested with X 1.5". point: "as of X 1.5", "X 1.5 ignores it". bound: "X >= 1.5",
# "removed in X 1.5". bare: a number that only a name beside it can make a version.
Kind = Literal["checked", "point", "bound", "bare"]


class Stamp(NamedTuple):
    names: tuple[str, ...]  # keys of what it may be a version of, likeliest first
    label: str  # the word before it, as written
    version: str
    kind: Kind

    @property
    def is_labelled(self) -> bool:
        """Whether it follows something that looks like a name, as in "TLS 1.2"."""
        return not self.label.islower() and bool(self.label)


_CHECKED = vocabulary_of(
    """
    checked rechecked re-checked verified reverified re-verified tested retested re-tested
    validated confirmed observed reproduced measured seen reviewed audited true accurate correct
    current written based tried inspected noted holds behaviour behavior describes reflects
    determined established documented known double-checked cross-checked spot-checked tested-with
    according
    """
)
_CHECK_LINKS = vocabulary_of("against with on in for at of under using from to vs versus :")
_PLACE_LINKS = vocabulary_of("on in against per by")
_VAGUE = vocabulary_of("based determined established documented")
_OPERATORS = vocabulary_of(">= <= > < ≥ ≤ ^ ~")
_BEFORE_NUMBER = _OPERATORS | vocabulary_of(
    "version versions release releases tag image ( : @ = =="
)
_BOUND_BEFORE = vocabulary_of(
    """
    since before after until till prior starting beginning than least minimum min maximum between
    require requires required requiring need needs above below past pre post through
    """
)
_BOUND_AFTER = vocabulary_of(
    "later newer above higher greater up beyond earlier older below lower before after prior"
)
_RANGE_LINKS = vocabulary_of("to through thru - until →")
_HISTORY = vocabulary_of(
    """
    added introduced deprecated removed fixed renamed landed became gained shipped released
    graduated promoted was were did had been now longer anymore previously formerly
    """
)
# History beside a version ("dropped in X 1.5"), but behaviour further off ("it is dropped").
_CHANGES = vocabulary_of(
    """
    dropped changed replaced started stopped moved new legacy upgrade upgrading upgraded migrate
    migrating
    """
)
# With one of these, "in X 1.5" says where something is to be had, not when it was looked at.
_AVAILABILITY = vocabulary_of("available supported supports valid must possible compatible")
# "Set this on X 1.5" and "if it runs in X 1.5" say when something applies.
_APPLICABILITY = vocabulary_of("if when unless only use set enable disable default defaults needed")
_EXAMPLES = vocabulary_of("e.g eg example like such i.e")
_NOT_NAMES = FUNCTION_WORDS | _CHECKED | _BOUND_BEFORE | _HISTORY | _AVAILABILITY | _EXAMPLES
_NOT_NAMES |= _CHANGES
# Parts that are released with the whole.
_PARTS = vocabulary_of("server sidecar proxy agent binary cli webhook sdk source code docs 's")
_FILLERS = DETERMINERS | {"upstream", "pinned", "vendored", "'", "."}
_LONGEST_NAME = 4
_REACH = 6
_DOT = re.compile(r"\.(?<=[0-9]\.)[0-9xXyz]")
_LOWER_BOUND = re.compile(r">=\s*+v?[0-9.]++")
_MAJOR = re.compile(r"[0-9](?<=[\sv`\"][0-9])")
_LETTERS = re.compile(r"[a-z]+")
_SPAN = re.compile(r"[0-9x]-v?[0-9]+\.")
_DATE = r"\b20[0-9][0-9]-[01][0-9]\b|\b(?:of|in|[A-Z][a-z]{2,8},?) 20[0-9][0-9]\b"


def may_hold_point(text: str) -> bool:
    """A quick test for a dotted number that is no lower bound, or any number and a check."""
    if _DOT.search(text) and _DOT.search(_LOWER_BOUND.sub("", text)):
        return True
    return bool(_MAJOR.search(text)) and not _CHECKED.isdisjoint(_LETTERS.findall(text.lower()))


def has_date(text: str) -> bool:
    return "20" in text and bool(re.search(_DATE, text))


def read_stamps(tokens: Tokens) -> Iterator[Stamp]:
    previous, previous_at = None, 0
    for at, word in enumerate(tokens.lower):
        if word[0] not in "v0123456789" or not release_numbers(word) or tokens[at + 1] == "%":
            continue
        name_end = at
        while at - name_end < _REACH and _precedes_number(tokens, name_end - 1):
            name_end -= 1
        if word.isdigit() and (len(word) > 3 or tokens[at - 1] in ("(", ":", "=", "at")):
            continue  # a port or a value
        start = _name_start(tokens, name_end)
        names = _keys(tokens.between(start, name_end)) or _keys_after(tokens, at)
        label = tokens.written[name_end - 1] if start < name_end else "".join(names[:1])
        while tokens[start - 1] in _FILLERS and name_end - start < _REACH:
            start -= 1
        kind = _kind(tokens, start, at)
        link = tokens.between(previous_at + 1, start) if start - previous_at < 4 else ["far"]
        if previous and link and {*link} <= {",", "and", "or", "/", "&"}:
            # "X 1.4, 1.5 and Y 2.0" is one list.
            names, label = (names, label) if names else previous[:2]
            kind = previous.kind if kind == "bare" else kind
        if names or "." in word or word[0] == "v":
            previous, previous_at = Stamp(names, label, tokens.written[at], kind), at
            yield previous


def _precedes_number(tokens: Tokens, at: int) -> bool:
    if tokens[at] == "is":
        return tokens[at - 1] == "version"
    if tokens[at] == "at" or (tokens[at] == "," and tokens[at + 1].startswith("v")):
        return _is_name(tokens[at - 1])  # "against X at v1.5", "against X, version 1.5"
    return tokens[at] in _BEFORE_NUMBER


def _is_name(word: str) -> bool:
    is_word = word[:1].isalpha() or word == "'s"
    return is_word and word not in _NOT_NAMES and "://" not in word and not release_numbers(word)


def _name_start(tokens: Tokens, end: int) -> int:
    start = end
    while end - start < _LONGEST_NAME and (
        _is_name(tokens[start - 1]) or (tokens[start - 1] == "-" and start < end)  # a wrapped name
    ):
        start -= 1
    return start


def _keys(words: list[str]) -> tuple[str, ...]:
    """Each ending of a phrase, for it may start with adjectives."""
    keys = [key_of(word.rpartition("/")[2]) for word in words]
    endings = tuple("".join(keys[start:]) for start in range(len(keys)))
    return endings + (_keys(words[:-1]) if words and words[-1] in _PARTS else ())


def _keys_after(tokens: Tokens, at: int) -> tuple[str, ...]:
    """The name in "v1.5 of X", "the 1.5 release of X" or "the v1.5 X"."""
    start = at + 1 + (tokens[at + 1] == "release")
    if tokens[start] == "of":
        start += 1 + (tokens[start + 1] in DETERMINERS)
    elif tokens[at - 1] != "the" or "." not in tokens[at]:
        return ()
    end = start
    while end - start < _LONGEST_NAME and _is_name(tokens[end]):
        end += 1
    return tuple(key_of("".join(tokens.between(start, stop))) for stop in range(end, start, -1))


def _kind(tokens: Tokens, start: int, at: int) -> Kind:
    """`start` is where the name begins, and `at` is the number."""
    lead = tokens.between(start - _REACH, start)
    link = tokens[start - 1]
    if _opens_range(tokens, start, at):
        return "bound"
    if not _EXAMPLES.isdisjoint(lead[-3:]):
        return "bare"
    if _was_checked(tokens, start, tokens[at]) or _is_ticked(tokens, at):
        return "checked"
    if link == "from" or not _BOUND_BEFORE.isdisjoint(lead[-2:]) or tokens.has(_HISTORY):
        return "bound"
    if not _CHANGES.isdisjoint([*lead[-3:], tokens[at + 1]]):
        return "bound"
    is_as_of = lead[-2:] in (["as", "of"], ["as", "at"])
    is_limit = tokens.has(NEGATIONS) or "only" in tokens.between(at + 2, at + _REACH)[:-1]
    if (
        tokens.has(_AVAILABILITY - {"must", "valid"} if is_as_of else _AVAILABILITY)
        and not is_limit
    ):
        return "bound"
    if "." not in tokens[at] or tokens[at - 1] == ":":  # a major alone, or an image
        return "bare"
    if is_as_of:
        return "point"
    if not _APPLICABILITY.isdisjoint(lead) or tokens.between(at + 1, at + 3) == ["only", "."]:
        return "bare"
    is_dated = link in _PLACE_LINKS
    is_aside = "(" in tokens.between(start - 1, at) and tokens[at + 1] == ")"
    is_subject = is_present_verb(tokens[at + 1]) or tokens[at + 1] in ("behaviour", "behavior")
    is_setting = link in ("with", "under", "at") and start == 1 and tokens[at + 1] == ","
    return "point" if is_dated or is_aside or is_subject or is_setting else "bare"


def _opens_range(tokens: Tokens, start: int, at: int) -> bool:
    after, further = tokens[at + 1], tokens[at + 2]
    return (
        not _OPERATORS.isdisjoint(tokens.between(start - 1, at))
        or after in ("+", "onward", "onwards")
        or (after in ("or", "and", "&") and further in _BOUND_AFTER)
        or (after in ("(", ",") and further in ("or", "and") and tokens[at + 3] in _BOUND_AFTER)
        or (after in _RANGE_LINKS and bool(release_numbers(further)))
        or (tokens[at - 1] in _RANGE_LINKS and bool(release_numbers(tokens[at - 2])))
        or bool(_SPAN.search(tokens[at]))
    )


def _is_ticked(tokens: Tokens, at: int) -> bool:
    """ "X 1.5 (checked)", "X 1.5 verified"."""
    word = at + 1 + (tokens[at + 1] == "(")
    return tokens[word] in ("checked", "verified", "tested") and tokens[word + 1] in (")", ".", "")


def _was_checked(tokens: Tokens, start: int, version: str) -> bool:
    """ "Checked against", "verified by hand on", but not "has not been tested with"."""
    start -= tokens[start - 1] == "," and tokens[start - 2] in ("checked", "verified", "tested")
    is_linked = tokens[start - 1] in _CHECK_LINKS
    for at in range(start - 1, start - 1 - (_REACH if is_linked else 1), -1):
        if tokens[at] in _BOUND_BEFORE or tokens[at] in _HISTORY or tokens[at] in ",;":
            return False
        if tokens[at] in _CHECKED and at not in tokens.quoted:
            # "Set to true in X 1.5" and "the current value in X 1.5" record no check.
            is_loose = tokens[at].endswith(("ed", "seen")) and tokens[at] not in _VAGUE
            is_close = start - at <= 2 + (tokens[at + 1] == "as") and tokens[at - 1] != "to"
            is_close |= tokens.between(at, at + 3) in (
                ["known", "to", "work"],
                ["known", "to", "hold"],
            )
            is_close &= "." in version and (is_linked or tokens[at] != "holds")  # "holds OAuth 2.0"
            return (is_loose or is_close) and NEGATIONS.isdisjoint(tokens.between(at - 3, at))
    return False
