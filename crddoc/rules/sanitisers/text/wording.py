"""An index of everything in a text that could be a name."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from crddoc.rules.sanitisers.text.grammar import Mood, clauses
from crddoc.rules.sanitisers.text.words import boundaries, squashed, stem, words_in

_CHOICE = r"\{[\w, |-]{1,200}\}|(?<=\w)\(\w{1,9}\)|(?<=\w)\[\w\](?=_)"
_TOKEN = re.compile(rf"(?:{_CHOICE}|[^\s,;()\"'`\u2018\u2019\u201c\u201d\u2014|=])+|,")
_PLAIN = re.compile(r"[A-Z]?[^\WA-Z_]+|[A-Z\d]+s?")
_DOMAIN = re.compile(r"(?!(?:spec|status|metadata)\.)[a-z0-9*-]+(?:\.[a-z0-9*-]+)+")
_MAP_PATH = re.compile(r"\.?(?:\w+\.){0,6}(?:[aA]nnotations|[lL]abels)\.(?=\w)")
_WILDCARD = re.compile(r"\.\.\.$|\u2026$|<\w+>")
_JOINER = re.compile("([/-])")
_SEPARATORS = (",", "/", "and", "or", "nor", "&")
_LONGEST_NAME = 320
_MOST_WORDS = 7


class Statement(NamedTuple):
    """A bullet, a table row or a sentence."""

    text: str
    line: int
    mood: Mood  # of a name that no verb governs
    is_item: bool = False  # it stands in a list
    is_claim: bool = False  # in a list of steps, with no list under it
    parent: int | None = None  # the statement that leads in to it


class Span(NamedTuple):
    statement: int
    start: int
    end: int
    is_plain: bool = False  # ordinary words, not an identifier, key or flag
    qualifier: str = ""  # what stands before it in a dotted path


class _Atom(NamedTuple):
    text: str
    span: Span


class Wording:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self.statements = statements
        self.clauses = [clauses(one.text, one.mood) for one in statements]
        self.spellings: dict[str, list[Span]] = defaultdict(list)  # as written
        self.folded: dict[str, list[Span]] = defaultdict(list)  # the same, in lower case
        self.phrases: dict[str, list[Span]] = defaultdict(list)  # squashed
        self.globs: dict[str, list[Span]] = defaultdict(list)
        self.identifiers: list[list[Span]] = [[] for _ in statements]
        for index, statement in enumerate(statements):
            tokens = _TOKEN.finditer(statement.text)
            self._add_phrases([atom for token in tokens for atom in self._atoms(index, token)])

    def quote(self, span: Span) -> str:
        return " ".join(self.statements[span.statement].text[span.start : span.end].split())

    def line(self, span: Span) -> int:
        statement = self.statements[span.statement]
        return statement.line + statement.text.count("\n", 0, span.start)

    def clause_of(self, span: Span) -> int:
        found = bisect_right(self.clauses[span.statement], span.start, key=lambda c: c.start)
        return max(0, found - 1)

    def mood(self, span: Span) -> Mood:
        found = self.clauses[span.statement]
        return found[self.clause_of(span)].mood if found else "reason"

    def is_code(self, span: Span) -> bool:
        return self.statements[span.statement].text.count("`", 0, span.start) % 2 == 1

    def before(self, span: Span) -> str:
        return self.statements[span.statement].text[max(0, span.start - 60) : span.start]

    def after(self, span: Span) -> str:
        return self.statements[span.statement].text[span.end : span.end + 60]

    def _spell(self, spelling: str, span: Span) -> None:
        if not spelling:
            return
        self.spellings[spelling].append(span)
        self.folded[spelling.lower()].append(span)
        if "*" in spelling and any(map(str.isalpha, spelling)):
            self.globs[spelling].append(span)

    def _atoms(self, statement: int, token: re.Match[str]) -> Iterator[_Atom]:
        """Indexes a token's spellings, and gives the parts that may stand in a phrase."""
        text = (
            token[0]
            .lstrip("[$" if "}" in token[0] else "[${")
            .removeprefix("**")
            .removesuffix("**")
        )
        start = token.start() + token[0].index(text)
        text = _WILDCARD.sub("*", text[:_LONGEST_NAME]).rstrip(".:!?[]")
        span = Span(statement, start, min(token.end(), start + len(text)))
        if text == "s" and token.string[start - 1 : start] in "'\u2019":
            return
        if text in _SEPARATORS or not text:
            yield _Atom(text, span)
            return
        parts = _JOINER.split(text)
        is_plain = all(map(_PLAIN.fullmatch, parts[::2]))
        if not is_plain or token.string[start - 1 : start] == "`":
            self.identifiers[statement] += [span] * (len(text) > 2 and text not in ("e.g", "i.e"))
        if is_plain:
            self._add_run(text, Span(*span[:3], True))
            for part in parts:
                if part != "-":
                    yield _Atom(part, Span(statement, start, start + len(part), part != "/"))
                start += len(part)
            return
        for spelling in dict.fromkeys([*_expanded(text), text.partition(":")[0]]):
            self._add_run(_MAP_PATH.sub("", spelling, count=1), span)
        yield _Atom("", span)

    def _add_run(self, text: str, span: Span) -> None:
        """A name, or several joined by slashes, which may share their beginning or end."""
        self._spell(text, span)
        pieces = text.split("/")
        if span.is_plain and len(pieces) == 1:
            return
        if len(pieces) > 1 and _DOMAIN.fullmatch(pieces[0]):
            for piece in pieces[1:] if len(pieces) > 2 else ():
                self._spell(f"{pieces[0]}/{piece}", span)
            return
        heads = [pieces[0][:at] for at in boundaries(pieces[0])[:_MOST_WORDS]]
        tails = [pieces[-1][at:] for at in boundaries(pieces[-1])[:_MOST_WORDS]]
        tails += [mark + tail for tail in tails for mark in "_-" if mark + tail in pieces[-1]]
        start = span.start
        for index, piece in enumerate(pieces):
            own = span._replace(start=start, end=start + len(piece)) if pieces[1:] else span
            start += len(piece) + 1
            shared = [head + piece for head in heads if index]
            shared += [piece + tail for tail in tails if index < len(pieces) - 1]
            for name in (piece, *shared):
                *path, last = name.replace("[]", "").replace("[*]", "").split(".")
                at = own._replace(qualifier=path[-1].lower()) if path else own
                for spelling in {name, last} - {text, "*"}:
                    self._spell(spelling, at)
                phrase = squashed(words_in(last))
                if phrase and "*" not in last and (not span.is_plain or name != piece):
                    self.phrases[phrase].append(at._replace(is_plain=False))

    def _add_phrases(self, atoms: list[_Atom]) -> None:
        for first in range(len(atoms)):
            phrase, (statement, start) = "", atoms[first].span[:2]
            for last in range(first, min(first + _MOST_WORDS, len(atoms))):
                if not atoms[last].span.is_plain:
                    break
                phrase += stem(atoms[last].text)
                self.phrases[phrase].append(Span(statement, start, atoms[last].span.end, True))
                if last - first < 2:
                    self._add_coordinated(atoms, first, last)

    def _add_coordinated(self, atoms: list[_Atom], first: int, last: int) -> None:
        """ "Liveness and readiness probes" shares an end, "host PID and IPC" a beginning."""
        if last + 1 == len(atoms):
            return
        head = [atom.text for atom in atoms[first : last + 1]]
        shares_end = atoms[last + 1].text in _SEPARATORS
        has_separator, run = False, 0
        for index in range(last + 1, min(last + 12, len(atoms))):
            atom = atoms[index]
            if atom.text in _SEPARATORS:
                has_separator, run = True, 0
                continue
            run += 1
            if not atom.span.is_plain or run > 3:
                return
            if has_separator and (run > 1) == shares_end:
                # The span is the part that is this name's alone.
                own = (
                    atoms[first].span._replace(end=atoms[last].span.end)
                    if shares_end
                    else atom.span
                )
                self.phrases[squashed([*head, atom.text])].append(own)
                if index + 1 < len(atoms) and atoms[index + 1].span.is_plain:
                    self.phrases[squashed([*head, atom.text, atoms[index + 1].text])].append(own)


def _expanded(text: str) -> list[str]:
    """The spellings of `HTTP(S)_PROXY` or `{HTTP,NO}_PROXY`."""
    parts = re.split(f"({_CHOICE})", text, maxsplit=2)
    choices = [
        [part] if index % 2 == 0 else re.split(r"[,|] ?", part[1:-1]) + [""] * (part[0] != "{")
        for index, part in enumerate(parts)
    ]
    return ["".join(choice) for choice in product(*choices)]
