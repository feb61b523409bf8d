"""What the build says about the generators: who writes a file, and which fields are left out."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from posixpath import basename
from typing import TYPE_CHECKING, Any

from crddoc.errors import ReadError
from crddoc.files.tree import is_within
from crddoc.project import Project
from crddoc.readers.go.declarations import Field
from crddoc.readers.yaml import as_list, dig, load
from crddoc.regexes import lazy_regex
from crddoc.rules.generated_docs.api import Documented, GoApi
from crddoc.schema.patterns import pattern_error, pattern_rejects

if TYPE_CHECKING:
    from crddoc.readers.build.commands import Command

_MAY_BE_CONFIGURATION = lazy_regex(r"(?:conf|ref|docs?|gen)[^/]*(?:/[^/]*)?\.(?:ya?ml|json)$")
_HIDING_KEYS = (b"ignoreFields", b"ignoreTypes", b"MemberFields")
_ASKS_ONLY = {"version", "--version", "--help"}  # as a target does that installs the tool
# Markers such as `+hidefromdoc`, which templates and generators know under many names.
_HIDING_MARKER = lazy_regex(r"hide|hidden|exclude|ignore|skip|nodoc|=false$", re.IGNORECASE)


class Generators:
    """The build is read only once something is stale, or in doubt."""

    def __init__(self, project: Project, api: GoApi) -> None:
        self._project = project
        self._api = api
        self._commands = cache(self._read_commands)

    def writes(self, path: str, tools: tuple[str, ...]) -> bool:
        """Whether the build runs one of these tools with that file as its output."""
        commands = self._commands(tools) if tools else []
        return any(command.program in tools and path in _paths_of(command) for command in commands)

    def redirects_to(self, path: str) -> bool:
        """Whether the build writes some program's output to a file."""
        return any(command.output == path for command in self._commands((basename(path),)))

    def target_for(self, path: str, tools: tuple[str, ...]) -> str:
        """What a person types to make a file again, or "" if the build does not say."""
        entries = (each.origin.entry for each in self._likely_writers(path, tools))
        return next(filter(None, entries), "")

    def _likely_writers(self, path: str, tools: tuple[str, ...]) -> "Iterator[Command]":
        """The likeliest first. The build is read for the file's name only if no tool is found."""
        of_tools = [each for each in self._commands(tools) if _runs(each, tools)] if tools else []
        yield from (command for command in of_tools if _writes_at_or_above(command, path))
        yield from of_tools
        naming = self._commands((basename(path),))
        yield from (command for command in naming if path == command.output)
        yield from (command for command in naming if path in _paths_of(command))

    def _read_commands(self, words: tuple[str, ...]) -> "list[Command]":
        from crddoc.readers.build.reader import BuildReader
        from crddoc.readers.build.subject import Subject

        return BuildReader(self._project.tree, Subject(words)).commands

    def hides(self, name: str, documented: Documented) -> bool:
        """Whether a marker or a generator's configuration keeps a field out."""
        field = documented.decl
        assert isinstance(field, Field)
        markers = [marker for marker, _ in field.doc.markers if "kubebuilder:" not in marker]
        if any(map(_HIDING_MARKER.search, markers)) or 'protobuf:"-"' in field.tag:
            return True
        package = self._api.import_path(documented.owner.package)
        as_field = f"{package}.{documented.owner.decl.name}.{name}"
        return (
            field.label in self._hidden("hideMemberFields", "hiddenMemberFields")
            or _any_matches(self._hidden("ignoreFields"), as_field)
            or _any_matches(self._hidden("ignoreTypes"), self._api.full_type_name(documented))
        )

    def _hidden(self, *keys: str) -> list[str]:
        lists = (as_list(dig(settings, key)) for settings in self._configurations for key in keys)
        return [str(item) for items in lists for item in items]

    @cached_property
    def _configurations(self) -> list[Any]:
        """Those of crd-ref-docs, gen-crd-api-reference-docs and genref, wherever they lie."""
        tree = self._project.tree
        found = []
        for path in filter(_MAY_BE_CONFIGURATION.search, tree.paths()):
            with suppress(ReadError):
                if any(map(tree.read(path).__contains__, _HIDING_KEYS)):
                    settings = load(tree.text(path).replace("\t", " "), path)
                    found += [settings, dig(settings, "processor")]
        return found


def _any_matches(patterns: list[str], name: str) -> bool:
    """The patterns are in Go's dialect. One that Go cannot compile hides nothing."""
    return any(not (pattern_error(each) or pattern_rejects(each, name)) for each in patterns)


def _runs(command: "Command", tools: tuple[str, ...]) -> bool:
    if not _ASKS_ONLY.isdisjoint(command.arguments[:1]):
        return False
    invocation = " ".join([command.program, *command.arguments[:1]])
    return any(tool in invocation for tool in tools)


def _paths_of(command: "Command") -> list[str]:
    values = (word.rpartition("=")[2] for word in command.arguments)
    return [command.output, *(command.path(value) for value in values if value)]


def _writes_at_or_above(command: "Command", path: str) -> bool:
    return any(each and is_within(path, each) for each in _paths_of(command))
