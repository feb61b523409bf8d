"""The AsciiDoc of crd-ref-docs."""

import re
from collections.abc import Iterator
from functools import partial

from crddoc.regexes import lazy_regex
from crddoc.rules.generated_docs import spellings
from crddoc.rules.generated_docs.shapes.shape import (
    OWN_TEXT,
    Entry,
    Section,
    Shape,
    in_table_or_paragraph,
    trimmed,
    with_ends,
)

# A type's id is its import path and its name. A group's heading has an id too.
_HEADING = lazy_regex(
    r'\[id="(?:\{\w++\})?(.*)-\w++"\]\n'
    r"=++ (?:(\w++)(?: \(.*)? *+$|.*)(?:\s*+_Underlying type:_.*)?",
    re.MULTILINE,
)
_END_OF_TEXT = lazy_regex(r"\n(?:\.Validation:|\.Appears In:|\[cols=)")
_CELL = r"(?:[^|\\]++|\\.)*+"
_ROW = lazy_regex(rf"(?<=\n)\| \*`([^`]++)`\*{_CELL}\| ?({_CELL})", re.DOTALL)


def _sections(source: str, path: str) -> Iterator[Section]:
    for heading, end in with_ends(_HEADING.finditer(source), len(source)):
        if heading[2]:
            entries = partial(_entries, source, heading.end(), end)
            yield Section(heading[1], heading[2], heading.start(), entries, end=end)


def _entries(source: str, start: int, end: int) -> Iterator[Entry]:
    trailer = _END_OF_TEXT.search(source, start, end)
    yield trimmed(OWN_TEXT, source, start, trailer.start() if trailer else end)
    for row in _ROW.finditer(source, start, end):
        yield trimmed(row[1], source, *row.span(2))


ASCIIDOC = Shape(
    tools=("crd-ref-docs",),
    sections=_sections,
    field_spellings=spellings.IN_ASCIIDOC_TABLE,
    type_spellings=spellings.AS_PARAGRAPHS,
    replacement=in_table_or_paragraph,
    is_page=True,
    signatures=("{anchor_prefix}",),
)
