"""The words and identifiers in a phrase, with every name that each may stand for."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from crddoc.regexes import lazy_regex
from crddoc.rules.sanitisers.text.words import boundaries

CHOICE = r"\{[\w, |-]{1,200}\}|(?<=\w)\(\w{1,9}\)|(?<=\w)\[\w\](?=_)"

_TOKEN = lazy_regex(rf"(?:{CHOICE}|[^\s,;()\"'`\u2018\u2019\u201c\u201d\u2014|=])+(=\S*)?")
_POSSESSIVE = lazy_regex(r"['\u2019]s\b")
_PLAIN_WORD = r"(?:[A-Z]?[^\WA-Z_]+|[A-Z\d]+s?)"
_PLAIN = lazy_regex(rf"{_PLAIN_WORD}(?:[/-]{_PLAIN_WORD})*-?|e\.g|i\.e|\W{{1,2}}")
_DOMAIN = lazy_regex(r"(?!(?:spec|status|metadata)\.)[a-z0-9*-]+(?:\.[a-z0-9*-]+)+")
_MAP_PATH = lazy_regex(r"^\.?(?:\w+\.){0,6}(?:[aA]nnotations|[lL]abels)\.(?=\w)")
_WILDCARD = lazy_regex(r"\.\.\.$|\u2026$|<\w+>")
_LONGEST_NAME = 320


class Token(NamedTuple):
    text: str
    start: int
    spellings: frozenset[str]
    is_identifier: bool  # a name from the code, as against ordinary words
    parents: tuple[str, ...] = ()  # what stands before it in a dotted path, in lower case


def tokens_in(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(_POSSESSIVE.sub("  ", text)):
        word = match[0].removesuffix(match[1] or "")[:_LONGEST_NAME]
        word = word.lstrip("[$" if "}" in word else "[${").removeprefix("**").removesuffix("**")
        word = _WILDCARD.sub("*", word).rstrip(".:!?[]").partition(":")[0]
        is_code = text[match.start() - 1 : match.start()] == "`"
        if not any(map(str.isalnum, word)):
            continue
        if _PLAIN.fullmatch(word) and not is_code:
            yield Token(word, match.start(), frozenset([word, *word.split("/")]), False)
            continue
        for choice in _choices(_MAP_PATH.sub("", word)):
            yield from (_token(spellings, match.start()) for spellings in _run(choice))


def _choices(text: str) -> list[str]:
    """The names in `HTTP(S)_PROXY` or `{HTTP,NO}_PROXY`."""
    pieces = []
    for index, part in enumerate(re.split(f"({CHOICE})", text, maxsplit=2)):
        if index % 2 == 0:
            pieces.append([part])
        elif part[0] == "{":
            pieces.append(re.split(r"[,|] ?", part[1:-1]))
        else:
            pieces.append([part[1:-1], ""])
    names = ("".join(choice) for choice in product(*pieces))
    return list(filter(None, names))  # `{A,}` has an empty choice


def _run(text: str) -> list[list[str]]:
    """The spellings of each name in `A_URL/B_URL`, `DB_HOST/PORT` or `HTTP/HTTPS_PROXY`."""
    first, *others = members = text.split("/")
    if not others or not all(members):
        return [[text]]
    if _DOMAIN.fullmatch(first):
        return [[f"{first}/{other}", text] for other in others]
    last = others[-1]
    heads = [first[:end] for end in boundaries(first)]
    tails = [last[start:] for start in boundaries(last)]
    tails += [mark + tail for tail in tails for mark in "_-" if mark + tail in last]
    return [
        [member, text, *(head + member for head in heads), *(member + tail for tail in tails)]
        for member in members
    ]


def _token(spellings: list[str], start: int) -> Token:
    text = spellings[0]
    if "/" in text:
        return Token(text, start, frozenset(spellings), True)
    *parents, last = re.sub(r"\[\*?\]", "", text).strip(".").split(".")
    names = {*spellings, last} - {"*"}
    return Token(text, start, frozenset(names), True, tuple(map(str.lower, parents)))
