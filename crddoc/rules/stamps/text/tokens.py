"""The words of a sentence, as the grammar of claims reads them."""

import re
from functools import cached_property, lru_cache
from itertools import compress, count

_TOKEN = re.compile(r"https?://[^\s)>]++|\w++(?:[-./]\w++|'t\b)*+|'s\b|[<>=]=|\S")
_MARKUP = r"\*\*|\[|\](?:\([^\s()]*+\))?"  # Markdown's bold and links
_CONDITIONS = frozenset(("if", "when", "whenever", "whether", "until", "once", "e.g"))
_QUOTES = frozenset('`"')
_PLAIN_MARKS = str.maketrans("\u2019\u201c\u201d\u2013", '\'""-')


class Tokens:
    """The words and punctuation of a sentence. Indexing gives lower case, or "" past either end."""

    def __init__(self, text: str) -> None:
        text = text if text.isascii() else text.translate(_PLAIN_MARKS)
        if "**" in text or "](" in text:
            text = re.sub(_MARKUP, " ", text)
        self.written: list[str] = _TOKEN.findall(text)
        self.quoted: set[int] = set()
        if "`" in text or '"' in text:
            self._drop_quotes()
        self.lower = list(map(str.lower, self.written))

    def _drop_quotes(self) -> None:
        tokens, self.written, open_quote, start = self.written, [], "", 0
        marks = compress(count(), map(_QUOTES.__contains__, tokens))
        for at in (*marks, len(tokens)):
            mark = tokens[at] if at < len(tokens) else open_quote
            if open_quote in ("", mark):
                if open_quote:
                    self.quoted.update(range(len(self.written), len(self.written) + at - start))
                self.written += tokens[start:at]
                open_quote, start = "" if open_quote else mark, at + 1

    def __getitem__(self, index: int) -> str:
        return self.lower[index] if 0 <= index < len(self.lower) else ""

    def between(self, start: int, end: int) -> list[str]:
        return self.lower[max(start, 0) : max(end, 0)]

    @cached_property
    def _distinct(self) -> frozenset[str]:
        return frozenset(self.lower)

    @cached_property
    def asserted(self) -> frozenset[str]:
        """The words outside quotes, conditions and examples, which run to the next punctuation."""
        words, is_condition = set(), False
        for at, word in enumerate(self.lower):
            if word in _CONDITIONS or (
                word == "not" and self[at - 1] in ("to", "or", "should", "must")
            ):
                is_condition = True
            elif word in ",;:)":
                is_condition = False
            elif not is_condition and at not in self.quoted:
                words.add(word)
        return frozenset(words)

    def has(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self._distinct)


tokens_of = lru_cache(maxsize=1024)(Tokens)
