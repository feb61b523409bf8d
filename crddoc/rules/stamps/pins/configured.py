"""The pins that a `[[component]]` table names."""

import re
from collections.abc import Iterator

from crddoc.errors import MissingFileError, ReadError
from crddoc.project import Project
from crddoc.readers.prose import key_of
from crddoc.rules.stamps.pins.pin import Pin

_ANY_VERSION = r"\bv?[0-9]+\.[0-9]+(?:\.[0-9]+)?"
_COMMENT_STARTS = ("#", "//")


def configuration_mistakes(project: Project) -> Iterator[ReadError]:
    """What can be told without reading a pin."""
    for index, table in enumerate(project.config.settings.component):
        if not key_of(table.name):
            yield _mistake(project, index, "a component needs a name with a letter or digit in it")
        if table.pin_pattern and not table.pin_file:
            yield _mistake(project, index, "pin-pattern needs a pin-file to search")
        try:
            _pattern(project, index)
        except ReadError as error:
            yield error


def configured_pins(project: Project, index: int) -> list[Pin]:
    """Those of the nth table. Raises ReadError if it names a pin that is not there."""
    table = project.config.settings.component[index]
    path = project.config.resolve(table.pin_file)
    try:
        lines = project.tree.text(path).split("\n")
    except MissingFileError:
        raise _mistake(project, index, f"pin-file {table.pin_file!r} does not exist") from None
    text = "\n".join("" if line.lstrip().startswith(_COMMENT_STARTS) else line for line in lines)
    versions = _versions(_pattern(project, index), text)
    pins = [Pin(table.name, version, path, line) for version, line in versions]
    if not pins:
        raise _mistake(project, index, f"found no version of {table.name} in {table.pin_file}")
    return pins


def _versions(pattern: re.Pattern[str], text: str) -> Iterator[tuple[str, int]]:
    group = "version" if "version" in pattern.groupindex else min(pattern.groups, 1)
    line, position = 1, 0
    for match in pattern.finditer(text):
        if match[group]:
            line += text.count("\n", position, match.start(group))
            position = match.start(group)
            number = re.search(_ANY_VERSION, match[0]) if group == 0 else None
            yield number[0] if number else match[group].strip("\"' "), line


def _pattern(project: Project, index: int) -> re.Pattern[str]:
    table = project.config.settings.component[index]
    try:
        return re.compile(table.pin_pattern or _ANY_VERSION, re.MULTILINE)
    except (re.error, OverflowError, RecursionError) as error:
        cause = f"pin-pattern is not a regular expression: {error}"
        raise _mistake(project, index, cause) from None


def _mistake(project: Project, index: int, cause: str) -> ReadError:
    return ReadError(project.config.file, project.config.line_of("component", index), cause)
