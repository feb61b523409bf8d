"""Cuts a bullet or a paragraph into phrases, each of which says that one thing is changed or kept.

"Drops A and B (see C), but keeps D, since E" has the phrases A, B and "see C" (changed), D (kept)
and E (a remark).
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from crddoc.readers.prose import sentences
from crddoc.regexes import lazy_regex
from crddoc.rules.sanitisers.text.doclist import Item
from crddoc.rules.sanitisers.text.tokens import Token, stems_in, tokens_in
from crddoc.rules.sanitisers.text.verbs import Stance, any_word, around_verb, stance_of

_JOINING_WORD = any_word(
    r"(?P<exception>except|other than|apart from|but not|(?<=all\s)but)|"
    r"(?P<reason>so|hence|thus|therefore|because|since|as(?! well|[\s-]is)(?<!such\sas)|which|"
    r"where|when(?:ever)?|if|unless|until|otherwise|"
    r"to (?:avoid|prevent|keep|let|allow|ensure|make|stop|save|reduce))|"
    r"(?P<contrast>but|while|whereas)|and|or|nor|then|as well as"
)
_JOINT = lazy_regex(rf"(?i){_JOINING_WORD.pattern}|,(?=\s)(?![\w, |-]*\}})|\Z")
_PARENTHESIS = lazy_regex(r"(?<!\w)\(((?:[^()]|\([^()]*\))*+)\)(?!\w)")
_CLAUSE_END = lazy_regex(r";(?=\s)|(?P<explains>:(?=\s)|(?<=\s)(?:--?|\u2013)(?=\s)|\u2014)|\Z")
# It starts a sentence of its own. "Is ignored" and the like go on from the list's lead-in.
_OTHER_VERB = any_word(
    r"(?:is|are)(?! (?!need|requir|used|expect|return)\w+ed)|was|were|has|have|had|"
    r"do(?:es)?(?:n't)?|can(?:not)?|could|will|would|may|might|must|should|never|needs?|it|they|we|"
    r"uses|reads|holds|points|requires"
)
_PROPER_NOUN = lazy_regex(r"(?<!\S)[A-Z][a-zA-Z/]*(?= \w)")
_PREPOSITION = any_word(r"to|from|on|in|into|of|with|by|for|at|that|such as|like|e\.g")
_FILLER = any_word(r"an?|the|all|any|each|every|both|its|no|without|only|first|also|left|fields?")


@dataclass(eq=False)
class Phrase:
    """The words between two commas or conjunctions, and what is said of them."""

    text: str
    line: int
    joint: str  # the sort of word before it, if that matters
    clause: str  # the phrases that stand together with it, after what leads in to them
    item: Item  # its bullet or paragraph
    lead_in: str = ""  # the bullet or sentence above its list
    stance: Stance = "remark"
    only_explains: bool = False  # it gives a label, a place or a detail of some other phrase

    @cached_property
    def tokens(self) -> list[Token]:
        return list(tokens_in(self.text))

    @cached_property
    def words(self) -> tuple[str, ...]:
        return stems_in(" ".join(token.text for token in self.tokens if not token.is_identifier))

    @cached_property
    def subject(self) -> str:
        """What names the thing: no verb, no filler, and nothing after a preposition."""
        before, after = around_verb(self.text)
        return " ".join(_FILLER.sub("", _PREPOSITION.split(before or after)[0]).split())

    @property
    def identifiers(self) -> list[Token]:
        """Those in its subject. In "OpenShift annotations", the first word only describes."""
        text = _PROPER_NOUN.sub("", self.subject)
        return [token for token in tokens_in(text) if token.is_identifier]


def phrases_of(part: Item) -> Iterator[Phrase]:
    """Those of a doc comment's paragraph, and of its list if that may name steps."""
    yield from phrases_in(part, "remark")
    first_stance: Stance = "kept" if part.role == "kept" else "changed"
    # What stands above a bullet at each depth, and what that says of it.
    above: list[tuple[str, Stance]] = [(part.last_sentence, first_stance)]
    for bullet in () if part.role in ("conditions", "unrelated") else part.bullets:
        del above[bullet.depth + 1 :]
        lead_in, stance = above[-1]
        for phrase in phrases_in(bullet, stance):
            phrase.lead_in, phrase.clause = lead_in, f"{lead_in} {phrase.clause}"
            if (stance, phrase.stance) == ("kept", "changed"):  # it says why the thing is kept
                phrase.stance = "remark"
            yield phrase
        above.append((bullet.text, stance_of(bullet.text) or stance))


def phrases_in(item: Item, default: Stance) -> list[Phrase]:
    """`default` is what a list's lead-in says of its bullets, or of their first sentences."""
    found: list[Phrase] = []
    for sentence in sentences(item.text):
        main: list[Phrase] = []  # the last clause that is no aside
        for start, text, is_aside in _clauses(item.text[: sentence.end], sentence.start):
            phrases = list(_split(item, start, text))
            if is_aside and phrases:
                _read_aside(phrases, main, default)
            else:
                main = _with_stances(phrases, default)
            found += phrases
        default = "remark"
    return found


def _clauses(text: str, start: int) -> list[tuple[int, str, bool]]:
    """In order, with their offsets. An aside stands in parentheses, or after a colon or a dash."""
    clauses = [(aside.start(1), aside[1], True) for aside in _PARENTHESIS.finditer(text, start)]
    rest = _PARENTHESIS.sub(lambda aside: re.sub(".", " ", aside[0]), text)
    is_aside = False
    for end in _CLAUSE_END.finditer(rest, start):
        clauses.append((start, rest[start : end.start()], is_aside))
        start, is_aside = end.end(), bool(end["explains"])
    return sorted(clauses)


def _split(item: Item, offset: int, clause: str) -> Iterator[Phrase]:
    start, joint = 0, ""
    for match in _JOINT.finditer(clause):
        if text := clause[start : match.start()].lstrip():
            line_breaks = item.text.count("\n", 0, offset + match.start() - len(text))
            yield Phrase(text, item.line + line_breaks, joint, clause, item)
            joint = ""
        start, joint = match.end(), match.lastgroup or joint


def _with_stances(phrases: list[Phrase], default: Stance) -> list[Phrase]:
    """A phrase with no verb shares one: "drops A and B", or "A and B are dropped"."""
    is_own_sentence = bool(phrases and _OTHER_VERB.search(phrases[0].text))
    last: Stance = "remark" if is_own_sentence else default
    running: Stance | None = None  # what is said of the names that follow
    waiting: list[Phrase] = []  # those that may be the subjects of a verb yet to come
    for phrase in phrases:
        own = stance_of(phrase.text)
        if phrase.joint == "reason":
            running = "remark"
        elif phrase.joint == "exception":
            running = "changed" if last == "kept" else "kept"
        elif own:
            last, running = own, None if around_verb(phrase.text)[0] else own
            while waiting:
                waiting.pop().stance = own
        elif not running or phrase.joint == "contrast":
            running = None
            waiting.append(phrase)
        phrase.stance = running or last
    _mark_places(phrases)
    return phrases


def _mark_places(phrases: list[Phrase]) -> None:
    """A place goes on after its "and", as in "from Pods and Jobs"."""
    is_place = False
    for phrase in phrases:
        phrase.only_explains = is_place and not stance_of(phrase.text)
        is_place = phrase.only_explains or bool(_PREPOSITION.search(phrase.text))


def _read_aside(aside: list[Phrase], main: list[Phrase], default: Stance) -> None:
    """Of an aside and its clause, one names the step and the other only explains it."""
    stated = [default, *(phrase.stance for phrase in main if phrase.stance != "remark")]
    _with_stances(aside, stated[-1])
    clause = " ".join(phrase.text for phrase in main)
    if (aside[0].stance, aside[0].subject, stance_of(clause)) == ("kept", "", None):
        _with_stances(main, "kept")  # as in "labels: preserved"
    for phrase in aside:
        phrase.clause = f"{clause} {phrase.clause}"
    is_label = _has_identifier(aside) and not _has_identifier(main)  # "the proxy env (NO_PROXY)"
    for phrase in main if is_label else aside:
        phrase.only_explains = True


def _has_identifier(phrases: list[Phrase]) -> bool:
    return any(phrase.identifiers for phrase in phrases if phrase.stance == "changed")
