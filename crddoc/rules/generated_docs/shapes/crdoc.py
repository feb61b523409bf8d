"""crdoc's pages, which are made from the CRDs: a heading and a table for each path."""

from collections.abc import Iterator
from functools import partial

from crddoc.regexes import lazy_regex
from crddoc.rules.generated_docs import spellings
from crddoc.rules.generated_docs.shapes.shape import (
    GROUP_VERSION,
    ITEMS,
    OWN_TEXT,
    Entry,
    Section,
    Shape,
    in_table_or_paragraph,
    trimmed,
    with_ends,
)

_HEADING = lazy_regex(
    rf"\n(?:#{{1,4}} |<span id=[^<>]*+>`)(?:(?P<group>{GROUP_VERSION.pattern})"
    r"|(?P<kind>[A-Z]\w*+)(?P<path>[.\[][^\s`]*+)?(?:`</span>)?(?:\n<sup>.*|(?=\n)))"
)
_STEP = lazy_regex(r"\[\w++\]|[^.\[]++")
_ROW = lazy_regex(
    r"<td><b>(?:<a [^<>]*+>)?([^<]++).*\s*+<td>.*\s*+"
    r"<td>(?:\n {10}((?:[^<]++|<(?!br/>\n {8,10}<|/td>))*+))?"
)


def _sections(source: str, path: str) -> Iterator[Section]:
    hint = ""
    for heading, end in with_ends(_HEADING.finditer(source), len(source)):
        if heading["group"]:
            hint = heading["group"]
        elif hint:
            steps = _STEP.findall(heading["path"] or "")
            below = tuple(ITEMS if step.startswith("[") else step for step in steps)
            entries = partial(_entries, source, heading.end(), end)
            yield Section(hint, heading["kind"], heading.start() + 1, entries, below, end)


def _entries(source: str, start: int, end: int) -> Iterator[Entry]:
    table = source.find("\n<table>", start, end)
    if table < 0:
        return
    yield trimmed(OWN_TEXT, source, start, table)
    for row in _ROW.finditer(source, table, end):
        if row[2] is None:
            yield Entry(row[1], None, row.end(), row.end())
        else:
            yield Entry(row[1], row[2], *row.span(2))


CRDOC = Shape(
    tools=("crdoc",),
    sections=_sections,
    field_spellings=spellings.AS_IN_CRD,
    replacement=in_table_or_paragraph,
    is_page=True,
    signatures=("<th>Required</th>",),
    follows_schema=True,
)
