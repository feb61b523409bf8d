"""The lists in a doc comment, and what each is a list of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from crddoc.readers.go.comments import Located
from crddoc.readers.prose import sentences
from crddoc.regexes import lazy_regex
from crddoc.rules.sanitisers.text.verbs import SANITISES, any_word, stance_of

# A list of "unknown" role may name steps, but nothing says that each of its bullets is one.
ListRole = Literal["steps", "kept", "conditions", "unrelated", "unknown"]

_BULLET = lazy_regex(r"\s*([-*+\u2022]|\(?\d{1,3}[.)]|\(?[a-z]\))\s+(?=\S)")
_UNRELATED = any_word(
    r"^\W*(?:param(?:eter)?s|arguments|args|inputs?|outputs?|returns?|options|errors|notes?|"
    r"examples?|usage|references|caveats|limitations)\W*$|(?:see|see also|because)\W*$|callers?|"
    r"(?:called|used|invoked) (?:by|from|in)|reasons|why|todos?|(?:errors?|fails?) (?:for|on)|"
    r"in one of"
)
_OPEN_CONDITION = any_word(r"(?:if|when|unless|where|whether)\W{0,9}$")
_SOMEONE_ELSE = any_word(
    r"^(?:the|an?) (?!following|function|method|copy|clone|result|saniti)(?:\w+ ){1,3}\w+s:"
)
_NEEDS = any_word(r"needs?|reads?|requires?|allow(?:s|ed)?|allow-?list(?:ed)?|cop(?:ies|ied) only")
_CONDITIONS = any_word(
    r"conditions|criteria|cases|situations|(?:if|when|unless) (?:any|all|one|either|both|it|they)"
)
_STEPS = any_word(r"steps|edits|modifications|transformations|adjustments|differences")
# What stands between punctuation, up to any reason.
_CLAUSE = lazy_regex(r"([^,:;(\u2014]+?)(?:\s(?:so|because|since|to|-+)\s[^,]*|[,:;(\u2014]|$)")
# "Expects a sanitised pod" does not say that the function sanitises, and "returns one" does.
_FEW_WORDS = r"(?: [^\s.]+){0,4}"
_DISCLAIMED = any_word(
    r"(?:not|never|no|\w+n't|without|already|previously|assum\w+|expect\w*|must|should|callers?|"
    rf"whether|after|once){_FEW_WORDS} saniti\w+|"
    r"saniti\w+ (?:by \w+ caller|elsewhere|already|earlier|beforehand)"
)
_ANNOUNCES = any_word(
    r"saniti[sz](?:es?|ing|ation[^.:]{0,80}:)|"
    r"(?:returns?|produces?|builds?|creates?|makes?|derives?|yields?|gives?|performs?|applies|runs|"
    rf"does|into|is|are|and|then|(?:copy|clone) of){_FEW_WORDS} saniti[sz](?:ed|er|ation)"
)


@dataclass(eq=False)
class Item:
    """A paragraph with the list that follows it, if any; or one bullet. Line breaks are kept."""

    text: str
    line: int
    marker: str = ""
    depth: int = 0
    bullets: "list[Item]" = field(default_factory=list)

    @cached_property
    def last_sentence(self) -> str:
        found = list(sentences(self.text))
        return found[-1].text if found else ""

    @cached_property
    def role(self) -> ListRole:
        lead_in = self.last_sentence
        if not self.bullets or _UNRELATED.search(lead_in):
            return "unrelated"
        last_first = reversed(_CLAUSE.findall(lead_in))
        stated = next(filter(None, map(stance_of, last_first)), None)
        openings = [stance_of("".join(_CLAUSE.findall(one.text)[:1])) for one in self.bullets]
        roles: list[tuple[object, ListRole]] = [
            (_OPEN_CONDITION.search(lead_in), "conditions"),
            (stated and _SOMEONE_ELSE.match(lead_in), "unknown"),
            (2 * openings.count("changed") >= len(openings), "steps"),
            (stated == "kept" if stated else _NEEDS.search(lead_in), "kept"),
            (_CONDITIONS.search(lead_in), "conditions"),
            (stated or _STEPS.search(lead_in) or SANITISES.search(lead_in), "steps"),
            (all(stance_of(bullet.text) == "changed" for bullet in self.bullets), "steps"),
        ]
        return next((role for fits, role in roles if fits), "unknown")


def paragraphs(doc: Sequence[Located]) -> list[Item]:
    found: list[Item] = []
    indents: list[int] = []  # of the open bullets
    previous = ""
    for text, line in doc:
        text = text.expandtabs(4)
        if match := _BULLET.match(text):
            found = found or [Item("", line)]
            # Right-aligned numbers and gofmt both shift a marker by one column.
            indents = [other for other in indents if other < match.start(1) - 1] + [match.start(1)]
            found[-1].bullets.append(Item(text[match.end() :], line, match[1], len(indents) - 1))
        elif _continues(text, previous, indents):
            last = [found[-1], *found[-1].bullets][-1]
            last.text += f"\n{text.strip()}"
        elif text:
            found.append(Item(text.strip(), line))
            indents = []
        previous = text
    return found


def _continues(text: str, previous: str, indents: list[int]) -> bool:
    """Whether a line belongs to the paragraph or the bullet above it."""
    if not indents:
        return bool(text and previous)
    is_indented = len(text) - len(text.lstrip()) > indents[0]
    starts_anew = text.endswith(":") or text.lstrip().partition(" ")[0].istitle()
    return is_indented or bool(text and previous and not starts_anew)


def step_lists(parts: Sequence[Item]) -> list[Item]:
    return [part for part in parts if part.role == "steps"]


def announces_list(parts: Sequence[Item], function: str) -> bool:
    """Whether a doc comment says that its function sanitises, and goes on to a list about that."""
    for index, part in enumerate(parts):
        is_in_name = SANITISES.search(function) and function in part.text
        if is_in_name or _ANNOUNCES.search(_DISCLAIMED.sub("", part.text)):
            return any(one.role in ("steps", "kept", "conditions") for one in parts[index:])
    return False
