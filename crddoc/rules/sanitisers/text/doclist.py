"""The lists in a doc comment, and what each is a list of."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from crddoc.readers.go.comments import Located
from crddoc.readers.prose import sentences
from crddoc.regexes import lazy_regex
from crddoc.rules.sanitisers.text.verbs import SANITISES, any_word, stance_of

# A list of "unknown" role may name steps, but nothing says that each of its bullets is one.
ListRole = Literal["steps", "kept", "conditions", "unrelated", "unknown"]

_BULLET = lazy_regex(r"(\s*)([-*+\u2022]|\(?\d{1,3}[.)]|\(?[a-z]\))\s+(?=\S)")
# What stands between punctuation, up to any reason.
_CLAUSE = lazy_regex(r"([^,:;(\u2014]+?)(?:\s(?:so|because|since|to|-+)\s[^,]*|[,:;(\u2014]|$)")
_CONDITION = any_word(r"if|when(?:ever)?|unless|where|while")
_CONDITIONS = any_word(
    r"conditions|criteria|cases|situations|(?:if|when|unless)\s+(?:any|all|one|either|both|it|they)"
)
_OPEN_CONDITION = any_word(r"(?:if|when|unless|where|whether)(?=\W{0,9}$)")
_UNRELATED = any_word(
    r"^\W*(?:param(?:eter)?s|arguments|args|inputs?|outputs?|returns?|options|errors|notes?|"
    r"todos?|examples?|usage|references|caveats|limitations)(?=\W*$)|see(?:\s+also)?(?=\W*$)|"
    r"callers?|(?:called|used|invoked)\s+(?:by|from|in)|reasons|because(?=\W*$)|why|todo|"
    r"(?:errors?|fails?)\s+(?:for|on)|in\s+one\s+of"
)
_SOMEONE_ELSE = lazy_regex(
    r"(?:The|An?) (?!following|function|method|copy|clone|result|saniti)(?:\w+ ){1,3}\w+s:"
)
_STEPS = any_word(r"steps|edits|modifications|transformations|adjustments|differences")
_NEEDS = any_word(
    r"needs?|reads?|requires?|allow(?:s|ed)?|allow-?list(?:ed)?|cop(?:ies|ied)\s+only"
)
_SANITISING_WORD = lazy_regex(r"(?i)\b\w{0,80}?saniti[sz]\w*")
# What may stand before the word, up to its last few neighbours.
_DISCLAIMER = any_word(
    r"not|never|no|\w+n't|without|already|previously|assum\w+|expect\w*|must|should|callers?|"
    r"whether|after|once"
)
_PRODUCES = any_word(
    r"returns?|produces?|builds?|creates?|makes?|derives?|yields?|gives?|performs?|applies|runs|"
    r"does|into|is|are|and|then|(?:copy|clone)\s+of"
)
_BY_OTHERS = lazy_regex(r"\s+(?:by\s+(?:the|its)\s+caller|elsewhere|already|earlier|beforehand)")


class Bullet(NamedTuple):
    text: str
    line: int
    marker: str
    depth: int


class Paragraph(NamedTuple):
    """Prose, and the list that follows it, if any."""

    text: str
    line: int
    bullets: list[Bullet]

    @property
    def lead_in(self) -> str:
        """Its last sentence."""
        return ["", *(sentence.text for sentence in sentences(self.text))][-1]

    @property
    def role(self) -> ListRole:
        lead_in = self.lead_in
        if _UNRELATED.search(lead_in):
            return "unrelated"
        if _OPEN_CONDITION.search(lead_in):
            return "conditions"
        stated = [stance for stance in map(stance_of, _CLAUSE.findall(lead_in)) if stance][-1:]
        texts = [bullet.text for bullet in self.bullets]
        openings = [stance_of(clause) for text in texts for clause in _CLAUSE.findall(text)[:1]]
        roles: list[tuple[object, ListRole]] = [
            (_SOMEONE_ELSE.match(lead_in) and stated, "unknown"),
            (2 * openings.count("changed") >= len(texts), "steps"),
            (stated == ["kept"] if stated else _NEEDS.search(lead_in), "kept"),
            (_CONDITIONS.search(lead_in) or all(map(_CONDITION.match, texts)), "conditions"),
            (stated or SANITISES.search(lead_in) or _STEPS.search(lead_in), "steps"),
        ]
        return next((role for fits, role in roles if fits), "unknown")


def paragraphs(doc: Sequence[Located]) -> list[Paragraph]:
    """The parts of a doc comment. Line breaks are kept in their texts."""
    found: list[Paragraph] = []
    indents: list[int] = []  # of the open bullets
    after_blank = True
    for text, line in doc:
        text = text.expandtabs(4)
        words, indent = text.strip(), len(text) - len(text.lstrip())
        if match := _BULLET.match(text):
            found = found or [Paragraph("", line, [])]
            # Right-aligned numbers and gofmt both shift a marker by one column.
            indents = [other for other in indents if other < indent - 1] + [indent]
            found[-1].bullets.append(Bullet(text[match.end() :], line, match[2], len(indents) - 1))
        elif not words:
            pass
        elif indents and (indent > indents[0] or (not after_blank and _wraps(words))):
            last = found[-1].bullets.pop()
            found[-1].bullets.append(last._replace(text=f"{last.text}\n{words}"))
        elif after_blank or indents:
            found.append(Paragraph(words, line, []))
            indents = []
        else:
            found[-1] = found[-1]._replace(text=f"{found[-1].text}\n{words}")
        after_blank = not words
    return found


def _wraps(text: str) -> bool:
    """Whether a line with no indentation continues the last bullet."""
    return not (text.endswith(":") or text.split()[0].istitle())


def step_lists(parts: Sequence[Paragraph]) -> list[Paragraph]:
    return [part for part in parts if part.bullets and part.role == "steps"]


def announces_list(parts: Sequence[Paragraph], function: str) -> bool:
    """Whether a doc comment says that its function sanitises, and goes on to a list about that."""
    has_said = False
    for part in parts:
        has_said = has_said or any(
            _is_said_of(function, word, sentence.text)
            for sentence in sentences(part.text)
            for word in _SANITISING_WORD.finditer(sentence.text)
        )
        if has_said and part.bullets and part.role in ("steps", "kept", "conditions"):
            return True
    return False


def _is_said_of(function: str, word: re.Match[str], sentence: str) -> bool:
    if word[0] == function:
        return True
    before = " ".join(sentence[max(0, word.start() - 80) : word.start()].split()[-5:])
    if _DISCLAIMER.search(before) or _BY_OTHERS.match(sentence, word.end()):
        return False
    ending = word[0].lower()[len("sanitis") :] if SANITISES.match(word[0]) else ""
    if ending in ("ed", "er", "ation"):
        return bool(_PRODUCES.search(before)) or (ending == "ation" and sentence.endswith(":"))
    return ending in ("e", "es", "ing")
