"""Quick tests of a text's bytes, which spare most comments and sentences the patterns."""

from functools import cache
from typing import NamedTuple

from crddoc.files.tree import Tree
from crddoc.readers.prose import vocabulary_of
from crddoc.regexes import lazy_regex
from crddoc.rules.stamps.english.lexicon import PASSING, classes_of
from crddoc.rules.stamps.english.words import plain_words
from crddoc.rules.stamps.names import Names

# A claim has a word of one of these classes soon after the name, or soon before it.
_AFTER_NAME = vocabulary_of(
    """ACTS NOUN_OR_VERB ACTORS WILL DOES CAN HAS NOT DECIDE DECIDES INABLE SURPRISE LIMIT FAULT
    CONDUCT default defaults must need issue"""
)
_BEFORE_NAME = vocabulary_of(
    """NOT DECIDED BROKEN INABLE LIMIT FAULT CAUSES TELLS PREVENTS BREAKS RESULTS DUE EXPLAINING
    OFFERED EFFECT WARNING HISTORY default defaults no by issue how"""
)
_PLACES = ("in", "with", "under", "for", "on")  # "With X, the lease is empty."
_WORDS_AFTER, _WORDS_BEFORE = 10, 8

_GO_COMMENT = lazy_regex(
    rb'(//.*+(?:\n[ \t]*+//.*+)*+|/\*(?s:.*?)(?:\*/|\Z))(?=(\n(?:type |[^`\n]*+`json:"))?)'
)
_YAML_COMMENT = lazy_regex(rb"#.*+(?:\n[ \t]*+#.*+)*+")
_CONTINUATION = lazy_regex(rb"\n[ \t]*+(?://|#++) *+")
_DOTTED_NUMBER = lazy_regex(rb"\.(?<=[0-9]\.)[0-9]")
_CHECK_WORD = lazy_regex(rb"(?:heck|est|erifi|alidat|onfirm|bserv)ed\b")
_CHECK_REACH = 150


class Comments(NamedTuple):
    runs: list[bytes]  # each run of comment lines
    prose: str  # those that document a type, a field or a value, each on one line


def comments_in(tree: Tree, path: str) -> Comments:
    """Those of a Go or YAML file, found without parsing it."""
    if path.endswith(".go"):
        found = _GO_COMMENT.findall(tree.source(path))
        runs, documenting = [run for run, _ in found], [run for run, member in found if member]
    else:
        runs = documenting = _YAML_COMMENT.findall(tree.text(path).encode())
    unwrapped = _CONTINUATION.sub(b" ", b"\0".join(documenting))
    return Comments(runs, unwrapped.replace(b"\0", b"\n").decode(errors="replace"))


@cache  # the versions of an API repeat one another's comments
def may_assert(comment: bytes, names: Names) -> bool:
    """Whether it may hold a claim or a stamp."""
    words = plain_words(comment)
    if next(names.positions_in(words), None) is not None:
        return True
    if _names_platform(words):
        return not PASSING.isdisjoint(words) or bool(_DOTTED_NUMBER.search(comment))
    return may_record_check(comment)


def _names_platform(words: list[str]) -> bool:
    return "kubernetes" in words or "k8s" in words


@cache
def may_claim(sentence: str, names: Names) -> bool:
    words = plain_words(sentence.encode())
    if _names_platform(words) and not PASSING.isdisjoint(words):
        return True
    for position in names.positions_in(words):
        if words[0] in _PLACES:
            return True
        before = words[max(position - _WORDS_BEFORE, 0) : position]
        after = words[position + 1 : position + 1 + _WORDS_AFTER]
        if any(map(_may_precede, before)) or any(map(_may_follow, after)):
            return True
    return False


@cache
def _may_precede(word: str) -> bool:
    return not _BEFORE_NAME.isdisjoint(classes_of(word))


@cache
def _may_follow(word: str) -> bool:
    return not _AFTER_NAME.isdisjoint(classes_of(word))


def may_record_check(text: bytes) -> bool:
    """Whether a word such as "checked" stands shortly before a version, whoever's that is."""
    for number in _DOTTED_NUMBER.finditer(text):
        if _CHECK_WORD.search(text, max(number.start() - _CHECK_REACH, 0), number.start()):
            return True
    return False
