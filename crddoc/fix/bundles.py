"""Where a CRD goes in a file of several documents, and what leaves the file with it."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from crddoc.edits import Excerpt
from crddoc.fix.saved import SavedFile
from crddoc.fix.splice import Splice
from crddoc.readers.crd.discover import KIND, crds_in, declares_crd, mentions_crd
from crddoc.readers.crd.model import Document
from crddoc.readers.helm.actions import ACTION, role_of
from crddoc.readers.helm.masking import mask_actions
from crddoc.readers.yaml import dig
from crddoc.regexes import lazy_regex

_SEPARATOR = "---\n"
_CONTENT = lazy_regex(r"(?m)^(?!---\s|\.\.\.\s) *+[^\s#].*+\n?")
_PLAIN_SEPARATOR = lazy_regex(r"\n*+--- *+\n++")

# kustomize sorts CRDs by name, and `cat` takes the generator's files by group and then plural.
_ORDERS: tuple[Callable[[str], Any], ...] = (
    lambda name: name,
    lambda name: "_".join(reversed(name.split(".", 1))) + ".yaml",
)


class Member(NamedTuple):
    """A CRD of a bundle, and its own text."""

    name: str
    first_line: int  # of its document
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


def regrouped(saved: SavedFile, leaving: list[Excerpt], joining: dict[str, str]) -> list[Splice]:
    """Take some documents out of a file, and add others, given by their CRDs' names."""
    removals = [_removal(one.source.decode()).moved(saved.offset_of(one)) for one in leaving]
    if not joining:
        return removals
    members = list(_members(saved))
    gone = {excerpt.first_line for excerpt in leaving}
    staying = [member for member in members if member.first_line not in gone]
    if staying:
        return removals + list(_additions(saved.text, staying, joining))
    # The new ones take the place of the first that leaves.
    start, end = own_span(leaving[0].source.decode())
    text = _SEPARATOR.join(_ended(joining[name]) for name in sorted(joining))
    return [Splice(start, end, text).moved(saved.offset_of(leaving[0])), *removals[1:]]


def _members(saved: SavedFile) -> Iterator[Member]:
    for excerpt, offset in saved.documents():
        document = Document(excerpt.file, excerpt.source, excerpt.first_line)
        if mentions_crd(document) and declares_crd(document):
            start, end = own_span(document.text)
            for crd in crds_in(document):
                yield Member(crd.name, excerpt.first_line, offset + start, offset + end)


def _additions(bundle: str, members: list[Member], texts: dict[str, str]) -> Iterator[Splice]:
    """In order, if the members have one."""
    order = _order_of([member.name for member in members])
    between = _PLAIN_SEPARATOR.match(bundle, members[0].end)
    separator = between[0] if between else _SEPARATOR
    for name in sorted(texts, key=order):
        text = _ended(texts[name])
        ends = [member.end for member in members if order(member.name) <= order(name)]
        if not ends:
            yield Splice(members[0].start, members[0].start, text + separator)
        elif bundle.endswith("\n", 0, ends[-1]):
            yield Splice(ends[-1], ends[-1], separator + text)
        else:
            yield Splice(ends[-1], ends[-1], "\n" + separator + text.removesuffix("\n"))


def _ended(text: str) -> str:
    return text.removesuffix("\n") + "\n"


def _removal(text: str) -> Splice:
    """What takes a document out of its bundle, and leaves what it shares with its neighbours."""
    start, end = own_span(text)
    has_own_head = text.startswith("---") and not ACTION.search(text, 0, start)
    has_own_tail = has_own_head and not ACTION.search(text, end)
    return Splice(0 if has_own_head else start, len(text) if has_own_tail else end, "")
