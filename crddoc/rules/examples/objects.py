"""Reads the custom resources in a passage, although lines of it may have been left out."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from crddoc.errors import ReadError
from crddoc.readers.yaml import Keys, Positions, as_list, comments, dig, load
from crddoc.regexes import lazy_regex
from crddoc.rules.examples import intent
from crddoc.rules.examples.passages import Passage

# A line that stands for lines left out: `...`, `- ...`, `[...]`, `<snip>` and the like.
_ELISION = lazy_regex(r"(?m)^([ \t]*+(?:- +)?)(?:[\[(]? ?(?:\.{3}|…).*|<[^>\n]*>[ \t]*)$")
_COMMENTED_ELISION = lazy_regex(r"(?m)^[ \t]*# *[\[(]?(?:\.{3}|…)")
_SIGNS_OF_ELISION = ("...", "…", "<")


class _Text:
    """A document's text, which is gone through once for all the items of a List."""

    def __init__(self, text: str, first_line: int) -> None:
        self._text = text
        self._first_line = first_line

    @cached_property
    def positions(self) -> Positions:
        return Positions(self._text, self._first_line)

    @cached_property
    def is_disowned(self) -> bool:
        return any(intent.is_disowned(comment.text) for comment in comments(self._text))


class Example(NamedTuple):
    """One custom resource."""

    file: str
    body: dict[str, Any]
    document: _Text
    keys: Keys  # not empty for an item of a List
    is_abridged: bool  # lines were left out, so a field may not stand under its true parent

    @property
    def group(self) -> str:
        return str(self.body["apiVersion"]).partition("/")[0]

    @property
    def version(self) -> str:
        return str(self.body["apiVersion"]).partition("/")[2]

    @property
    def kind(self) -> str:
        return str(self.body["kind"])

    def lines(self, places: list[Keys]) -> list[int]:
        return [self.document.positions.line(self.keys + keys) for keys in places]

    def is_disowned(self) -> bool:
        """Whether its own comments say that it is wrong or old."""
        return self.document.is_disowned


def examples_of(passages: list[Passage]) -> list[Example]:
    """What cannot be read as YAML is taken for a sketch or a template, and passed over."""
    return [
        example
        for file, text, line, kind in passages
        for example in _objects(file, text, line)
        if (example.group, example.kind) == kind
    ]


def _objects(path: str, text: str, line: int) -> Iterator[Example]:
    is_abridged = False
    if any(sign in text for sign in _SIGNS_OF_ELISION):
        is_abridged = bool(_ELISION.search(text) or _COMMENTED_ELISION.search(text))
        text = _ELISION.sub(r"\1", text)
    try:
        data = load(text, path, line)
    except ReadError:
        return
    candidates: list[tuple[Keys, Any]] = [((), data)]
    if dig(data, "kind") == "List":
        items = enumerate(as_list(data.get("items")))
        candidates = [(("items", index), item) for index, item in items]
    document = _Text(text, line)
    for keys, body in candidates:
        if _is_resource(body):
            yield Example(path, body, document, keys, is_abridged)


def _is_resource(body: Any) -> bool:
    """A reference to a resource has its `apiVersion` and `kind` too, with a `name` beside them."""
    if not (dig(body, "apiVersion") and dig(body, "kind")):
        return False
    return "metadata" in body or "spec" in body
