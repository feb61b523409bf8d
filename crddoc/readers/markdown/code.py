"""Finds the code blocks of a page without parsing the rest.

A full parse costs a second for each megabyte. It would also miss the blocks that site generators
indent under tabs and notes, which CommonMark does not know.
"""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

_OPENING = re.compile(r"[ \t>]*(?:[-*] +|\d+\. +)?(`{3,}(?=[^`]*$)|~{3,}) *\{?\.?([\w-]*)")
_HEADING = re.compile(r"(#{1,6}) (.*)")
_QUOTE_MARKS = re.compile(r"(?m)^[ \t]*> ?")
_INDENTS = ("    ", "\t")


class CodeBlock(NamedTuple):
    text: str  # without the indentation that all its lines have
    line: int  # of the text
    language: str
    headings: tuple[str, ...]  # of the sections that it stands in
    introduction: str  # the paragraph before it


def code_blocks(source: str) -> Iterator[CodeBlock]:
    """Fenced and indented blocks, but not those in an HTML comment."""
    lines = _without_comments(source).split("\n")
    headings: dict[int, str] = {}
    paragraph: list[str] = []
    index = 0
    while index < len(lines):
        line, is_first = lines[index], index == 0 or not lines[index - 1].strip()
        if fence := _OPENING.match(line):
            start, end = index + 1, _closing_fence(lines, index + 1, fence[1])
            text, index = "\n".join(lines[start:end]), end + 1
            text = _QUOTE_MARKS.sub("", text) if ">" in fence[0] else text
            language = fence[2].lower()
        elif is_first and line.startswith(_INDENTS):
            start, index = index, _end_of_indented(lines, index)
            text, language = "\n".join(lines[start:index]), ""
        else:
            index += 1
            if heading := _HEADING.match(line):
                level = len(heading[1])
                headings = {above: title for above, title in headings.items() if above < level}
                headings[level], paragraph = heading[2], []
            elif line.strip():
                paragraph = [line] if is_first else [*paragraph[-9:], line]
            continue
        titles = tuple(headings.values())
        yield CodeBlock(dedent(text) + "\n", start + 1, language, titles, " ".join(paragraph))


def _without_comments(source: str) -> str:
    """With their line ends kept."""
    return re.sub(r"(?ms)^<!--.*?(?:-->|\Z)", lambda match: "\n" * match[0].count("\n"), source)


def _closing_fence(lines: list[str], start: int, fence: str) -> int:
    for index in range(start, len(lines)):
        text = lines[index].strip(" \t>")
        if text.startswith(fence) and not text.strip(fence[0]):
            return index
    return len(lines)


def _end_of_indented(lines: list[str], start: int) -> int:
    for index in range(start, len(lines)):
        line = lines[index]
        if _OPENING.match(line) or (line.strip() and not line.startswith(_INDENTS)):
            return index
    return len(lines)
