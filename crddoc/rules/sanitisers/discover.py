"""Finds the sanitisers: those that announce a list of steps, and those that are declared."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from posixpath import basename
from typing import NamedTuple

from crddoc.config import Sanitiser
from crddoc.errors import ReadError, did_you_mean
from crddoc.files.tree import Tree, escapes, is_within, join, parent
from crddoc.project import Project
from crddoc.readers.go.comments import Located, prose, split_groups
from crddoc.readers.go.syntax import line_of
from crddoc.readers.go.toplevel import Declaration, top_level
from crddoc.readers.prose import key_of
from crddoc.regexes import lazy_regex
from crddoc.rules.sanitisers import NEEDLES

_README_ENDINGS = (".md", ".markdown", ".MD", "README")
_DIRECTIVE = r"//[ \t]*crddoc:saniti[sz]er\b"
_BULLET = lazy_regex(rb"(?m)^(?://)?[ \t]*(?:[-*+]|\xe2\x80\xa2|\(?\w{1,3}[.)])[ \t]")
_FUNCTION_NAME = lazy_regex(rb"(?:\([^)]*\)\s*)?(\w*)")


class Listed(NamedTuple):
    """A function whose doc comment is the record of its steps."""

    file: str
    package: str
    function: Declaration
    is_declared: bool = False
    readme: str = ""  # only if declared
    aliases: Mapping[str, Sequence[str]] = {}

    @property
    def doc(self) -> tuple[Located, ...]:
        """Each line of prose, with its number in the file."""
        return tuple(prose(self.function.comments))

    def is_at_home_in(self, directory: str) -> bool:
        """Whether a directory is its own, or is named like its package: `pod-copy`, `podcopy`."""
        own = parent(self.file)
        names = {key_of(self.package), key_of(basename(own))} - {"main", ""}
        return directory == own or key_of(basename(directory)) in names

    def over(self, other: "Listed") -> "Listed":
        """For a function that is declared twice: with the options that only the other gives."""
        aliases = {**other.aliases, **self.aliases}
        return self._replace(readme=self.readme or other.readme, aliases=aliases)

    def is_called(self, name: str) -> bool:
        """Whether `Name`, `Type.Name` or `(*Type).Name` means this function."""
        return re.sub(r"[(*)]", "", name) in (self.function.name, self.function.label)


class Discovery(NamedTuple):
    sanitisers: list[Listed]
    mistakes: list[ReadError]  # in what was declared
    unreadable: list[ReadError]  # files that only seemed to hold a list


class Sanitisers:
    """The sanitisers of a project, and its READMEs."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def discovery(self) -> Discovery:
        return discover(self._project)

    @property
    def listed(self) -> list[Listed]:
        return self.discovery.sanitisers

    @cached_property
    def readme_paths(self) -> list[str]:
        return list(filter(is_readme, self._project.paths))


def is_readme(path: str) -> bool:
    return path.endswith(_README_ENDINGS) and basename(path).lower().startswith("readme")


def discover(project: Project) -> Discovery:
    found: dict[tuple[str, int], Listed] = {}  # by file and line
    mistakes: list[ReadError] = []
    unreadable: list[ReadError] = []
    for path in sorted({path for word in NEEDLES for path in project.go_files_containing(word)}):
        source = project.tree.source(path)
        has_directive = b"crddoc:saniti" in source
        try:
            if has_directive or _may_announce(source):
                found |= {(path, one.function.line): one for one in _in_file(project.tree, path)}
        except ReadError as error:
            (mistakes if has_directive else unreadable).append(error)
    for table, line in _tables_in_scope(project):
        try:
            one = _configured(project, table, line)
        except ReadError as error:
            mistakes.append(error)
            continue
        place = one.file, one.function.line
        found[place] = one.over(found.get(place, one))
    return Discovery([found[place] for place in sorted(found)], mistakes, unreadable)


def _tables_in_scope(project: Project) -> Iterator[tuple[Sanitiser, int]]:
    """Each `[[sanitiser]]` with its line. One outside the tree counts, so that it is reported."""
    config = project.config
    for index, table in enumerate(config.settings.sanitiser):
        path = config.resolve(table.file)
        if escapes(path) or is_within(path, project.scope):
            yield table, config.line_of("sanitiser", index)


def _has_the_word(text: bytes) -> bool:
    return any(word in text for word in NEEDLES)


def _may_announce(source: bytes) -> bool:
    """Whether the comment above some function announces a list. The Go is not parsed."""
    for above, below in pairwise(source.split(b"\nfunc ")):
        is_block = above.rstrip().endswith(b"*/")
        comment = above[max(above.rfind(b"\n/*" if is_block else b"\n\n"), 0) :]
        if not (_has_the_word(comment) and _BULLET.search(comment)):
            continue
        doc = split_groups(comment.decode(errors="replace") + "\n").doc
        name = _FUNCTION_NAME.match(below)
        if name and _announces_list(doc, name[1].decode()):
            return True
    return False


def _announces_list(comments: list[Located], function: str) -> bool:
    from crddoc.rules.sanitisers.text.doclist import announces_list, paragraphs

    return announces_list(paragraphs(prose(comments)), function)


def _functions(tree: Tree, path: str) -> list[Listed]:
    file = tree.memo(top_level, path)
    return [Listed(path, file.package, one) for one in file.declarations if one.kind == "func"]


def _in_file(tree: Tree, path: str) -> Iterator[Listed]:
    placed = set()
    for one in (one for one in _functions(tree, path) if _has_the_word(one.function.gap)):
        for comment, line in one.function.comments:
            if directive := re.match(_DIRECTIVE, comment):
                one = _directed(tree, one, comment[directive.end() :], line)
                placed.add(line)
        if one.is_declared or _announces_list(one.function.comments, one.function.name):
            yield one
    _refuse_stray_directives(tree, path, placed)


def _refuse_stray_directives(tree: Tree, path: str, placed: set[int]) -> None:
    syntax = tree.memo(top_level, path).syntax
    for match in re.finditer(_DIRECTIVE.encode(), syntax.source):
        node = syntax.root.descendant_for_byte_range(match.start(), match.end())
        if node and node.start_byte == match.start() and line_of(node) not in placed:
            cause = "//crddoc:sanitiser must stand in the doc comment of a function"
            raise ReadError(path, line_of(node), cause)


def _directed(tree: Tree, one: Listed, options: str, line: int) -> Listed:
    import shlex

    try:
        words = shlex.split(options)
    except ValueError as error:
        raise ReadError(one.file, line, f"//crddoc:sanitiser: {str(error).lower()}") from None
    for word in words:
        key, _, value = word.partition("=")
        name, _, phrase = value.partition(":")
        if key == "readme" and value:
            path = join("" if value[0] == "/" else parent(one.file), value.lstrip("/"))
            one = one._replace(readme=_existing(tree, path, "README", one.file, line))
        elif key == "alias" and name and phrase:
            one = one._replace(aliases={**one.aliases, name: [*one.aliases.get(name, ()), phrase]})
        else:
            cause = f'//crddoc:sanitiser takes readme=PATH and alias=NAME:"WORDS", not {word!r}'
            raise ReadError(one.file, line, cause)
    return one._replace(is_declared=True)


def _configured(project: Project, table: Sanitiser, line: int) -> Listed:
    tree, config = project.tree, project.config
    path = _existing(tree, config.resolve(table.file), "file", config.file, line)
    functions = _functions(tree, path)
    labelled = [one for one in functions if one.function.label == table.function]
    named = labelled or [one for one in functions if one.is_called(table.function)]
    if not named:
        hint = did_you_mean(table.function, (one.function.label for one in functions))
        raise ReadError(config.file, line, f"{path} has no function {table.function!r}{hint}")
    if len(named) > 1:
        choices = " or ".join(one.function.label for one in named)
        raise ReadError(config.file, line, f"{table.function!r} is ambiguous: write {choices}")
    readme = table.readme and config.resolve(table.readme)
    if table.readme:
        _existing(tree, readme, "README", config.file, line)
    return named[0]._replace(is_declared=True, readme=readme, aliases=table.aliases)


def _existing(tree: Tree, path: str, what: str, file: str, line: int) -> str:
    if escapes(path):
        raise ReadError(file, line, f"the sanitiser's {what} {path} is outside the repository")
    if not tree.is_file(path):
        raise ReadError(file, line, f"the sanitiser's {what} {path or '.'} does not exist")
    return path
