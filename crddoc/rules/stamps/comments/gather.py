"""The comments that the stamp rules read: those of API types, chart values and sanitisers."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from crddoc.controllergen.kinds import is_skipped, roots
from crddoc.controllergen.text import shipped_lines
from crddoc.errors import MissingFileError, ReadError
from crddoc.files.tree import Tree, parent
from crddoc.findings import Outcome, Place, Skip, Tally, skip_unreadable
from crddoc.project import Project
from crddoc.readers.go.comments import Located
from crddoc.readers.go.declarations import Field, read_go_file
from crddoc.readers.go.packages import Package
from crddoc.readers.go.walk import serialised_members
from crddoc.rules.charts.discover import Charts
from crddoc.rules.sanitisers.discover import Sanitisers
from crddoc.rules.stamps.comments.model import Comment, is_generated

_VALUES_GENERATOR = b"values-gen"
# Few repositories need these, so they are compiled on first use.
_DOTTED_NUMBER = rb"\.(?<=[0-9]\.)[0-9]"
_CHECK_WORD = rb"(?i)(?:check|test|verifi|validat|confirm|observ)ed\b"
_CHECK_REACH = 150


class Comments(NamedTuple):
    written: list[Comment]
    generated: list[Comment]  # by a tool whose input crddoc cannot find
    problems: list[ReadError | Skip]
    generated_files: list[str]

    @property
    def coverage(self) -> list[Outcome]:
        return [*self.problems, Tally("comments", len(self.written), second_to="crds")]


class _GoComments(NamedTuple):
    comments: list[Comment]
    generator: bytes  # the line that says the file is generated, if there is one


class Documentation:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def found(self) -> Comments:
        return _documentation(self._project)


def _documentation(project: Project) -> Comments:
    """The comments of API types and chart values. A generated copy is a place of its source."""
    found = Comments([], [], [*project.api.broken], [])
    sources: dict[str, list[Comment]] = {}
    for chart in Charts(project).own:
        from crddoc.rules.stamps.comments.values import read_values_comments

        try:
            comments = project.tree.memo(read_values_comments, chart.values) if chart.values else []
        except MissingFileError:
            continue
        except ReadError as error:
            found.problems.append(skip_unreadable(error))
            continue
        found.written.extend(comments)
        for comment in comments:
            sources.setdefault(_words(comment), []).append(comment)
    copies: dict[Comment, list[Place]] = {}
    for path in _type_paths(project):
        try:
            comments, generator = project.tree.memo(_read_go_comments, path)
        except ReadError as error:
            found.problems.append(error)
            continue
        if generator and _VALUES_GENERATOR not in generator:
            found.generated.extend(comments)
            found.generated_files.append(path)
            continue
        for comment in comments:
            origins = sources.get(_words(comment), []) if generator else []
            for origin in _closest(origins, path):
                place = Place(path, comment.lines[0], "generated from this comment")
                copies.setdefault(origin, []).append(place)
            if not origins:
                found.written.append(comment)
    written = [c._replace(copies=tuple(copies[c])) if c in copies else c for c in found.written]
    return found._replace(written=written)


def sanitiser_comments(sanitisers: Sanitisers) -> Iterator[Comment]:
    for sanitiser in sanitisers.listed:
        if sanitiser.doc:
            yield _go_comment(sanitiser.file, sanitiser.function.label, 0, sanitiser.doc)


def _words(comment: Comment) -> str:
    return " ".join(comment.text.split())


def _closest(origins: list[Comment], path: str) -> list[Comment]:
    """Of several charts with the same comment, the one that the Go package is named after."""
    if len(origins) < 2:
        return origins
    package = parent(path).rpartition("/")[2]
    named = [c for c in origins if parent(c.file).rpartition("/")[2].replace("-", "") == package]
    return named or origins


def _type_paths(project: Project) -> list[str]:
    checked = set(project.go_paths)
    packages = (package for package in project.api.packages if not _is_unserved(package))
    return [path for package in packages for path in package.type_paths if path in checked]


def _is_unserved(package: Package) -> bool:
    """Whether every kind is left out of the CRDs, so that no comment here ships."""
    if not any(b"+kubebuilder:skip" in package.tree.read(path) for path in package.type_paths):
        return False
    try:
        return {is_skipped(kind) for kind in roots(package)} == {True}
    except ReadError:
        return False  # reported when its comments are read


def _read_go_comments(tree: Tree, path: str) -> _GoComments:
    source = tree.source(path)
    generator = is_generated(source)
    if generator and _VALUES_GENERATOR not in generator and not _may_record_check(source):
        return _GoComments([], generator)
    comments = [
        _go_comment(path, node.label if isinstance(node, Field) else node.name, node.line, lines)
        for declaration in tree.memo(read_go_file, path).types.values()
        for node in serialised_members(declaration)
        if b"/" in node.gap and (lines := shipped_lines(node.doc))
    ]
    if operator := _operator_of(path, source):
        comments = [comment._replace(operator=operator) for comment in comments]
    return _GoComments(list({c.lines: c for c in comments}.values()), generator)


def _may_record_check(source: bytes) -> bool:
    """Generated files can run to many megabytes, and only such a stamp in one matters."""
    ends = (number.start() for number in re.finditer(_DOTTED_NUMBER, source))
    check_word = re.compile(_CHECK_WORD)
    return any(check_word.search(source, max(end - _CHECK_REACH, 0), end) for end in ends)


def _operator_of(path: str, source: bytes) -> str:
    """`x-operator`, for a file of types that is named after X and speaks of that operator."""
    name = path.removesuffix("types.go").rstrip("_/").rpartition("/")[2].removesuffix("types")
    text = source.lower() if b"perator" in source else b""
    is_named = name and any(os.fsencode(f"{name}{gap}operator") in text for gap in "- ")
    return f"{name}-operator" if is_named else ""


def _go_comment(path: str, label: str, declared_at: int, lines: Iterable[Located]) -> Comment:
    texts, offsets = zip(*lines, strict=True)
    return Comment(path, label, "\n".join(texts), tuple(declared_at + at for at in offsets))
