"""Finds the sanitisers: those that announce a list of steps, and those that are declared."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise, starmap
from posixpath import basename
from typing import NamedTuple

from crddoc.config import Sanitiser
from crddoc.errors import ReadError, did_you_mean
from crddoc.files.tree import escapes, is_within, join, parent
from crddoc.findings import Outcome, skip_unreadable
from crddoc.project import Project
from crddoc.readers.go.comments import Located, prose, split_groups
from crddoc.readers.go.toplevel import Declaration, top_level
from crddoc.readers.prose import key_of
from crddoc.regexes import lazy_regex
from crddoc.rules.sanitisers import NEEDLES

_README = lazy_regex(r"(?:^|/)(?:(?i:readme)[^/]*\.(?:md|markdown|MD)|README)$")
_DIRECTIVE = lazy_regex(r"[^\"`/]*//[ \t]*crddoc:saniti[sz]er\b(.*)")
_BULLET = lazy_regex(r"(?m)^(?://)?[ \t]*(?:[-*+\u2022]|\(?\w{1,3}[.)])[ \t]")
_SIGNATURE = lazy_regex(r"^\([^)]*\) *|[(\[].*")  # all of it but the name


class Listed(NamedTuple):
    """A function whose doc comment is the record of its steps."""

    file: str
    package: str
    function: Declaration
    is_declared: bool = False
    readme: str = ""  # only if declared
    aliases: Mapping[str, Sequence[str]] = {}

    @property
    def doc(self) -> list[Located]:
        """Each line of prose, with its number in the file."""
        return prose(self.function.comments)

    def is_at_home_in(self, directory: str) -> bool:
        """Whether a directory is its own, or is named like its package: `pod-copy`, `podcopy`."""
        own = parent(self.file)
        names = {key_of(self.package), key_of(basename(own))} - {"main", ""}
        return directory == own or key_of(basename(directory)) in names

    def is_called(self, name: str) -> bool:
        """Whether `Name`, `Type.Name` or `(*Type).Name` means this function."""
        return re.sub(r"[(*)]", "", name) in (self.function.name, self.function.label)


class Sanitisers:
    """The sanitisers of a project, and its READMEs."""

    def __init__(self, project: Project) -> None:
        self._project, self._tree = project, project.tree
        self.problems: list[Outcome] = []  # known once `listed` has been read

    @cached_property
    def readme_paths(self) -> list[str]:
        return readmes_among(self._project.paths)

    @cached_property
    def listed(self) -> list[Listed]:
        project, found = self._project, dict[tuple[str, int], Listed]()  # by file and line
        for path in sorted(set().union(*map(project.go_files_containing, NEEDLES))):
            source = self._tree.source(path).decode(errors="replace")
            try:
                found |= {(path, one.function.line): one for one in self._in_file(path, source)}
            except ReadError as error:
                self.problems.append(error if "crddoc:saniti" in source else skip_unreadable(error))
        for index, table in enumerate(project.config.settings.sanitiser):
            path = project.config.resolve(table.file)
            try:
                if escapes(path) or is_within(path, project.scope):
                    self._configure(found, table, project.config.line_of("sanitiser", index))
            except ReadError as error:
                self.problems.append(error)
        return [found[place] for place in sorted(found)]

    def _functions(self, path: str) -> list[Listed]:
        file = self._tree.memo(top_level, path)
        return [Listed(path, file.package, one) for one in file.declarations if one.kind == "func"]

    def _in_file(self, path: str, source: str) -> Iterator[Listed]:
        """A file is parsed only if it has a directive, or its text shows a list."""
        directives = _directives(source) if "crddoc:saniti" in source else {}
        if not (directives or any(starmap(_shows_list, pairwise(source.split("\nfunc "))))):
            return
        for one in self._functions(path):
            for line in [line for _, line in one.function.comments if line in directives]:
                one = self._directed(one, directives.pop(line), line)
            if one.is_declared or _has_list(one.function.gap.decode(), one.function.name):
                yield one
        for line in directives:
            cause = "//crddoc:sanitiser must stand in the doc comment of a function"
            raise ReadError(path, line, cause)

    def _directed(self, one: Listed, options: str, line: int) -> Listed:
        import shlex

        try:
            words = shlex.split(options)
        except ValueError as error:
            raise ReadError(one.file, line, f"//crddoc:sanitiser: {str(error).lower()}") from None
        for word in words:
            if match := re.fullmatch(r"readme=(/*)(.+)", word):
                path = join("" if match[1] else parent(one.file), match[2])
                one = one._replace(readme=self._existing(path, "README", one.file, line))
            elif match := re.fullmatch(r"alias=([^:]+):(.+)", word):
                phrases = [*one.aliases.get(match[1], ()), match[2]]
                one = one._replace(aliases={**one.aliases, match[1]: phrases})
            else:
                cause = f'//crddoc:sanitiser takes readme=PATH and alias=NAME:"WORDS", not {word!r}'
                raise ReadError(one.file, line, cause)
        return one._replace(is_declared=True)

    def _configure(self, found: dict[tuple[str, int], Listed], table: Sanitiser, line: int) -> None:
        """Add a `[[sanitiser]]`. Its options go over those of any directive."""
        config = self._project.config
        path = self._existing(config.resolve(table.file), "file", config.file, line)
        labelled = {one.function.label: one for one in self._functions(path)}
        labels = [label for label, one in labelled.items() if one.is_called(table.function)]
        if not labels:
            hint = did_you_mean(table.function, labelled)
            raise ReadError(config.file, line, f"{path} has no function {table.function!r}{hint}")
        if labels[1:] and table.function not in labels:
            cause = f"{table.function!r} is ambiguous: write {' or '.join(labels)}"
            raise ReadError(config.file, line, cause)
        one = labelled.get(table.function, labelled[labels[0]])
        one = found.get((path, one.function.line), one)
        if table.readme:
            readme = self._existing(config.resolve(table.readme), "README", config.file, line)
            one = one._replace(readme=readme)
        aliases = {**one.aliases, **table.aliases}
        found[path, one.function.line] = one._replace(is_declared=True, aliases=aliases)

    def _existing(self, path: str, what: str, file: str, line: int) -> str:
        if escapes(path):
            raise ReadError(file, line, f"the sanitiser's {what} {path} is outside the repository")
        if not self._tree.is_file(path):
            raise ReadError(file, line, f"the sanitiser's {what} {path or '.'} does not exist")
        return path


def readmes_among(paths: Iterable[str]) -> list[str]:
    return [path for path in paths if "readme" in path.lower() and _README.search(path)]


def _directives(source: str) -> dict[int, str]:
    """The options of each, by its line."""
    matches = enumerate(map(_DIRECTIVE.match, source.split("\n")), 1)
    return {line: match[1] for line, match in matches if match}


def _shows_list(above: str, function: str) -> bool:
    """From the text on either side of a `func`."""
    start = above.rfind("\n/*" if above.endswith("*/") else "\n\n")
    return _has_list(above[max(start, 0) :] + "\n", _SIGNATURE.sub("", function.partition("\n")[0]))


def _has_list(comments: str, function: str) -> bool:
    if "saniti" not in comments.lower() or not _BULLET.search(comments):
        return False
    from crddoc.rules.sanitisers.text.doclist import announces_list, paragraphs

    return announces_list(paragraphs(prose(split_groups(comments).doc)), function)
