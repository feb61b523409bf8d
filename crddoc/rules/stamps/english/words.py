"""Splits a sentence into words and punctuation."""

import re
from functools import cache
from typing import NamedTuple

from crddoc.readers.prose import key_of
from crddoc.regexes import lazy_regex

_TOKEN = lazy_regex(
    r"""
    [ ]*+(
    [A-Za-z]++(?=[ ])                               # nearly every word
    | https?://[^\s)>]++
    | v?[0-9]++\.[0-9x.]*[0-9x](?=-v?[0-9]++\.)     # the first half of 1.2-1.4
    | [A-Za-z]++(?=[-/]v?[0-9]++\.[0-9])            # the name in envoy-1.30
    | PG(?=[0-9]{2}\b)
    | \w++(?:[-./]\w++)*+ | 's\b | [<>=]= | \S
    )
    """,
    re.VERBOSE,
)
# The start of a word that may be a version or a date, unlike the digits in "S3" and "v1beta1".
NUMBER = lazy_regex(r"[0-9](?:(?<![\w.][0-9])|(?<=[vG][0-9]))[0-9]*+(?![a-z])")
_LINK = lazy_regex(r"\[([^\[\]]*+)\]\([^\s()]*+\)")
_WRAPPED_NAME = lazy_regex(r"-(?<=[a-z]-) (?=[a-z])")
_SINGLE_QUOTED = lazy_regex(r"'(?<!\w')([\w./-]++)'")
_SPELLED_OUT = {
    "**": " ",
    "[": "(",
    "]": ")",
    "\u201c": '"',
    "\u201d": '"',
    "\u2013": "-",
    "cannot": "can not",
    "can't": "can not",
    "won't": "will not",
    "n't": " not",
}
_QUOTED = lazy_regex(r'(`[^`]*+`?|"[^"]*+"?)')
_TO_PLAIN = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()


def plain_words(text: bytes) -> list[str]:
    """Its runs of letters and digits, in lower case. They are enough for a quick test."""
    return text.translate(_TO_PLAIN).decode().split()


class Word(NamedTuple):
    written: str
    lower: str
    key: str  # its share of a name's key
    is_quoted: bool


def words_of(sentence: str) -> list[Word]:
    """Without markup and quotation marks, and with contractions spelled out."""
    sentence = sentence.replace("\u2019", "'")
    sentence = _LINK.sub(r"\1", sentence) if "](" in sentence else sentence
    for short in filter(sentence.__contains__, _SPELLED_OUT):
        sentence = sentence.replace(short, _SPELLED_OUT[short])
    sentence = _WRAPPED_NAME.sub("-", sentence) if "- " in sentence else sentence
    sentence = _SINGLE_QUOTED.sub(r"`\1`", sentence) if " '" in sentence else sentence
    words: list[Word] = []
    # Splitting leaves the quotations at the odd places.
    for index, part in enumerate(_QUOTED.split(sentence)):
        words += map(_quoted_word if index % 2 else _word, _TOKEN.findall(part.strip('`"')))
    return words


@cache
def _word(token: str) -> Word:
    """An image's name has a key, without its registry. A path has none."""
    lower = token.lower()
    if token.isalnum():
        return Word(token, lower, lower, False)
    host, *directories, name = token.split("/") if "/" in token else ("", token)
    is_image = "." in host and bool(directories)
    return Word(token, lower, key_of(name) if is_image or not host else "", False)


@cache
def _quoted_word(token: str) -> Word:
    written, lower, key, _ = _word(token)
    is_file_or_field = "." in token.rpartition("/")[2]
    return Word(written, lower, "" if is_file_or_field else key, True)
