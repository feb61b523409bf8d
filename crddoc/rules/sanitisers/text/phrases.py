"""Cuts a bullet or a paragraph into phrases, each of which says that one thing is changed or kept.

"Drops A and B (see C), but keeps D, since E" has the phrases A, B and "see C" (changed), D (kept)
and E (a remark).
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from crddoc.readers.prose import sentences
from crddoc.regexes import lazy_regex
from crddoc.rules.sanitisers.text.doclist import Paragraph, step_lists
from crddoc.rules.sanitisers.text.tokens import CHOICE, Token, tokens_in
from crddoc.rules.sanitisers.text.verbs import Stance, Verb, any_word, main_verb, stance_of
from crddoc.rules.sanitisers.text.words import stems_in

_REASON = (
    r"so|hence|thus|therefore|because|since|as(?!\s+well|[\s-]is)(?<!such\sas)|which|whose|where|"
    r"when(?:ever)?|if|unless|until|otherwise|"
    r"to\s+(?:avoid|prevent|keep|let|allow|ensure|make|stop|save|reduce)"
)
_EXCEPTION = r"except|other\s+than|apart\s+from|but\s+not|(?<=all\s)but"
_JOINT = lazy_regex(
    any_word(
        rf"(?P<exception>{_EXCEPTION})|(?P<reason>{_REASON})|(?P<contrast>but|while|whereas)|"
        r"and|or|nor|then|as\s+well\s+as"
    ).pattern
    + rf"|(?P<choice>{CHOICE})|,(?=\s)",
    re.IGNORECASE,
)
_PARENTHESIS = lazy_regex(r"(?<!\w)\((?:[^()]|\([^()]*\))*+\)(?!\w)")
_CLAUSE_END = lazy_regex(r";(?=\s|$)|(?P<explains>:(?=\s|$)|(?<=\s)(?:--?|\u2013)(?=\s)|\u2014)|$")
_OTHER_VERB = any_word(
    r"is|are|was|were|has|have|had|do(?:es)?(?:n't)?|can(?:not)?|could|will|would|may|might|must|"
    r"should|needs?|it|they|we|uses|reads|holds|points|requires"
)
_HYPOTHETICAL = any_word("would|could|might")
_PREPOSITION = any_word("to|from|on|in|into|of|with|by|for|under|at|that|such as|like|e\\.g")
_FILLER = any_word(
    "a|an|the|all|any|each|every|both|its|their|is|are|be|gets?|no|without|only|first|last|also|"
    "always|too|fields?|s"
)


@dataclass(eq=False)
class Phrase:
    """The words between two commas or conjunctions, and what is said of them."""

    text: str
    line: int
    stance: Stance
    subject: range  # the part that names the thing: no verb, and nothing after a preposition
    clause: str  # the phrases that stand together with it
    statement: str  # the whole bullet or paragraph
    lead_in: str = ""  # the bullet or sentence above its list
    is_claim: bool = False  # it stands in a list of steps as one of them, so it needs its code

    @cached_property
    def tokens(self) -> list[Token]:
        return list(tokens_in(self.text))

    @cached_property
    def words(self) -> list[str]:
        return plain_words(self.tokens)

    @cached_property
    def subject_tokens(self) -> list[Token]:
        named = [token for token in self.tokens if token.start in self.subject]
        return [token for token in named if not _FILLER.fullmatch(token.text)]

    @cached_property
    def subject_words(self) -> list[str]:
        return plain_words(self.subject_tokens)

    @cached_property
    def clause_words(self) -> list[str]:
        return stems_in(self.clause)


def plain_words(tokens: list[Token]) -> list[str]:
    return [word for token in tokens if not token.is_identifier for word in stems_in(token.text)]


class _Clause(NamedTuple):
    start: int
    text: str
    is_aside: bool  # in parentheses, or after a colon or a dash


class _Piece(NamedTuple):
    start: int
    text: str
    joint: str  # the kind of word before it, if that matters
    verb: Verb | None


def phrases_of(parts: Sequence[Paragraph], is_declared: bool) -> list[Phrase]:
    """A declared sanitiser with no list of steps may give them in any words."""
    all_claims = is_declared and not step_lists(parts)
    found: list[Phrase] = []
    for part in parts:
        found += phrases_in(part.text, part.line, "remark", all_claims)
        if part.bullets and part.role not in ("conditions", "unrelated"):
            found += _phrases_of_list(part, all_claims or part.role == "steps")
    return found


def _phrases_of_list(part: Paragraph, is_claim: bool) -> Iterator[Phrase]:
    # What stands above a bullet at each depth, and what that says of it.
    above: list[tuple[str, Stance]] = [(part.lead_in, "kept" if part.role == "kept" else "changed")]
    for bullet, following in zip_longest(part.bullets, part.bullets[1:]):
        del above[bullet.depth + 1 :]
        lead_in, stance = above[-1]
        heads_a_list = following is not None and following.depth > bullet.depth
        for phrase in phrases_in(bullet.text, bullet.line, stance, is_claim):
            phrase.lead_in = lead_in
            phrase.is_claim = phrase.is_claim and not heads_a_list
            if stance == "kept" and phrase.stance == "changed":
                phrase.stance, phrase.is_claim = "remark", False  # it says why the thing is kept
            yield phrase
        above.append((bullet.text, stance_of(bullet.text) or stance))


def phrases_in(statement: str, line: int, default: Stance, is_claim: bool = False) -> list[Phrase]:
    """`default` is what a list's lead-in says of its bullets."""
    phrases: list[Phrase] = []
    for index, sentence in enumerate(sentences(statement)):
        text = statement[sentence.start : sentence.end]
        first_line = line + statement.count("\n", 0, sentence.start)
        stance = "remark" if index else default  # only the first sentence continues the lead-in
        phrases += _in_sentence(text, first_line, stance, is_claim, statement)
    return phrases


def _in_sentence(
    text: str, line: int, default: Stance, is_claim: bool, statement: str
) -> list[Phrase]:
    found: list[Phrase] = []
    explained: list[Phrase] = []  # the last clause that is no aside
    for clause in _clauses(text):
        if not clause.is_aside:
            explained = list(_in_clause(clause, default, line, text, statement))
            says_what = stance_of(clause.text) or _claims_an_identifier(explained)
            _disclaim(explained if found and not says_what else [])  # "uid; never read here"
            found += explained
        elif explained and _only_says_kept(clause.text, explained):
            _disclaim(explained, "kept")
        else:
            stances = [default, *(one.stance for one in explained if one.stance != "remark")]
            aside = list(_in_clause(clause, stances[-1], line, text, statement))
            _disclaim(_what_only_explains(aside, explained))
            found += aside
    _disclaim([] if is_claim else found)
    return found


def _disclaim(phrases: list[Phrase], stance: Stance | None = None) -> None:
    for phrase in phrases:
        phrase.is_claim, phrase.stance = False, stance or phrase.stance


def _clauses(sentence: str) -> list[_Clause]:
    """In order, each aside after the clause that it belongs to."""
    asides = [_Clause(m.start() + 1, m[0][1:-1], True) for m in _PARENTHESIS.finditer(sentence)]
    rest = _PARENTHESIS.sub(lambda match: re.sub(r".", " ", match[0]), sentence)
    clauses, start, is_aside = [], 0, False
    for end in _CLAUSE_END.finditer(rest):
        clauses.append(_Clause(start, rest[start : end.start()], is_aside))
        start, is_aside = end.end(), bool(end["explains"])
    return sorted(clause for clause in clauses + asides if clause.text.strip())


def _only_says_kept(aside: str, explained: list[Phrase]) -> bool:
    """As in "labels: preserved" and "hostPID (left as is)"."""
    verb = main_verb(aside)
    starts_so = verb is not None and aside[: verb.start].split() in ([], ["left"])
    return starts_so and stance_of(aside) == "kept" and not main_verb(explained[0].clause)


def _what_only_explains(aside: list[Phrase], before: list[Phrase]) -> list[Phrase]:
    """The label in "the proxy env (HTTP_PROXY)", or the aside in "metadata.uid (its id)"."""
    if _claims_an_identifier(before):
        return aside
    if _claims_an_identifier(aside):
        return before
    return [phrase for phrase in aside if stance_of(phrase.clause) != "changed"]


def _claims_an_identifier(phrases: list[Phrase]) -> bool:
    claims = [phrase for phrase in phrases if phrase.is_claim]
    return any(token.is_identifier for phrase in claims for token in phrase.subject_tokens)


def _in_clause(
    clause: _Clause, default: Stance, line: int, sentence: str, statement: str
) -> Iterator[Phrase]:
    pieces = _pieces(clause.text)
    is_other_sentence = bool(_OTHER_VERB.search(pieces[0].text if pieces else ""))
    stances = _stances(pieces, "remark" if is_other_sentence else default)
    follows_preposition = False
    for piece, stance in zip(pieces, stances, strict=True):
        subject = _subject(piece)
        has_preposition = bool(_PREPOSITION.search(piece.text))
        # "From Pods and Jobs" goes on after its "and".
        is_place = follows_preposition and not (piece.verb or has_preposition)
        follows_preposition = has_preposition or is_place
        start = clause.start + piece.start
        first_word = start + len(piece.text) - len(piece.text.lstrip())
        own_line = line + sentence.count("\n", 0, first_word)
        is_claim = stance == "changed" and not is_place
        yield Phrase(piece.text, own_line, stance, subject, clause.text, statement, "", is_claim)


def _pieces(clause: str) -> list[_Piece]:
    """The text between commas and conjunctions."""
    pieces, start, joint = [], 0, ""
    for match in [*(one for one in _JOINT.finditer(clause) if not one["choice"]), None]:
        text = clause[start : match.start() if match else None]
        if text.strip():
            pieces.append(_Piece(start, text, joint, main_verb(text)))
            joint = ""
        if match:
            start, joint = match.end(), match.lastgroup or joint
    return pieces


def _stances(pieces: list[_Piece], default: Stance) -> list[Stance]:
    """A piece with no verb shares one: "drops A and B", or "A and B are dropped"."""
    stances: list[Stance] = []
    waiting: list[int] = []  # pieces that may be the subjects of a verb yet to come
    running: Stance | None = None  # what the names that follow are given
    last = default
    for index, piece in enumerate(pieces):
        is_hypothetical = running == "remark" and _HYPOTHETICAL.search(piece.text)
        if piece.joint == "reason" or is_hypothetical:
            running = "remark"
        elif piece.joint == "exception":
            running = "changed" if last == "kept" else "kept"
        elif piece.verb:
            last = piece.verb.stance
            running = None if piece.verb.follows_subject else last
            for subject in waiting:
                stances[subject] = last
            waiting = []
        elif not running or (piece.joint == "contrast" and running != "remark"):
            running = None
            waiting.append(index)
        stances.append(running or last)
    return stances


def _subject(piece: _Piece) -> range:
    start, end = 0, len(piece.text)
    if piece.verb and piece.verb.follows_subject:
        end = piece.verb.start
    elif piece.verb:
        start = piece.verb.end
    preposition = _PREPOSITION.search(piece.text, start, end)
    return range(start, preposition.start() if preposition else end)
