"""Marked blocks in a README that repeat a doc comment's list word for word."""

import re
from collections.abc import Iterator
from itertools import pairwise

from crddoc.edits import ReplaceText
from crddoc.errors import ReadError, did_you_mean
from crddoc.files.tree import Tree, shared_depth
from crddoc.findings import Finding, Place
from crddoc.project import Project
from crddoc.rules.sanitisers.discover import Listed, Sanitisers

_MARKER = r"<!--[ \t]*crddoc:(?:saniti[sz]er[ \t]+(\S+?)|end)[ \t]*-->"
# A code span, or else a character that Markdown would not show as it is.
_SPECIAL = r"`[^`]+`|([\\*<\[`~]|&(?=[#\w]+;)|(?<![^\W_])_|_(?![^\W_])|^[#>])"


class Mirrors:
    """Every marked block of a project."""

    def __init__(self, project: Project, sanitisers: Sanitisers) -> None:
        self.sanitisers = sanitisers
        self.mirrored: list[Listed] = []
        self.stale: list[Finding] = []
        self.mistakes: list[ReadError] = []  # in the markers
        declared = [one.readme for one in sanitisers.listed if one.readme]
        found = [path for path in sanitisers.readme_paths if not project.tree.is_link(path)]
        for path in dict.fromkeys([*declared, *found]):
            try:
                source = _text_if_marked(project.tree, path)  # read once, so that lines agree
                for name, start, end in _blocks(source, path) if source else ():
                    self.mirrored.append(sanitiser := _named(name, path, start, sanitisers.listed))
                    self.stale += _if_stale(sanitiser, path, source, start, end)
            except ReadError as error:
                self.mistakes.append(error)


def _text_if_marked(tree: Tree, path: str) -> str:
    try:
        has_marker = b"crddoc:saniti" in tree.read(path)
    except ReadError:
        return ""  # reported if it turns out to be a sanitiser's README
    return tree.text(path) if has_marker else ""


def _blocks(source: str, path: str) -> Iterator[tuple[str, int, int]]:
    """The name in each block's first marker, and the lines of its two markers."""
    from crddoc.readers.markdown.blocks import parse_markdown

    markers = [
        (match[1], block.line + block.text.count("\n", 0, match.start()))
        for block in parse_markdown(source)
        if block.kind == "html"
        for match in re.finditer(_MARKER, block.text)
    ]
    for (name, start), (following, end) in pairwise([*markers, (None, 0)]):
        if name and (following or end <= start):
            raise ReadError(path, start, "the block needs <!-- crddoc:end --> on a later line")
        if name:
            yield name, start, end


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


def _if_stale(sanitiser: Listed, path: str, source: str, start: int, end: int) -> Iterator[Finding]:
    lines, wanted = source.split("\n"), _rendered(sanitiser)
    committed = "\n".join(line.lstrip("> \t") for line in lines[start : end - 1]).strip()
    # The new lines stay inside the list item or quote that holds the markers.
    margin = re.sub(r"[^\s>]", " ", lines[start - 1].partition("<!--")[0])
    block = "".join((margin + line).rstrip() + "\n" for line in ("", *wanted.split("\n"), ""))
    first, last = (len("\n".join(lines[:count])) + 1 for count in (start, end - 1))
    if _wording(committed) != _wording(wanted):
        yield Finding(
            path,
            start,
            f"the mirrored list is not the one in the doc comment of {sanitiser.function.label}",
            identity=("mirror", _wording(committed), _wording(wanted)),
            related=(Place(sanitiser.file, sanitiser.function.line, "doc comment"),),
            advice="Run `crddoc fix`.",
            texts=(committed, wanted),
            end_line=end,
            edits=(ReplaceText(path, source, first, last, block, "the mirrored list"),),
        )


def _rendered(sanitiser: Listed) -> str:
    from crddoc.rules.sanitisers.text.doclist import paragraphs, step_lists

    parts = paragraphs(sanitiser.doc)
    lists = step_lists(parts) or [part for part in parts if part.bullets]
    pieces = [] if lists else [_escaped(part.text) for part in parts]
    for part in lists:
        if len(lists) > 1:  # the lead-ins say how the lists differ
            pieces.append(_escaped(part.last_sentence))
        lines = []
        for bullet in part.bullets:
            marker = bullet.marker if bullet.marker[0].isdigit() else "-"
            lines.append(f"{'    ' * bullet.depth}{marker} {_escaped(bullet.text)}")
        pieces.append("\n".join(lines))
    return "\n\n".join(pieces)


def _escaped(text: str) -> str:
    """One line of Markdown that shows a comment's text, with its code spans as code."""
    return re.sub(_SPECIAL, lambda one: f"\\{one[1]}" if one[1] else one[0], " ".join(text.split()))


def _wording(markdown: str) -> str:
    """What is left when a formatter has changed the wrapping, the bullets and the escapes."""
    marked = re.sub(r"(?m)^[ \t]*(?:[-*+]|\d+[.)])[ \t]", "- ", markdown)
    return " ".join(marked.replace("\\", "").split())
