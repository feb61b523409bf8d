"""Reads the comments of API types, chart values and sanitisers for their claims and stamps."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from crddoc.controllergen.kinds import is_skipped, roots
from crddoc.controllergen.text import shipped_lines
from crddoc.errors import MissingFileError, ReadError
from crddoc.files.layout import is_among_apis
from crddoc.files.tree import parent
from crddoc.findings import Note, Outcome, Place, Tally, skip_unreadable
from crddoc.project import Project
from crddoc.reach import Reach
from crddoc.readers.go.declarations import Field
from crddoc.readers.go.generated import generator_of
from crddoc.readers.go.packages import Package
from crddoc.readers.go.walk import declared_in, serialised_members
from crddoc.readers.prose import ProseComment, prose_comment
from crddoc.rules.charts.discover import Charts
from crddoc.rules.sanitisers import NEEDLES
from crddoc.rules.sanitisers.discover import Sanitisers
from crddoc.rules.stamps.assertions import Assertions, assertions_of, stamps_of
from crddoc.rules.stamps.components import Components
from crddoc.rules.stamps.names import Names, names_with
from crddoc.rules.stamps.narrowing import CommentReach
from crddoc.rules.stamps.sifting import comments_in, may_assert, may_record_check
from crddoc.rules.stamps.values_comments import read_values_comments

# It writes Go from the comments of a chart's values, where a finding can be acted on.
_VALUES_GENERATOR = b"values-gen"


class FileAssertions(NamedTuple):
    assertions: list[Assertions]
    comments: int  # how many the file has
    generator: bytes = b""  # the line that says the file is generated, if there is one

    @property
    def can_be_edited(self) -> bool:
        """Whether a stamp could be added to it, or to the chart that it is generated from."""
        return not self.generator or _VALUES_GENERATOR in self.generator


class Documentation:
    """Only comments that name a third party, or seem to record a check, are parsed and read."""

    def __init__(
        self,
        project: Project,
        charts: Charts,
        components: Components,
        narrowing: CommentReach,
    ) -> None:
        self._reach = narrowing.reach
        self._project = project
        self._charts = charts
        self._components = components

    @cached_property
    def assertions(self) -> list[Assertions]:
        """A comment that is generated from a chart's counts once, in the chart."""
        found = [one for file in self._readable.values() for one in file.assertions]
        return [one for one in found if one.comment not in self._sources]

    def copies_of(self, comment: ProseComment) -> tuple[Place, ...]:
        return tuple(
            Place(copy.file, copy.lines[0], "generated from this comment")
            for copy, sources in self._sources.items()
            if comment in sources
        )

    @cached_property
    def coverage(self) -> list[Outcome]:
        outcomes: list[Outcome] = [*self._project.api.broken]
        for path, file in self._files.items():
            if isinstance(file, ReadError):
                outcomes.append(file if path.endswith(".go") else skip_unreadable(file))
        if generated := [path for path, file in self._readable.items() if not file.can_be_edited]:
            text = f"claims are not sought in generated Go ({len(generated):,} in all)"
            outcomes.append(Note(generated[0], 1, text))
        comments = sum(file.comments for file in self._readable.values())
        return [*outcomes, Tally("comments", comments, second_to="crds")]

    @cached_property
    def _readable(self) -> dict[str, FileAssertions]:
        return {path: file for path, file in self._files.items() if not isinstance(file, ReadError)}

    @cached_property
    def _files(self) -> dict[str, FileAssertions | ReadError]:
        files: dict[str, FileAssertions | ReadError] = {}
        values = [chart.values for chart in self._charts.own if self._reach.has_file(chart.values)]
        for path in [*filter(None, values), *_type_paths(self._project, self._reach)]:
            try:
                files[path] = self._read(path)
            except MissingFileError:
                continue
            except ReadError as error:
                files[path] = error
        return files

    def _read(self, path: str) -> FileAssertions:
        tree = self._project.tree
        is_go = path.endswith(".go")
        file = FileAssertions([], 0, generator_of(tree.source(path)) if is_go else b"")
        if not file.can_be_edited:
            return file._replace(assertions=self._stamps_alone(path))
        written = tree.memo(comments_in, path)
        names = names_with(self._components, self._components.products_in(written.prose))
        if not any(may_assert(run, names) for run in written.runs):
            return file._replace(comments=len(written.runs))
        comments = self._go_comments(path, names) if is_go else self._values_comments(path, names)
        read = (assertions_of(comment, names) for comment in comments)
        found = [one for one in read if one.claims or one.stamps]
        return FileAssertions(found, len(written.runs), file.generator)

    def _stamps_alone(self, path: str) -> list[Assertions]:
        """A generated file can run to many megabytes, and only a stamp in it matters."""
        if not may_record_check(self._project.tree.source(path)):
            return []
        names = names_with(self._components)
        found = (stamps_of(one, names) for one in self._go_comments(path, names))
        return [one for one in found if one.stamps]

    def _values_comments(self, path: str, names: Names) -> Iterator[ProseComment]:
        comments = self._project.tree.memo(read_values_comments, path)
        return (one for one in comments if may_assert(one.text.encode(), names))

    def _go_comments(self, path: str, names: Names) -> Iterator[ProseComment]:
        types = declared_in(self._project.go.package(parent(path)), path)
        for declared in (one for one in types if self._reach.has_type(path, one.decl.name)):
            # `A, B int` is two fields with one comment.
            for member in {one.line: one for one in serialised_members(declared.decl)}.values():
                if may_assert(member.gap, names) and (lines := shipped_lines(member.doc)):
                    label = member.label if isinstance(member, Field) else member.name
                    yield prose_comment(path, label, lines, member.line)

    @cached_property
    def _sources(self) -> dict[ProseComment, list[ProseComment]]:
        """For each comment that is generated from a chart's values, the comments there."""
        by_words: dict[str, list[ProseComment]] = {}
        sources = {}
        for path, file in self._readable.items():
            for comment, _, _ in file.assertions:
                words = " ".join(comment.text.split())
                if not path.endswith(".go"):
                    by_words.setdefault(words, []).append(comment)
                elif file.generator and words in by_words:
                    sources[comment] = _of_same_name(by_words[words], path)
        return sources


class SanitiserStamps:
    """A sanitiser's doc comment may be stamped, though nothing asks it to be."""

    def __init__(
        self, sanitisers: Sanitisers, components: Components, narrowing: CommentReach
    ) -> None:
        self._reach = narrowing.reach
        self._sanitisers = sanitisers
        self._components = components

    @cached_property
    def assertions(self) -> list[Assertions]:
        if not self._reach.is_everything and self._reach.needles.isdisjoint(NEEDLES):
            return []
        reached = (one for one in self._sanitisers.listed if self._reach.has_file(one.file))
        documented = (one for one in reached if one.doc)
        comments = (prose_comment(one.file, one.function.label, one.doc) for one in documented)
        return [stamps_of(one, names_with(self._components)) for one in comments]


def _of_same_name(comments: list[ProseComment], path: str) -> list[ProseComment]:
    """Of several charts with the same comment, the one that the Go package is named after."""
    package = _directory_name(path)
    return [one for one in comments if _directory_name(one.file) == package] or comments


def _directory_name(path: str) -> str:
    return parent(path).rpartition("/")[2].replace("-", "")


def _type_paths(project: Project, reach: Reach) -> list[str]:
    checked = set(filter(reach.has_file, project.go_paths))
    apis = [*project.api.packages, *_shared_packages(project, checked)]
    directories = set(map(parent, checked))
    reached = (one for one in apis if one.directory in directories)
    packages = (package for package in reached if not _is_unserved(package))
    return [path for package in packages for path in package.type_paths if path in checked]


def _shared_packages(project: Project, checked: set[str]) -> Iterator[Package]:
    """Those among the APIs that have no group, and whose types ship through one that has."""
    waiting = list(project.api.packages)
    wanted = set(filter(is_among_apis, set(map(parent, checked))))
    wanted -= {package.directory for package in waiting}
    seen = {package.directory for package in waiting}
    while wanted and waiting:
        for package in waiting.pop().own_imports:
            if package.directory not in seen and is_among_apis(package.directory):
                seen.add(package.directory)
                wanted.discard(package.directory)
                waiting.append(package)
                yield package


def _is_unserved(package: Package) -> bool:
    """Whether every kind is left out of the CRDs, so that no comment here ships."""
    if not any(b"+kubebuilder:skip" in package.tree.read(path) for path in package.type_paths):
        return False
    try:
        return {is_skipped(kind) for kind in roots(package)} == {True}
    except ReadError:
        return False  # reported when its comments are read
