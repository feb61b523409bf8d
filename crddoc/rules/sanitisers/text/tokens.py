"""The identifiers and words in a text, in the forms in which two spellings compare equal."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, product
from typing import NamedTuple

from crddoc.regexes import lazy_regex
from crddoc.rules.sanitisers.globs import LONGEST_NAME, expanded

_CHOICE = r"\{[\w, |-]{1,200}\}|(?<=\w)\(\w{1,9}\)"
_LETTER = r"[^\s,;()\"'`\u2018-\u201d\u2014|=]"
_TOKEN = lazy_regex(rf"(`?)((?:{_CHOICE}|{_LETTER}){{1,{LONGEST_NAME}}})(?:=\S*|['\u2019]s\b)?")
# What is written around a name or in it, and what that comes to.
_REWRITES = (
    (r"\.\.\.$|\u2026$|<\w+>", "*"),
    (r"^(\[|\$\{(?!.*\}.)|\*\*)|:.*|(\*\*|[.!?[\]])+$|\[\*?\]", ""),
    (r"^\.?(\w+\.){0,6}([aA]nnotations|[lL]abels)\.(?=\w)", ""),
    (r"\((\w+)\)|\[(\w)\](?=_)", r"{\1\2,}"),
)
_PLAIN_WORD = r"(?:[A-Z]?[^\WA-Z_]+|[A-Z\d]+s?)"
_PLAIN = lazy_regex(rf"{_PLAIN_WORD}(?:[/-]{_PLAIN_WORD})*-?|e\.g|i\.e")
_DOMAIN = lazy_regex(r"(?!(?:spec|status|metadata)\.)[a-z0-9*-]+(?:\.[a-z0-9*-]+)+")
_WORD = lazy_regex(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[^\W\dA-Z_]+\d*|\d+")
# Endings, and what a word has beyond its usual short form.
_ENDING = lazy_regex(
    r"(?<=[A-Z]{2})s$|(?i:(?<=\w{3})(?:(?<=[sx])es|(?<![su])s|\Bing|"
    r"(?:(?<=addr)ess|(?<=arg)ument|(?<=config)uration|(?<=env)ironment|(?<=ref)erence)e?s?|"
    r"(?<=meta)data)$)"
)


class Token(NamedTuple):
    text: str
    spellings: frozenset[str]  # each name that it may stand for
    is_identifier: bool  # a name from the code, as against an ordinary word


def tokens_in(text: str) -> Iterator[Token]:
    for backtick, word in _TOKEN.findall(text):
        for piece, replacement in _REWRITES:
            word = re.sub(piece, replacement, word)
        if _PLAIN.fullmatch(word) and not backtick:
            yield Token(word, frozenset([word, *word.split("/")]), False)
        elif _WORD.search(word):
            for name, *others in chain(*map(_run, expanded(word))):
                yield Token(name, frozenset([name, *others]), True)


def _run(text: str) -> list[list[str]]:
    """The spellings of each name in `A_URL/B_URL`, `DB_HOST/PORT` or `HTTP/HTTPS_PROXY`."""
    first, *others = members = text.split("/") if all(text.split("/")) else [text]
    if not others:
        return [[text, text.rpartition(".")[2].strip("*") or text]]
    if _DOMAIN.fullmatch(first):
        return [[f"{first}/{other}", text] for other in others]
    starts = [first[: word.start()] for word in _WORD.finditer(first)]
    ends = [others[-1][word.end() :] for word in _WORD.finditer(others[-1])]
    shared = [*product(starts, [""]), *product([""], ends)]
    return [[one, text, *map(one.join, shared)] for one in members]


@cache
def stems_in(text: str) -> tuple[str, ...]:
    """The same for `DNSPolicy`, `dns_policy` and "DNS policies"."""
    words = _WORD.findall(re.sub(r"ies(?![a-z])", "y", text).replace("inaliser", "inalizer"))
    return tuple(_ENDING.sub("", word).lower() for word in words)


@cache
def folded(names: frozenset[str]) -> frozenset[str]:
    """The same for `nodeName`, `.NodeName` and `node_name`."""
    return frozenset(name.replace("_", "").lstrip(".").lower() for name in names)
