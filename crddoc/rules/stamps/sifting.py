"""Quick tests of a text's bytes, which spare most comments and sentences the patterns."""

from functools import cache
from typing import NamedTuple

from crddoc.files.tree import Tree
from crddoc.regexes import lazy_regex
from crddoc.rules.stamps.english.lexicon import PASSING
from crddoc.rules.stamps.english.words import plain_words
from crddoc.rules.stamps.names import Names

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
def may_assert(text: bytes, names: Names) -> bool:
    """Whether a comment or a sentence may hold a claim or a stamp."""
    words = plain_words(text)
    if next(names.positions_in(words), None) is not None:
        return True
    if "kubernetes" in words or "k8s" in words:
        return not PASSING.isdisjoint(words) or bool(_DOTTED_NUMBER.search(text))
    return may_record_check(text)


def may_record_check(text: bytes) -> bool:
    """Whether a word such as "checked" stands shortly before a version, whoever's that is."""
    for number in _DOTTED_NUMBER.finditer(text):
        if _CHECK_WORD.search(text, max(number.start() - _CHECK_REACH, 0), number.start()):
            return True
    return False
