"""Finds the code blocks of a page without parsing the rest.

A full parse costs a second for each megabyte. It would also miss the blocks that site generators
indent under tabs and notes, which CommonMark does not know.
"""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from crddoc.regexes import lazy_regex

_OPENING = lazy_regex(r"[ \t>]*(?:[-*] +|\d+\. +)?(`{3,}(?=[^`]*$)|~{3,}) *\{?\.?([\w-]*)")
_HEADING = lazy_regex(r"(#{1,6}) (.*)")
_QUOTE_MARKS = lazy_regex(r"(?m)^[ \t]*> ?")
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
    prose = _Prose()
    index = 0
    while index < len(lines):
        if fence := _OPENING.match(lines[index]):
            end = _closing_fence(lines, index + 1, fence[1])
            text = "\n".join(lines[index + 1 : end])
            unquoted = _QUOTE_MARKS.sub("", text) if ">" in fence[0] else text
            yield prose.before(unquoted, index + 2, fence[2].lower())
            index = end + 1
        elif prose.is_between_paragraphs and lines[index].startswith(_INDENTS):
            end = _end_of_indented(lines, index)
            yield prose.before("\n".join(lines[index:end]), index + 1)
            index = end
        else:
            prose.read(lines[index])
            index += 1


class _Prose:
    """What has been said so far, outside the code."""

    def __init__(self) -> None:
        self.is_between_paragraphs = True
        self._headings: dict[int, str] = {}
        self._paragraph: list[str] = []

    def read(self, line: str) -> None:
        if heading := _HEADING.match(line):
            level = len(heading[1])
            outer = {above: title for above, title in self._headings.items() if above < level}
            self._headings, self._paragraph = outer | {level: heading[2]}, []
        elif line.strip():
            if self.is_between_paragraphs:
                self._paragraph = []
            self._paragraph.append(line)
        self.is_between_paragraphs = bool(heading) or not line.strip()

    def before(self, code: str, line: int, language: str = "") -> CodeBlock:
        """A block that follows this prose. It uses up the paragraph."""
        introduction, self._paragraph = " ".join(self._paragraph), []
        self.is_between_paragraphs = True
        headings = tuple(self._headings.values())
        return CodeBlock(dedent(code) + "\n", line, language, headings, introduction)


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
