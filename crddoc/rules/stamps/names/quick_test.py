"""A quick and generous test for names, which spares most sentences the grammar."""

import re
from functools import cache
from operator import add

from crddoc.rules.stamps.text.lexicon import DETERMINERS, MODIFIERS, ROLES

_WORD_CHARACTERS = bytes(b if bytes([b]).isalnum() else ord(" ") for b in range(256)).lower()
_ARTICLES = DETERMINERS | MODIFIERS
# `HelmRelease` or `the HR webhook`.
_KIND = re.compile(r"""[A-Z](?:[a-z0-9]++[A-Z]|[A-Z]++\W++(?:admission|webhook|controller))""")
_ROLE_ENDINGS = ("er", "or", "account")
_KIND_REACH = 60


class QuickNameTest:
    def __init__(self, keys: set[str]) -> None:
        self._keys = keys
        self._openings = {key[:end] for key in keys for end in range(2, len(key) + 1)}
        self._endings = {key[start:] for key in keys for start in range(len(key) - 1)}
        self.may_bound_name = cache(self._may_bound_name)

    def _may_bound_name(self, written: str) -> bool:
        """Whether a token may be the first or last of a name, a kind or a role."""
        word = written.lower()
        if not word.isalpha() or not written[1:].islower() or word in ROLES:
            return True
        return word in self._openings or word in self._endings or word.endswith(_ROLE_ENDINGS)

    def passes(self, text: str) -> bool:
        """Whether a word is a name, two words start one, or a kind follows an article."""
        words = _words(text)
        if not self._keys.isdisjoint(words) or not text.isascii():
            return True
        if not self._openings.isdisjoint(map(add, words, words[1:])):
            return True
        leads = (text[max(m.start() - _KIND_REACH, 0) : m.start()] for m in _KIND.finditer(text))
        return any(not _ARTICLES.isdisjoint(_words(lead)[-3:]) for lead in leads)


def _words(text: str) -> list[str]:
    return text.encode("ascii", "replace").translate(_WORD_CHARACTERS).decode().split()
