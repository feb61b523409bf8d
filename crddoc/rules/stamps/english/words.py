"""Splits a sentence into words and punctuation."""

import re
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
    https?://[^\s)>]++
    | v?[0-9]++\.[0-9x.]*[0-9x](?=-v?[0-9]++\.)     # the first half of 1.2-1.4
    | [A-Za-z]++(?=[-/]v?[0-9]++\.[0-9])            # the name in envoy-1.30
    | \w++(?:[-./]\w++)*+ | 's\b | [<>=]= | \S
    """,
    re.VERBOSE,
)
_MARKUP = re.compile(r"\*\*|\[|\](?:\([^\s()]*+\))?")  # Markdown's bold and links
_WRAPPED_NAME = re.compile(r"(?<=[a-z]-) (?=[a-z])")
_SPELLED_OUT = {
    "\u2019": "'",
    "\u201c": '"',
    "\u201d": '"',
    "\u2013": "-",
    "cannot": "can not",
    "can't": "can not",
    "won't": "will not",
    "n't": " not",
}
_QUOTES = ("`", '"')


class Word(NamedTuple):
    written: str
    lower: str
    is_quoted: bool


def words_of(sentence: str) -> list[Word]:
    """Without markup and quotation marks, and with contractions spelled out."""
    for short, spelled_out in _SPELLED_OUT.items():
        sentence = sentence.replace(short, spelled_out)
    sentence = _WRAPPED_NAME.sub("", _MARKUP.sub(" ", sentence))
    words = []
    open_quote = ""
    for token in _TOKEN.findall(sentence):
        if token == open_quote:
            open_quote = ""
        elif token in _QUOTES and not open_quote:
            open_quote = token
        else:
            words.append(Word(token, token.lower(), bool(open_quote)))
    return words
