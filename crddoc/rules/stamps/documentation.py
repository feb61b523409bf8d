"""Reads the comments of API types, chart values and sanitisers for their claims and stamps."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from crddoc.analyses import Selection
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
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.discover import Charts
from crddoc.rules.sanitisers.discover import Sanitisers
from crddoc.rules.stamps.assertions import Assertions, assertions_of
from crddoc.rules.stamps.components import Components
from crddoc.rules.stamps.narrowing import CommentReach
from crddoc.rules.stamps.values_comments import read_values_comments

# It writes Go from the comments of a chart's values, where a finding can be acted on.
_VALUES_GENERATOR = b"values-gen"
_DIGIT = lazy_regex(r"[0-9]")
_GO_COMMENT = lazy_regex(rb"//.*+(?:\n[ \t]*+//.*+)*+|/\*(?s:.*?)(?:\*/|\Z)")
_YAML_COMMENT = lazy_regex(rb"#.*+(?:\n[ \t]*+#.*+)*+")
_DOTTED_NUMBER = lazy_regex(rb"\.(?<=[0-9]\.)[0-9]")
_CHECK_WORD = lazy_regex(rb"(?:heck|est|erifi|alidat|onfirm|bserv)ed\b")
_CHECK_REACH = 150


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
        selection: Selection,
    ) -> None:
        self._seeks_claims = "claim-unstamped" in selection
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
        values = [chart.values for chart in self._charts.own if chart.values]
        for path in [
            *filter(self._reach.has_file, values),
            *_type_paths(self._project, self._reach),
        ]:
            try:
                files[path] = (
                    self._read_go(path) if path.endswith(".go") else self._read_values(path)
                )
            except MissingFileError:
                continue
            except ReadError as error:
                files[path] = error
        return files

    def _read_values(self, path: str) -> FileAssertions:
        tree = self._project.tree
        written = _YAML_COMMENT.findall(tree.text(path).encode())
        is_wanted = any(map(self._is_worth_reading, written))
        comments = tree.memo(read_values_comments, path) if is_wanted else []
        comments = [one for one in comments if self._is_worth_reading(one.text.encode())]
        return FileAssertions(self._assertions(comments), len(written))

    def _read_go(self, path: str) -> FileAssertions:
        source = self._project.tree.source(path)
        file = FileAssertions([], 0, generator_of(source))
        if not file.can_be_edited:
            # Such files can run to many megabytes, and only a stamp in one matters.
            comments = self._go_comments(path) if _may_record_check(source) else ()
            found = [one._replace(claims=[]) for one in self._assertions(comments)]
            return file._replace(assertions=found)
        written = _GO_COMMENT.findall(source)
        comments = self._go_comments(path) if any(map(self._is_worth_reading, written)) else ()
        return FileAssertions(self._assertions(comments), len(written), file.generator)

    def _go_comments(self, path: str) -> Iterator[ProseComment]:
        types = declared_in(self._project.go.package(parent(path)), path)
        for declared in (one for one in types if self._reach.has_type(path, one.decl.name)):
            # `A, B int` is two fields with one comment.
            for member in {one.line: one for one in serialised_members(declared.decl)}.values():
                if self._is_worth_reading(member.gap) and (lines := shipped_lines(member.doc)):
                    label = member.label if isinstance(member, Field) else member.name
                    yield prose_comment(path, label, lines, member.line)

    def _is_worth_reading(self, text: bytes) -> bool:
        return self._components.may_be_named_in(text) or _may_record_check(text)

    def _assertions(self, comments: Iterable[ProseComment]) -> list[Assertions]:
        # Every stamp has a number, so without one a comment can only hold claims.
        wanted = (one for one in comments if self._seeks_claims or _DIGIT.search(one.text))
        found = (assertions_of(comment, self._components) for comment in wanted)
        return [one for one in found if one.claims or one.stamps]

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
        documented = (
            one for one in self._sanitisers.listed if one.doc and self._reach.has_file(one.file)
        )
        comments = (prose_comment(one.file, one.function.label, one.doc) for one in documented)
        return [assertions_of(one, self._components)._replace(claims=[]) for one in comments]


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


def _may_record_check(text: bytes) -> bool:
    """Whether a word such as "checked" stands shortly before a version, whoever's that is."""
    for number in _DOTTED_NUMBER.finditer(text):
        if _CHECK_WORD.search(text, max(number.start() - _CHECK_REACH, 0), number.start()):
            return True
    return False
