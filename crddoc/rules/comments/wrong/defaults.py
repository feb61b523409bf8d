"""A default that a comment states, and that is not the one in its marker."""

import re
from collections.abc import Iterator
from math import isclose

from crddoc.phrasing import quote
from crddoc.readers.go.declarations import Field
from crddoc.readers.prose import key_of, vocabulary_of
from crddoc.regexes import lazy_regex
from crddoc.rules.comments.shipping import Shipped
from crddoc.rules.comments.wrong.prose import Contradiction, Prose
from crddoc.rules.comments.wrong.values import enum_of

_STATEMENT = lazy_regex(
    r"""(?ix)\b
    (?:default(?:s|ed)?\s+to | default(?:\s+value)?(?:\s+is(?:\s+set\s+to)?\b|\s*[:=])
        | (?<=\()default\b | by\s+default,?\s+(?:it|this|the\s+value)\s+is(?:\s+set\s+to)?\b)
    \s*(?:
        (?P<mark>["`']+)(?P<quoted>[^"`'\n]+)(?P=mark)
        | (?P<amount>-?[0-9][\w.,]*(?<![.,])(?:[ ]?(?:%|[a-z]+\b))?)(?![\w/:-])
        | (?P<word>[\w/-]+(?:[.:][\w/-]+)*)(?P<ends>(?=\s*(?:[.,;)]|\Z|\n[A-Z\n])))?
    )"""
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


def wrong_defaults(shipped: Shipped, prose: Prose) -> Iterator[Contradiction]:
    node = shipped.nodes[0]
    default = node.get("default")
    if not isinstance(shipped.origin.decl, Field) or not isinstance(default, str | int | float):
        return
    statements = list(_STATEMENT.finditer(prose.text))
    # Where the default depends on something, the comment states several.
    if statements and all(_contradicts(one, default, enum_of(node), prose) for one in statements):
        stated = _value_of(statements[0])
        predicate = f"gives the default as {quote(stated)}, and its marker as {quote(default)}"
        advice = "The API server applies the marker's. Correct one of them."
        yield Contradiction(statements[0].start(), predicate, advice)


def _value_of(statement: re.Match[str]) -> str:
    return statement["quoted"] or statement["amount"] or statement["word"]


def _contradicts(
    statement: re.Match[str], default: str | float, enum: list[str], prose: Prose
) -> bool:
    stated = _value_of(statement)
    spelled = str(default).lower()
    sentence = prose.sentence_at(statement.start()).lower()
    if _OTHER_TIME.search(sentence) or re.search(
        rf"(?<![\w.]){re.escape(spelled)}(?!\.?\w)", sentence
    ):
        return False
    if isinstance(default, bool):
        return stated.lower() in ("true", "false")
    if _is_amount(stated) and _is_amount(spelled):
        return not _may_be_equal(stated, spelled)
    if not isinstance(default, str):
        return False
    is_whole_word = statement["ends"] is not None and stated.lower() not in _VAGUE
    is_literal = statement["quoted"] or is_whole_word or stated in enum
    # A constant's name, such as FuelGas, holds its value.
    return bool(is_literal) and key_of(spelled) not in key_of(stated)


def _is_amount(text: str) -> bool:
    return not _PART.sub("", text.lower().replace(",", ""))


def _may_be_equal(stated: str, default: str) -> bool:
    """A bare number beside one with a unit may be in any unit: 600 is "10 minutes"."""
    if re.fullmatch(r"0[0-7]+", stated) and str(int(stated, 8)) == default:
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
