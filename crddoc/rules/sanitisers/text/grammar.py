"""Splits English into clauses, and tells a change from a thing kept and from a reason."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Mood = Literal["edit", "keep", "reason"]


def any_word(alternatives: str) -> re.Pattern[str]:
    """Finds one of the words on its own: not within an identifier, path, flag or code span."""
    return re.compile(rf"(?<![\w./`-])(?:{alternatives})(?![\w/`-]|\.\w)", re.IGNORECASE)


def _inflected(verbs: str) -> str:
    stems = (verb[:-1] if verb[-1] == "e" else f"{verb}{verb[-1]}?" for verb in verbs.split())
    return rf"(?:{'|'.join(stems)})(?:e|e?s|ed|ing)?"


_REMOVE = _inflected(
    "blank clean clear delete discard drop elide erase exclude filter nil null omit prune purge "
    "remove reset scrub strip trim unset wipe zero"
)
_ADD = _inflected("add append attach derive inject insert prepend stamp")
_CHANGE = _inflected(
    "anonymi[sz]e become cap change clamp disable enable force hash hide mask merge modify "
    "normali[sz]e obfuscate overlay override overwrite pin redact regenerate rename replace "
    "rewrite set substitute swap touch truncate turn update"
)
_IRREGULAR = r"(?:over|re)written|overridden|overlaid|hidden|modifie[sd]|emptie[sd]|left\s+out"
_EDIT = rf"{_REMOVE}|{_ADD}|{_CHANGE}|{_IRREGULAR}"

REMOVES = any_word(_REMOVE)
ADDS = any_word(rf"{_ADD}|gains?|gets?|mounted")
EDITS = any_word(rf"{_EDIT}|off|gone|back\s+to|(?:comes?|taken)\s+from")
SANITISES = re.compile(r"(?<![a-z])saniti[sz]|(?-i:Saniti[sz])", re.IGNORECASE)
OPEN_ENDED = any_word(r"such\s+as|e\.g|etc|for\s+example|others?|similar|like|any")
_KEEPS = any_word(
    _inflected("keep preserve retain remain stay survive")
    + r"|kept|verbatim|(?<=is\s)copied|(?<=are\s)copied"
    + r"|untouched|unchanged|unmodified|intact|as[\s-]is|alone|in\s+place(?=\W*$)"
    + r"|pass(?:e[sd])?\s+through|carrie[sd]\s+over|inherits|(?<=is\s)inherited|(?<=are\s)inherited"
    + r"|inherited(?=\W*$)"
)
_NEGATED = any_word(
    rf"(?:not|never|no\s+longer|cannot|\w+n't|nor|rather\s+than|instead\s+of|without(?=\s\w+ing))"
    rf"\s+(?:(?:be|been|get|ever|\w+ly)\s+){{0,2}}(?:{_EDIT})"
)
_PASSIVE = re.compile(r"\b(?:is|are|be|gets?)\s+(?:\w+\s+)?$", re.IGNORECASE)
_AUXILIARY = any_word(
    r"is|are|was|were|has|have|had|do(?:es)?(?:n't)?|can(?:not)?|could|will|would|may|might|must|"
    r"should|needs?|it|they|we|uses|reads|holds|points|requires"
)
_HYPOTHETICAL = any_word("would|could|might")
_CONSEQUENCE = r"so|hence|thus|therefore"
_CAUSE = (
    r"because|since|as(?!\s+well|[\s-]is)|which|that|whose|where|when(?:ever)?|if|unless|until|"
    r"otherwise|to\s+(?:avoid|prevent|keep|let|allow|ensure|make|stop|save|reduce)"
)
_EXCEPTION = r"except|other\s+than|apart\s+from|but\s+not|(?<=all\s)but"
_JOINT = re.compile(
    rf"(?<![\w./`-])(?:(?P<example>such\s+as|as\s+(?:well\s+as|are|is(?=\s\w)))|"
    rf"(?P<exception>{_EXCEPTION})|(?P<consequence>{_CONSEQUENCE})|(?P<cause>{_CAUSE})|"
    rf"and|but|while|whereas|then)(?![\w/`-])|,(?=\s)",
    re.IGNORECASE,
)
_STOP = r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)(?<!\.)[.!?](?=\s|$)"
_BREAK = re.compile(rf"{_STOP}|[;:](?=\s|$)|(?<=\s)(?:--?|\u2013)(?=\s)|\u2014|(?<!\w)\(|\)(?!\w)")
_SENTENCE_END = re.compile(_STOP)


class Clause(NamedTuple):
    start: int
    end: int
    mood: Mood


def sentences(text: str) -> Iterator[tuple[int, str]]:
    """Each sentence, after its offset."""
    start = 0
    for end in [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]:
        if sentence := text[start:end].lstrip():
            yield end - len(sentence), sentence
        start = end


def verb_mood(text: str) -> Mood | None:
    """What the main verb of a clause says, if it is a verb of changing or of keeping."""
    if _NEGATED.search(text):
        return "keep"
    edit, keep = EDITS.search(text), _KEEPS.search(text)
    if edit and keep:
        # One is a participle: "keeps the labels added by ...", "the labels added by ... are kept".
        if _is_passive(text, edit) != _is_passive(text, keep):
            return "edit" if _is_passive(text, edit) else "keep"
        return "edit" if edit.start() < keep.start() else "keep"
    return "edit" if edit else "keep" if keep else None


def _is_passive(text: str, verb: re.Match[str]) -> bool:
    return bool(_PASSIVE.search(text, max(0, verb.start() - 30), verb.start()))


def is_sentence(text: str) -> bool:
    """Whether a text seems to have a verb, and so is more than a run of names."""
    return bool(_AUXILIARY.search(text))


def clauses(text: str, default: Mood) -> list[Clause]:
    """The clauses of a bullet or sentence. Names with no verb take the default mood."""
    found: list[Clause] = []
    start, moods = 0, [default]  # the last mood at each level of parentheses
    for match in [*_BREAK.finditer(text), None]:
        end = match.start() if match else len(text)
        if text[start:end].strip():
            is_remark = bool(found) and is_sentence(text[start:end])
            if len(found) == 1 and _says_kept(text[: found[0].end], text[start:end]):
                found, moods[-1] = [found[0]._replace(mood="keep")], "keep"
            found += _coordinated(text, start, end, "reason" if is_remark else moods[-1])
            moods[-1] = default if found[-1].mood == "reason" else found[-1].mood
        if match:
            start = match.end()
            if match[0] == "(":
                moods.append(moods[-1])
            elif match[0] == ")":
                moods = moods[:-1] or moods
            elif match[0] in ";.!?":
                moods[-1] = default
    return found


def _says_kept(name: str, remark: str) -> bool:
    """Whether the two are such as "labels" and "preserved"."""
    is_whole = not any_word("only|if|unless|when|except").search(remark)
    starts_so = _KEEPS.match(remark.strip().removeprefix("left ")) or _NEGATED.match(remark.strip())
    return bool(starts_so) and is_whole and not verb_mood(name)


def _coordinated(text: str, start: int, end: int, default: Mood) -> list[Clause]:
    """Splits at commas and conjunctions. A part with no verb shares that of its neighbour."""
    found: list[Clause] = []
    waiting: list[Clause] = []  # perhaps the subjects of a verb yet to come
    current, is_settled, joint, word = default, False, None, ""
    for match in [*_JOINT.finditer(text, start, end), None]:
        stop = match.start() if match else end
        part = text[start:stop]
        mood = verb_mood(part)
        if joint in ("cause", "consequence", "exception"):
            found, waiting, is_settled = found + waiting, [], True
            current = "reason" if joint != "exception" else "edit" if current == "keep" else "keep"
        is_deed = word in ("that", "which") and EDITS.match(part.lstrip())  # "a hook that strips"
        if current == "reason" and (
            (joint == "cause" and not is_deed) or _HYPOTHETICAL.search(part)
        ):
            mood = None
        if mood:
            found += [clause._replace(mood=mood) for clause in waiting]
            found.append(Clause(start, stop, mood))
            # An active verb governs the names after it; a passive one, those before.
            waiting, current, is_settled = [], mood, not is_sentence(part)
        elif part.strip():
            (found if is_settled else waiting).append(Clause(start, stop, current))
        if match:
            start, joint, word = match.end(), match.lastgroup, match[0]
    return found + waiting
