"""Marked blocks in a README that repeat a doc comment's list word for word."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from crddoc.edits import ReplaceText
from crddoc.errors import ReadError, did_you_mean
from crddoc.files.tree import Tree, shared_depth
from crddoc.findings import Finding, Place
from crddoc.project import Project
from crddoc.rules.sanitisers.discover import Listed, Sanitisers

_MARKER = r"<!--[ \t]*crddoc:(?:saniti[sz]er[ \t]+(\S+?)|end)[ \t]*-->"


class Mirror(NamedTuple):
    sanitiser: Listed
    file: str
    source: str  # the reading of the file that the lines below refer to
    start: int  # the lines of the two markers
    end: int
    committed: str
    wanted: str

    @property
    def is_stale(self) -> bool:
        return _wording(self.committed) != _wording(self.wanted)

    @property
    def finding(self) -> Finding:
        label, texts = self.sanitiser.function.label, (self.committed, self.wanted)
        return Finding(
            self.file,
            self.start,
            f"the mirrored list is not the one in the doc comment of {label}",
            identity=("mirror", *map(_wording, texts)),
            related=(Place(self.sanitiser.file, self.sanitiser.function.line, "doc comment"),),
            advice="Run `crddoc fix`.",
            texts=texts,
            end_line=self.end,
            edits=(self._edit,),
        )

    @property
    def _edit(self) -> ReplaceText:
        """Rewrites the lines between the markers, inside the list item or quote that holds them."""
        lines = self.source.split("\n")
        margin = re.sub(r"[^\s>]", " ", lines[self.start - 1].partition("<!--")[0])
        block = [(margin + line).rstrip() + "\n" for line in ("", *self.wanted.split("\n"), "")]
        start, end = (len("\n".join(lines[:count])) + 1 for count in (self.start, self.end - 1))
        return ReplaceText(self.file, self.source, start, end, "".join(block), "the mirrored list")


class Mirrors:
    """Every marked block of a project, and the mistakes in their markers."""

    def __init__(self, project: Project, sanitisers: Sanitisers) -> None:
        self.blocks: list[Mirror] = []
        self.mistakes: list[ReadError] = []
        declared = [one.readme for one in sanitisers.listed if one.readme]
        found = [path for path in sanitisers.readme_paths if not project.tree.is_link(path)]
        for path in dict.fromkeys([*declared, *found]):
            try:
                if _has_marker(project.tree, path):
                    self.blocks += _blocks(project.tree, path, sanitisers.listed)
            except ReadError as error:
                self.mistakes.append(error)


def _has_marker(tree: Tree, path: str) -> bool:
    try:
        return b"crddoc:saniti" in tree.read(path)
    except ReadError:
        return False  # reported if it turns out to be a sanitiser's README


def _blocks(tree: Tree, path: str, sanitisers: list[Listed]) -> Iterator[Mirror]:
    from crddoc.readers.markdown.blocks import parse_markdown

    source = tree.text(path)
    lines = source.split("\n")
    markers = [
        (match[1], number)
        for block in parse_markdown(source)
        if block.kind == "html"
        for number, line in enumerate(block.text.split("\n"), block.line)
        for match in re.finditer(_MARKER, line)
    ]
    for (name, start), (following, end) in pairwise([*markers, (None, 0)]):
        if not name:
            continue
        if following or end <= start:
            raise ReadError(path, start, "the block needs <!-- crddoc:end --> on a later line")
        sanitiser = _named(name, path, start, sanitisers)
        committed = "\n".join(line.lstrip("> \t") for line in lines[start : end - 1]).strip()
        yield Mirror(sanitiser, path, source, start, end, committed, _rendered(sanitiser))


def _named(name: str, path: str, line: int, sanitisers: list[Listed]) -> Listed:
    """The sanitiser that a marker means: of several, the one that owns or is nearest the file."""

    def nearness(one: Listed) -> tuple[bool, int]:
        return one.readme == path, shared_depth(one.file, path)

    named = [one for one in sanitisers if one.is_called(name.removeprefix(one.package + "."))]
    named.sort(key=nearness, reverse=True)
    if not named:
        hint = did_you_mean(name, (one.function.label for one in sanitisers))
        hint = hint or "; mark the function with //crddoc:sanitiser"
        raise ReadError(path, line, f"the block mirrors {name!r}, which is no sanitiser{hint}")
    if len(named) > 1 and nearness(named[0]) == nearness(named[1]):
        choices = " or ".join(f"{one.package}.{one.function.label}" for one in named)
        raise ReadError(path, line, f"{name!r} is ambiguous: write {choices}")
    return named[0]


def _rendered(sanitiser: Listed) -> str:
    from crddoc.rules.sanitisers.text.doclist import paragraphs, step_lists

    parts = paragraphs(sanitiser.doc)
    lists = step_lists(parts) or [part for part in parts if part.bullets]
    if not lists:
        return "\n\n".join(_escaped(part.text) for part in parts)
    pieces = []
    for part in lists:
        if len(lists) > 1:  # the lead-ins say how the lists differ
            pieces.append(_escaped(part.lead_in))
        lines = []
        for bullet in part.bullets:
            marker = bullet.marker if bullet.marker[0].isdigit() else "-"
            lines.append(f"{'    ' * bullet.depth}{marker} {_escaped(bullet.text)}")
        pieces.append("\n".join(lines))
    return "\n\n".join(pieces)


def _escaped(text: str) -> str:
    """One line of Markdown that shows a comment's text, with its code spans as code."""
    special = r"`[^`]+`|([\\*<\[`~]|&(?=[#\w]+;)|(?<![^\W_])_|_(?![^\W_])|^[#>])"
    return re.sub(special, lambda match: "\\" * bool(match[1]) + match[0], " ".join(text.split()))


def _wording(markdown: str) -> str:
    """What is left when a formatter has changed the wrapping, the bullets and the escapes."""
    marked = re.sub(r"(?m)^[ \t]*(?:[-*+]|\d+[.)])[ \t]", "- ", markdown)
    return " ".join(marked.replace("\\", "").split())
