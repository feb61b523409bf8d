"""What every reader yields, and what it says about its layout."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from crddoc.files.tree import Tree
from crddoc.regexes import lazy_regex
from crddoc.rules.generated_docs.spellings import Spelling

OWN_TEXT = ""  # the name of the entry that describes the section itself
ITEMS = "[]"  # the step of a path into a list or a map

STRING = r'"(?:[^"\\\n]++|\\.)*+"'
API_VERSION = r"v\d++(?:(?:alpha|beta)\d*+)?"
GROUP_VERSION = lazy_regex(rf"[a-z0-9][a-z0-9.-]*+/{API_VERSION}\b")


TextKind = Literal["type", "field", "constant"]


class Entry(NamedTuple):
    """A type, a field or a constant, and where its text stands."""

    name: str
    text: str | None  # unquoted; None where the place holds no comment
    start: int
    end: int


class Section(NamedTuple):
    """The entries of one Go type, or of the value at a path below it."""

    package_hint: str  # words from the package's group, version or import path
    type_name: str
    start: int
    # Most sections of a large file are never read, so these are called only for those that are.
    entries: Callable[[], Iterable[Entry]] = tuple
    path: tuple[str, ...] = ()
    end: int = 0  # if its whole text lies in one piece from `start`
    parts: "Callable[[Section], Iterable[Section]]" = lambda section: [section]

    def split(self) -> "Iterable[Section]":
        """A section for each path, where one text holds several."""
        return self.parts(self)


def _always(tree: Tree, path: str, section: Section) -> bool:
    return True


class Shape(NamedTuple):
    """The layout of one sort of generated file."""

    tools: tuple[str, ...]  # the programs that write it
    sections: Callable[[str, str], Iterable[Section]]  # of a file's text and path
    # What replaces an entry's span to give it a text, or None if that is not known.
    replacement: Callable[[str, Entry, str], str | None]
    field_spellings: Sequence[Spelling]
    type_spellings: Sequence[Spelling] = ()  # if they are not the fields'
    constant_spellings: Sequence[Spelling] = ()
    # Whether the tools write a section of a file, or keep it as a person wrote it.
    writes: Callable[[Tree, str, Section], bool] = _always
    signatures: tuple[str, ...] = ()  # texts that its tools' own templates print
    is_page: bool = False  # a template or a person may add to its texts
    is_code: bool = False  # no person writes this shape, and no template alters it
    lists_every_field: bool = True
    has_only_own_types: bool = True  # a type that its package lacks is gone, and no other's
    describes_imported_types: bool = False  # a field of such a type may show that type's text
    mixes_versions: bool = False  # of the types of one name, any may stand for all
    follows_schema: bool = False  # as in a CRD, a field with no comment shows its type's

    def spellings_of(self, kind: TextKind) -> Sequence[Spelling]:
        own = {"type": self.type_spellings, "constant": self.constant_spellings}
        return own.get(kind) or self.field_spellings


def with_ends(matches: Iterable[re.Match[str]], end: int) -> Iterator[tuple[re.Match[str], int]]:
    """Each heading, and where the next one starts."""
    for match, following in pairwise([*matches, None]):
        assert match is not None
        yield match, following.start() if following else end


def trimmed(name: str, source: str, start: int, end: int) -> Entry:
    """The entry for what stands between two offsets, without the white space around it."""
    text = source[start:end].lstrip()
    start, text = end - len(text) if text else start, text.rstrip()
    return Entry(name, text, start, start + len(text))


def unless_blank(source: str, entry: Entry, text: str) -> str | None:
    """For layouts that leave out more than the text when there is none."""
    return text if text and entry.text else None


def in_table_or_paragraph(source: str, entry: Entry, text: str) -> str | None:
    """A cell takes any text. Where a type's first comment goes is the template's say."""
    return unless_blank(source, entry, text) if entry.name == OWN_TEXT else text
