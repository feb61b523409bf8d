"""Where a CRD goes in a file of several documents, and what leaves the file with it."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from crddoc.fix.saved import SavedFile
from crddoc.fix.splice import Splice
from crddoc.readers.crd.discover import KIND, crds_in, declares_crd, mentions_crd
from crddoc.readers.crd.model import Document
from crddoc.readers.helm.actions import ACTION, role_of
from crddoc.readers.helm.masking import mask_actions
from crddoc.readers.yaml import dig

_SEPARATOR = "---\n"
_CONTENT = re.compile(r"(?m)^(?!---\s|\.\.\.\s) *+[^\s#].*+\n?")
_PLAIN_SEPARATOR = re.compile(r"\n*+--- *+\n++")

# kustomize sorts CRDs by name, and `cat` takes the generator's files by group and then plural.
_ORDERS: tuple[Callable[[str], Any], ...] = (
    lambda name: name,
    lambda name: "_".join(reversed(name.split(".", 1))) + ".yaml",
)


class Member(NamedTuple):
    """A CRD of a bundle, and its own text."""

    name: str
    start: int
    end: int


def own_span(text: str) -> tuple[int, int]:
    """The lines of a document's YAML, with the Helm blocks that begin and end in the document.

    What lies outside is shared with its neighbours: `---`, a licence, a condition around all.
    """
    masked = mask_actions(text)[0] if "{{" in text else text
    lines = list(_CONTENT.finditer(masked))
    if not lines:
        return 0, 0
    start, end = lines[0].start(), lines[-1].end()
    openers = []
    for action in ACTION.finditer(text):
        role = role_of(action[0])
        if role == "open":
            openers.append(action.start())
        elif role == "end" and openers:
            start = min(start, text.rfind("\n", 0, openers.pop()) + 1)
            end = max(end, text.find("\n", action.end()) + 1 or len(text))
    return start, end


def has_content(text: str) -> bool:
    """Whether a text holds more than separators, comments and Helm's conditions."""
    masked, actions = mask_actions(text)
    return bool(_CONTENT.search(masked + "\n")) or any(action.prints for action in actions)


def _order_of(names: list[str]) -> Callable[[str], Any]:
    """The key that some CRDs are sorted by. If there is none, all names are equal."""
    return next((key for key in _ORDERS if names == sorted(names, key=key)), lambda name: 0)


def index_among(items: list[Any], name: str) -> int:
    """Where a CRD goes among the items of a List."""
    crds = (pair for pair in enumerate(items) if dig(pair[1], "kind") == KIND)
    names = {index: str(dig(crd, "metadata", "name")) for index, crd in crds}
    order = _order_of(list(names.values()))
    return next((index for index in names if order(names[index]) > order(name)), max(names) + 1)


class Bundle:
    def __init__(self, saved: SavedFile, leaving: set[int]) -> None:
        """`leaving` has the first lines of the documents that are being deleted."""
        self._text = saved.text
        self._members = []
        for excerpt, offset in saved.documents():
            document = Document(excerpt.file, excerpt.source, excerpt.first_line)
            is_crd = mentions_crd(document) and declares_crd(document)
            if is_crd and excerpt.first_line not in leaving:
                start, end = own_span(document.text)
                crds = crds_in(document)
                self._members += [Member(crd.name, offset + start, offset + end) for crd in crds]

    def additions(self, texts: dict[str, str]) -> list[Splice]:
        """Add documents, given by their CRDs' names: in order, if the others have one."""
        order = _order_of([member.name for member in self._members])
        return [self._addition(name, texts[name], order) for name in sorted(texts, key=order)]

    def _addition(self, name: str, text: str, order: Callable[[str], Any]) -> Splice:
        text = text.removesuffix("\n") + "\n"
        earlier = [member for member in self._members if order(member.name) <= order(name)]
        if not earlier:
            first = self._members[0].start
            return Splice(first, first, text + self._separator)
        end = earlier[-1].end
        if self._text.endswith("\n", 0, end):
            return Splice(end, end, self._separator + text)
        return Splice(end, end, "\n" + self._separator + text.removesuffix("\n"))

    @property
    def _separator(self) -> str:
        between = _PLAIN_SEPARATOR.match(self._text, self._members[0].end)
        return between[0] if between else _SEPARATOR


def removal(text: str) -> Splice:
    """What takes a document out of its bundle, and leaves what it shares with its neighbours."""
    start, end = own_span(text)
    has_own_head = text.startswith("---") and not ACTION.search(text, 0, start)
    has_own_tail = has_own_head and not ACTION.search(text, end)
    return Splice(0 if has_own_head else start, len(text) if has_own_tail else end, "")
