"""The verbs that say something is changed, and those that say it is kept."""

import re
from typing import Literal

from crddoc.regexes import lazy_regex

# What a text says of the things it names. A remark gives a reason or a condition.
Stance = Literal["changed", "kept", "remark"]


def any_word(alternatives: str) -> re.Pattern[str]:
    """Finds one of the words on its own: not within an identifier, path, flag or code span."""
    alternatives = alternatives.replace(" ", r"\s+")
    return lazy_regex(rf"(?<![\w./`{{,-])(?:{alternatives})(?![\w/`}}-]|\.\w)", re.IGNORECASE)


def _inflected(verbs: str) -> str:
    stems = (verb[:-1] if verb[-1] == "e" else f"{verb}{verb[-1]}?" for verb in verbs.split())
    return rf"(?:{'|'.join(stems)})(?:e|e?s|ed|ing)?"


_CHANGES = _inflected(
    "add anonymi[sz]e append attach become blank cap change clamp clean clear delete derive "
    "disable discard drop elide enable erase exclude filter force hash hide inject insert mask "
    "merge modify move nil normali[sz]e null obfuscate omit overlay override overwrite pin prepend "
    "prune purge redact regenerate remove rename replace reset rewrite scrub set stamp strip "
    "substitute swap touch trim truncate turn unset update wipe zero"
) + (
    "|(?:over|re)written|overridden|overlaid|hidden|modifie[sd]|emptie[sd]|left out|off|gone"
    "|(?:goe?s? )?back to|(?:comes?|taken) from"
)
_KEEPS = _inflected("keep preserve retain remain stay survive") + (
    r"|kept|verbatim|untouched|unchanged|unmodified|intact|as[\s-]is|alone|inherits"
    r"|pass(?:e[sd])? through|carrie[sd] over|(?:is|are) (?:copied|inherited)"
    r"|(?:inherited|in place)(?=\W*$)"
)
_DENIAL = r"not|never|no longer|cannot|\w+n't|nor|rather than|instead of|without(?= \w+ing)"
_VERB = any_word(
    r"(?P<passive>(?:is|are|be|gets?) (?:\w+ )??)?"
    rf"(?:(?P<keeps>{_KEEPS})|(?P<denied>(?:{_DENIAL}) (?:(?:be|been|get|ever|\w+ly) ){{0,2}})?"
    rf"(?:{_CHANGES}))"
)
_PARTICIPLE = lazy_regex(r"(?:ed|en|off|gone|out|to|from|kept|comes?)$")
_ONLY = any_word("only")

SANITISES = lazy_regex(r"(?<![a-z])saniti[sz]|(?-i:Saniti[sz])", re.IGNORECASE)


def _main_verb(text: str) -> re.Match[str] | None:
    """Of several, the others are participles: "the labels added by X are kept"."""
    return max(_VERB.finditer(text), key=lambda verb: bool(verb["passive"]), default=None)


def stance_of(text: str) -> Stance | None:
    if not (verb := _main_verb(text)):
        return None
    # To keep only some things is to drop the rest.
    return "kept" if (verb["keeps"] or verb["denied"]) and not _ONLY.search(text) else "changed"


def around_verb(text: str) -> tuple[str, str]:
    """What a verb is said of: before it in "labels are dropped", and after it in "drops labels"."""
    if not (verb := _main_verb(text)):
        return text, ""
    before, after = text[: verb.start()].strip(), text[verb.end() :].strip()
    comes_last = verb["passive"] or _PARTICIPLE.search(verb[0]) or not after
    return (before, "") if comes_last and (before or verb["passive"]) else ("", after)
