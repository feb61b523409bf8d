"""The lists in a doc comment, and what each is a list of."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from crddoc.readers.go.comments import Located
from crddoc.rules.sanitisers.text.grammar import SANITISES, any_word, clauses, sentences, verb_mood

# A list of "unknown" role may name steps, but nothing says that each of its bullets is one.
Role = Literal["steps", "kept", "conditions", "unrelated", "unknown"]

_BULLET = re.compile(r"(\s*)([-*+\u2022]|\(?\d{1,3}[.)]|\(?[a-z]\))\s+(?=\S)")
_CONDITION = any_word(r"if|when(?:ever)?|unless|where|while")
_CONDITIONS = any_word(
    r"conditions|criteria|cases|situations|(?:if|when|unless)\s+(?:any|all|one|either|both|it|they)"
)
_OPEN_CONDITION = any_word(r"(?:if|when|unless|where|whether)(?=\W{0,9}$)")
_UNRELATED = any_word(
    r"^\W*(?:param(?:eter)?s|arguments|args|inputs?|outputs?|returns?|options|errors|notes?|"
    r"todos?|examples?|usage|references|caveats|limitations)(?=\W*$)|see(?:\s+also)?(?=\W*$)|"
    r"callers?|(?:called|used|invoked)\s+(?:by|from|in)|reasons|because(?=\W*$)|why|todo|"
    r"(?:errors?|fails?)\s+(?:for|on)"
)
_STEPS = any_word(r"steps|edits|modifications|transformations|adjustments|differences")
_NEEDS = any_word(
    r"needs?|reads?|requires?|allow(?:s|ed)?|allow-?list(?:ed)?|cop(?:ies|ied)\s+only"
)
_SANITISING_WORD = re.compile(r"(?i)\b\w{0,80}?saniti[sz]\w*")
# What may stand before the word, up to its last few neighbours.
_DISCLAIMER = any_word(
    r"not|never|no|\w+n't|without|already|previously|assum\w+|expect\w*|must|should|callers?|"
    r"whether|after|once"
)
_PRODUCES = any_word(
    r"returns?|produces?|builds?|creates?|makes?|derives?|yields?|gives?|performs?|applies|runs|"
    r"does|into|is|are|and|then|(?:copy|clone)\s+of"
)
_BY_OTHERS = re.compile(r"\s+(?:by\s+(?:the|its)\s+caller|elsewhere|already|earlier|beforehand)")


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
        return [sentence for _, sentence in [(0, ""), *sentences(self.text)]][-1]

    @property
    def role(self) -> Role:
        lead_in = self.lead_in
        texts = [bullet.text for bullet in self.bullets]
        if _UNRELATED.search(lead_in):
            return "unrelated"
        if _OPEN_CONDITION.search(lead_in):
            return "conditions"
        stated = [c for c in clauses(lead_in, "edit") if c.mood != "reason"]
        verbs = [mood for c in stated if (mood := verb_mood(lead_in[c.start : c.end]))]
        mostly_edits = 2 * sum(verb_mood(text) == "edit" for text in texts) >= len(texts)
        is_kept = stated[-1].mood == "keep" if verbs else _NEEDS.search(lead_in)
        if is_kept and not mostly_edits:
            return "kept"
        if not mostly_edits and (_CONDITIONS.search(lead_in) or all(map(_CONDITION.match, texts))):
            return "conditions"
        if verbs or mostly_edits or SANITISES.search(lead_in) or _STEPS.search(lead_in):
            return "steps"
        return "unknown"


def paragraphs(doc: Sequence[Located]) -> list[Paragraph]:
    """The parts of a doc comment. Line breaks are kept in their texts."""
    groups: list[tuple[int, list[str], list[tuple[Bullet, list[str]]]]] = []
    indents: list[int] = []  # of the open bullets
    after_blank = True
    for text, line in doc:
        text = text.expandtabs(4)
        indent = len(text) - len(text.lstrip())
        if match := _BULLET.match(text):
            if not groups:
                groups.append((line, [], []))
            # Right-aligned numbers and gofmt both shift a marker by one column.
            indents = [at for at in indents if at < indent - 1] + [indent]
            groups[-1][2].append(
                (Bullet("", line, match[2], len(indents) - 1), [text[match.end() :]])
            )
        elif not text.strip():
            pass
        elif indents and (indent > indents[0] or (not after_blank and _wraps(groups[-1][2], text))):
            groups[-1][2][-1][1].append(text.strip())
        elif after_blank or indents:
            groups.append((line, [text.strip()], []))
            indents = []
        else:
            groups[-1][1].append(text.strip())
        after_blank = not text.strip()
    return [
        Paragraph("\n".join(prose), line, [b._replace(text="\n".join(t)) for b, t in bullets])
        for line, prose, bullets in groups
    ]


def _wraps(bullets: list[tuple[Bullet, list[str]]], text: str) -> bool:
    """Whether a line with no indentation continues the last bullet."""
    start = text.lstrip()
    return not start.endswith(":") and not (start[0].isupper() and start.split()[0][1:].islower())


def step_lists(parts: Sequence[Paragraph]) -> list[Paragraph]:
    return [part for part in parts if part.bullets and part.role == "steps"]


def announces_list(parts: Sequence[Paragraph], function: str) -> bool:
    """Whether a doc comment says that its function sanitises, and goes on to a list about that."""
    has_said = False
    for part in parts:
        has_said = has_said or any(
            _is_said_of(function, word, sentence)
            for _, sentence in sentences(part.text)
            for word in _SANITISING_WORD.finditer(sentence)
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
