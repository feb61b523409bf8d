"""A default that a comment states, and that is not the one in its marker."""

import re
from collections.abc import Iterator
from math import isclose

from crddoc.controllergen.nodes import Origin
from crddoc.phrasing import quote
from crddoc.readers.go.declarations import Field
from crddoc.readers.prose import ProseComment, key_of, vocabulary_of
from crddoc.regexes import lazy_regex
from crddoc.rules.comments.shipping import Shipped
from crddoc.rules.comments.wrong.contradiction import Contradiction
from crddoc.rules.comments.wrong.values import enum_of

_QUOTED = r"""(?P<mark>["`']+)(?P<quoted>[^"`'\n]+)(?P=mark)"""
_AMOUNT = r"(?P<amount>-?[0-9][\w.,]*(?<![.,])(?:[ ]?(?:%|[a-z]+\b))?)"
_WORD = r"(?P<word>[\w/-]+(?:[.:][\w/-]+)*)"
# "Defaults to X". A bare word that ends the statement is taken for the value itself.
_VALUE_LAST = lazy_regex(
    rf"""(?ix)\b
    (?:default(?:s|ed)?\s+to | default(?:\s+value)?\s*[:=] | default(?=\s+[0-9"`])
        | default(?:\s+value|(?<=the\sdefault)(?:\s+\w+){{1,3}}?)?\s+is(?:\s+set\s+to)?\b
        | (?<=\()default\b | by\s+default,?\s+(?:it|this|the\s+value)\s+is(?:\s+set\s+to)?\b)
    \s*(?:{_QUOTED} | {_AMOUNT}(?![\w/:-])
        | {_WORD}(?P<ends>(?=\s*(?:[.,;)]|\Z|\n[A-Z\n]|\s(?:if|when)\s)))?)"""
)
# "X is the default".
_VALUE_FIRST = lazy_regex(
    rf"""(?ix)(?<![\w.-])(?:{_QUOTED} | {_AMOUNT} | {_WORD})
    \s+(?:by\s+default\b | is\s+the\s+default\b | \((?:the\s+)?default\))"""
)
_OTHER_TIME = lazy_regex(r"\b(?:todo|future|previously|formerly|used to|changed?)\b")
_PART = lazy_regex(r"(-?[0-9]+(?:\.[0-9]+)?)\s?([a-z%]*)")
_SECONDS = {
    "ms milli millis millisecond milliseconds": 0.001,
    "s sec secs second seconds": 1,
    "m min mins minute minutes": 60,
    "h hr hrs hour hours": 3600,
    "d day days": 86400,
    "w week weeks": 604800,
    "y year years": 31536000,
}
# What one of each unit may be worth. Comments are loose about KB and KiB.
_UNITS: dict[str, set[float]] = {
    **{name: {worth} for names, worth in _SECONDS.items() for name in names.split()},
    **{
        f"{prefix}{suffix}": {1000**power, 1024**power}
        for power, prefix in enumerate("kmgt", 1)
        for suffix in ("b", "i", "ib")
    },
    "%": {0.01},
    "percent": {0.01},
}
_ANY_UNIT = {1, *(worth for worths in _UNITS.values() for worth in worths)}
# They describe a default without spelling it.
_VAGUE = vocabulary_of("empty none nil null unset unlimited on off enabled disabled zero one all")


def wrong_defaults(shipped: Shipped, prose: ProseComment) -> Iterator[Contradiction]:
    node = shipped.nodes[0]
    default = node.get("default")
    if not isinstance(shipped.origin.decl, Field) or not isinstance(default, str | int | float):
        return
    statements = _statements_to_judge(shipped.origin, prose, default)
    wrong = [one for one in statements if _contradicts(one, default, enum_of(node))]
    if wrong and not any(_agrees(one, default) for one in statements):
        stated = _value_of(wrong[0])
        predicate = f"gives the default as {quote(stated)}, and its marker as {quote(default)}"
        advice = "The API server applies the marker's. Correct one of them."
        yield Contradiction(wrong[0].start(), predicate, advice)


def _statements_to_judge(
    origin: Origin, prose: ProseComment, default: str | float
) -> list[re.Match[str]]:
    """Where a comment states its field's default, and not a sibling's."""
    if "default" not in prose.text.lower():
        return []
    statements = [*_VALUE_LAST.finditer(prose.text), *_VALUE_FIRST.finditer(prose.text)]
    # Where the default depends on something, the comment states several.
    if any(_allows(prose.sentence_at(one.start()), default) for one in statements):
        return []
    siblings = {field.name for field in origin.owner.decl.type.fields} - {"", origin.decl.name}
    return [one for one in statements if _word_before(one) not in siblings]


def _word_before(statement: re.Match[str]) -> str:
    """In "see Mode (default fast)", the default is that field's."""
    before = statement.string[: statement.start()].rstrip("( \n")
    return before.rpartition(" ")[2]


def _value_of(statement: re.Match[str]) -> str:
    return statement["quoted"] or statement["amount"] or statement["word"]


def _allows(sentence: str, default: str | float) -> bool:
    """Whether a sentence names the real default too, or speaks of another release."""
    spelled = re.escape(str(default))
    names_it = re.search(rf"(?i)(?<![\w.]){spelled}(?!\.?\w)", sentence)
    return bool(_OTHER_TIME.search(sentence.lower()) or (names_it and "(default)" not in sentence))


def _agrees(statement: re.Match[str], default: str | float) -> bool:
    stated, spelled = _value_of(statement), str(default).lower()
    if _is_amount(stated) and _is_amount(spelled):
        return _may_be_equal(stated, spelled)
    return key_of(spelled) in key_of(stated)  # a constant's name, such as FuelGas, holds its value


def _contradicts(statement: re.Match[str], default: str | float, enum: list[str]) -> bool:
    """Whether it gives a value, and not a description of one, that is not the default."""
    stated = _value_of(statement)
    if isinstance(default, bool):
        is_value = stated.lower() in ("true", "false")
    elif _is_amount(stated) or not isinstance(default, str):
        is_value = _is_amount(stated) and _is_amount(str(default))
    else:
        is_last_word = statement.groupdict().get("ends") is not None
        is_literal = statement["quoted"] or stated in enum
        is_value = bool(is_literal) or (is_last_word and stated.lower() not in _VAGUE)
    return is_value and not _agrees(statement, default)


def _is_amount(text: str) -> bool:
    return not _PART.sub("", text.lower().replace(",", ""))


def _may_be_equal(stated: str, default: str) -> bool:
    """A bare number beside one with a unit may be in any unit: 600 is "10 minutes"."""
    if re.fullmatch(r"0[0-7]{1,5}", stated) and str(int(stated, 8)) == default:
        return True  # a file's mode
    (first, first_has_unit), (second, second_has_unit) = _readings(stated), _readings(default)
    factors = {1.0} if first_has_unit == second_has_unit else _ANY_UNIT
    if second_has_unit:
        first, second = second, first
    return any(isclose(a, b * factor) for a in first for b in second for factor in factors)


def _readings(amount: str) -> tuple[set[float], bool]:
    """What an amount such as `1h30m` may be worth, and whether it has a unit."""
    parts = _PART.findall(amount.lower().replace(",", ""))
    totals = {0.0}
    for number, unit in parts:
        worths = _UNITS.get(unit, {1})
        totals = {total + float(number) * worth for total in totals for worth in worths}
    return totals, any(unit in _UNITS for _, unit in parts)
