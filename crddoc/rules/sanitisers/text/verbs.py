"""The verbs that say something is changed, and those that say it is kept."""

import re
from typing import Literal, NamedTuple

from crddoc.regexes import lazy_regex

# What a text says of the things it names. A remark gives a reason or a condition.
Stance = Literal["changed", "kept", "remark"]


def any_word(alternatives: str) -> re.Pattern[str]:
    """Finds one of the words on its own: not within an identifier, path, flag or code span."""
    return lazy_regex(rf"(?<![\w./`-])(?:{alternatives})(?![\w/`-]|\.\w)", re.IGNORECASE)


def _inflected(verbs: str) -> str:
    stems = (verb[:-1] if verb[-1] == "e" else f"{verb}{verb[-1]}?" for verb in verbs.split())
    return rf"(?:{'|'.join(stems)})(?:e|e?s|ed|ing)?"


_CHANGES = "|".join(
    [
        _inflected(
            "add anonymi[sz]e append attach become blank cap change clamp clean clear delete "
            "derive disable discard drop elide enable erase exclude filter force hash hide inject "
            "insert mask merge modify move nil normali[sz]e null obfuscate omit overlay override "
            "overwrite pin prepend prune purge redact regenerate remove rename replace reset "
            "rewrite scrub set stamp strip substitute swap touch trim truncate turn unset update "
            "wipe zero"
        ),
        r"(?:over|re)written|overridden|overlaid|hidden|modifie[sd]|emptie[sd]|left\s+out",
        r"off|gone|(?:goe?s?\s+)?back\s+to|(?:comes?|taken)\s+from",
    ]
)
_KEEPS = "|".join(
    [
        _inflected("keep preserve retain remain stay survive"),
        r"kept|verbatim|untouched|unchanged|unmodified|intact|as[\s-]is|alone|inherits",
        r"pass(?:e[sd])?\s+through|carrie[sd]\s+over|(?:is|are)\s+(?:copied|inherited)",
        r"(?:inherited|in\s+place)(?=\W*$)",
        # A change that is denied.
        r"(?:not|never|no\s+longer|cannot|\w+n't|nor|rather\s+than|instead\s+of|without(?=\s\w+ing))"
        rf"\s+(?:(?:be|been|get|ever|\w+ly)\s+){{0,2}}(?:{_CHANGES})",
    ]
)
_VERB = any_word(rf"(?P<kept>{_KEEPS})|{_CHANGES}")
_AFTER_ITS_SUBJECT = lazy_regex(r"(?:ed|en|off|gone|out|to|from|kept|go|goes)$", re.IGNORECASE)
_PASSIVE = lazy_regex(r"\b(?:is|are|be|gets?)\s+(?:\w+\s+)?$", re.IGNORECASE)
_ONLY = any_word("only")

SANITISES = lazy_regex(r"(?<![a-z])saniti[sz]|(?-i:Saniti[sz])", re.IGNORECASE)


class Verb(NamedTuple):
    stance: Stance
    start: int
    end: int
    follows_subject: bool  # "labels are dropped", as against "drops labels"


def main_verb(text: str) -> Verb | None:
    """Of several, the others are participles: "the labels added by X are kept"."""
    matches = list(_VERB.finditer(text))
    if not matches:
        return None
    passive = [match for match in matches if _PASSIVE.search(text[: match.start()][-30:])]
    match = (passive or matches)[0]
    # To keep only some things is to drop the rest.
    stance: Stance = "kept" if match["kept"] and not _ONLY.search(text) else "changed"
    has_subject, has_object = bool(text[: match.start()].strip()), bool(text[match.end() :].strip())
    is_participle = bool(_AFTER_ITS_SUBJECT.search(match[0]))
    follows_subject = has_subject and (bool(passive) or is_participle or not has_object)
    return Verb(stance, match.start(), match.end(), follows_subject)


def stance_of(text: str) -> Stance | None:
    verb = main_verb(text)
    return verb.stance if verb else None
