"""The functions of make that only work on text. Each takes its expanded arguments."""

import posixpath
from collections.abc import Callable


def stem(pattern: str, word: str) -> str | None:
    """What `%` stands for if a pattern matches a word, or else None."""
    prefix, percent, suffix = pattern.partition("%")
    if not percent:
        return "" if word == pattern else None
    fits = len(word) >= len(prefix + suffix) and word.startswith(prefix) and word.endswith(suffix)
    return word[len(prefix) : len(word) - len(suffix)] if fits else None


def patsubst(pattern: str, replacement: str, text: str) -> str:
    def replaced(word: str) -> str:
        found = stem(pattern.strip(), word)
        return word if found is None else replacement.strip().replace("%", found, 1)

    return _each(replaced, text)


def _each(change: Callable[[str], str], text: str) -> str:
    return " ".join(filter(None, map(change, text.split())))


def _is_listed(word: str, patterns: str) -> bool:
    return any(stem(pattern, word) is not None for pattern in patterns.split())


def _word(number: str, text: str) -> str:
    return {str(n): word for n, word in enumerate(text.split(), 1)}.get(number.strip(), "")


TEXT_FUNCTIONS: dict[str, Callable[..., str]] = {
    "subst": lambda old, new, text: text.replace(old, new) if old else text + new,
    "patsubst": patsubst,
    "strip": lambda text: " ".join(text.split()),
    "findstring": lambda part, text: part if part in text else "",
    "filter": lambda patterns, text: _each(lambda w: w if _is_listed(w, patterns) else "", text),
    "filter-out": lambda patterns, text: _each(
        lambda w: "" if _is_listed(w, patterns) else w, text
    ),
    "sort": lambda text: " ".join(sorted(set(text.split()))),
    "word": _word,
    "firstword": lambda text: "".join(text.split()[:1]),
    "lastword": lambda text: "".join(text.split()[-1:]),
    "dir": lambda text: _each(lambda word: (posixpath.dirname(word) or ".") + "/", text),
    "notdir": lambda text: _each(posixpath.basename, text),
    "basename": lambda text: _each(lambda word: posixpath.splitext(word)[0], text),
    "addprefix": lambda prefix, text: _each(lambda word: prefix.strip() + word, text),
    "addsuffix": lambda suffix, text: _each(lambda word: word + suffix.strip(), text),
}
