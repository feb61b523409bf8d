"""Splits a sentence into words and punctuation."""

import re
from functools import cache
from typing import NamedTuple

from crddoc.readers.prose import key_of
from crddoc.regexes import lazy_regex

_TOKEN = lazy_regex(
    r"""
    https?://[^\s)>]++
    | v?[0-9]++\.[0-9x.]*[0-9x](?=-v?[0-9]++\.)     # the first half of 1.2-1.4
    | [A-Za-z]++(?=[-/]v?[0-9]++\.[0-9])            # the name in envoy-1.30
    | PG(?=[0-9]{2}\b)
    | \w++(?:[-./]\w++)*+ | 's\b | [<>=]= | \S
    """,
    re.VERBOSE,
)
_LINK = lazy_regex(r"\[([^\[\]]*+)\]\([^\s()]*+\)")
_WRAPPED_NAME = lazy_regex(r"-(?<=[a-z]-) (?=[a-z])")
_SINGLE_QUOTED = lazy_regex(r"'(?<!\w')([\w./-]++)'")
_SPELLED_OUT = {
    "**": " ",
    "[": "(",
    "]": ")",
    "\u2019": "'",
    "\u201c": '"',
    "\u201d": '"',
    "\u2013": "-",
    "cannot": "can not",
    "can't": "can not",
    "won't": "will not",
    "n't": " not",
}
_QUOTED = lazy_regex(r'(`[^`]*+`?|"[^"]*+"?)')


class Word(NamedTuple):
    written: str
    lower: str
    key: str  # its share of a name's key
    is_quoted: bool


def words_of(sentence: str) -> list[Word]:
    """Without markup and quotation marks, and with contractions spelled out."""
    sentence = _LINK.sub(r"\1", sentence) if "](" in sentence else sentence
    for short, spelled_out in _SPELLED_OUT.items():
        sentence = sentence.replace(short, spelled_out)
    sentence = _WRAPPED_NAME.sub("-", sentence)
    sentence = _SINGLE_QUOTED.sub(r"`\1`", sentence) if " '" in sentence else sentence
    words = []
    # Splitting leaves the quotations at the odd places.
    for index, part in enumerate(_QUOTED.split(sentence)):
        is_quoted = index % 2 == 1
        tokens = _TOKEN.findall(part.strip('`"'))
        words += [_word(token, is_quoted) for token in tokens]
    return words


@cache
def _word(token: str, is_quoted: bool) -> Word:
    """An image's name has a key, without its registry. A path has none."""
    host, *directories, name = token.split("/") if "/" in token else ("", token)
    is_image = "." in host and bool(directories)
    is_plain = (is_image or not host) and not (is_quoted and "." in name)
    return Word(token, token.lower(), key_of(name) if is_plain else "", is_quoted)
