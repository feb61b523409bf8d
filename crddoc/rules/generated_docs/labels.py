"""Tells the labels that a template adds, such as **Required** or _Default_, from the comment."""

import re
from collections import defaultdict

from crddoc.regexes import lazy_regex
from crddoc.rules.generated_docs.binding import Tie
from crddoc.rules.generated_docs.shapes.shape import Entry

_BREAKS = r"(?:<br ?/?>|\s)"
_EMPHASIS_TAG = r"(?:b|i|em|strong|span|sup)\b[^<>]*+>"
_EMPHASIS = rf"(?:[*_]++|<{_EMPHASIS_TAG})"
_LEADING = lazy_regex(rf"{_EMPHASIS}\(?([A-Z][a-z]++)[\w :)]{{0,30}}?(?:[*_]++|</\w++>){_BREAKS}*+")
_TRAILING = lazy_regex(rf"(?<!\s){_BREAKS}++{_EMPHASIS}\(?([A-Z][a-z]++)")
_ANY_LABEL = lazy_regex(rf"(?:\*|_|<{_EMPHASIS_TAG})\(?[A-Z][a-z]")
_USUAL = ("Optional", "Required")
_RECURRING = 3  # a label on fewer comments may have been deleted from them


def without_labels(ties: list[Tie]) -> list[Tie]:
    """A label is the template's if it recurs on entries whose comments lack it."""
    foreign = {index: _foreign_words(tie) for index, tie in enumerate(ties) if may_have_label(tie)}
    bearers = defaultdict(set)
    for index, words in foreign.items():
        for word in words:
            bearers[word].add(ties[index].documented.label)
    labels = {word for word in bearers if word in _USUAL or len(bearers[word]) >= _RECURRING}
    narrowed = list(ties)
    for index, words in foreign.items():
        if words & labels:
            entry = _narrowed(ties[index].entry, words & labels)
            narrowed[index] = ties[index]._replace(entry=entry)
    return narrowed


def may_have_label(tie: Tie) -> bool:
    _, text, start, end = tie.entry
    return bool(text and _ANY_LABEL.search(text) and len(text) == end - start)


def _foreign_words(tie: Tie) -> set[str]:
    """The emphasised words of an entry that its comment does not have so."""
    text, comment = tie.entry.text or "", tie.documented.comment.text
    words = set(_TRAILING.findall(text))
    words = {word for word in words if not re.search(rf"[*_>]\(?{word}|{word}:", comment)}
    if (leading := _LEADING.match(text)) and not comment.startswith(("*", "_")):
        words.add(leading[1])
    return words


def _narrowed(entry: Entry, labels: set[str]) -> Entry:
    text, start = entry.text or "", 0
    if (leading := _LEADING.match(text)) and leading[1] in labels:
        start = leading.end()
    trailing = (found for found in _TRAILING.finditer(text) if found[1] in labels)
    end = max(start, next((found.start() for found in trailing), len(text)))
    return Entry(entry.name, text[start:end], entry.start + start, entry.start + end)
