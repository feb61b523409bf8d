"""Which pins speak for a component, and what they say of a stamp."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from crddoc import config
from crddoc.errors import MissingFileError, ReadError
from crddoc.project import Project
from crddoc.readers.prose import key_of
from crddoc.readers.versions import PRECISIONS, Numbers, release_numbers
from crddoc.rules.stamps.names.known import Component
from crddoc.rules.stamps.pins.deployed import Deployment
from crddoc.rules.stamps.pins.imported import Modules
from crddoc.rules.stamps.pins.model import Pin, Rank, nearest

_ANY_VERSION = r"\bv?[0-9]+\.[0-9]+(?:\.[0-9]+)?"
_COMMENT_STARTS = ("#", "//")


class Pinned(NamedTuple):
    pins: list[Pin]
    depth: int  # how many numbers of a version count

    @property
    def releases(self) -> set[Numbers]:
        return {release_numbers(pin.version)[: self.depth] for pin in self.pins}

    @property
    def release(self) -> Numbers:
        """The one release that all the pins name. Nothing, if they float or conflict."""
        releases = self.releases
        longest = max(releases, key=len, default=())
        return (
            longest if all(found and longest[: len(found)] == found for found in releases) else ()
        )

    @property
    def is_configured(self) -> bool:
        return any(pin.rank == Rank.CONFIGURED for pin in self.pins)

    @property
    def newest(self) -> Pin:
        return max(self.pins, key=lambda pin: release_numbers(pin.version))


class Pins:
    """The versions that the repository gives other people's software."""

    def __init__(self, project: Project, deployment: Deployment, modules: Modules) -> None:
        self._project = project
        self._deployment = deployment
        self._modules = modules

    def of(self, component: Component) -> Pinned:
        """Raises ReadError if the configuration names a pin that is not there."""
        project = self._project
        settings = project.config.settings
        precision = settings.stamps.precision
        for index, table in enumerate(settings.component):
            if key_of(table.name) in component.keys:
                precision = table.precision or precision
                if table.pin_file:
                    return Pinned(list(_configured(project, table, index)), PRECISIONS[precision])
        named = [pin for key in component.keys for pin in self._by_key.get(key, ())]
        pins = nearest(named, project.scope)
        best = max((pin.rank for pin in pins), default=Rank.IMPORTED)
        places = {(pin.file, pin.line): pin for pin in pins if pin.rank == best}
        return Pinned([places[place] for place in sorted(places)], PRECISIONS[precision])

    @property
    def unreadable(self) -> list[ReadError]:
        return self._deployment.found.unreadable

    @cached_property
    def _by_key(self) -> dict[str, list[Pin]]:
        by_key: dict[str, list[Pin]] = {}
        for pin in (*self._deployment.found.pins, *self._modules.pins):
            if pin.version:
                by_key.setdefault(key_of(pin.name), []).append(pin)
        return by_key


def configuration_mistakes(project: Project) -> Iterator[ReadError]:
    """What can be told without reading a pin."""
    for index, table in enumerate(project.config.settings.component):
        if not key_of(table.name):
            yield _mistake(project, index, "a component needs a name with a letter or digit in it")
        if table.pin_pattern and not table.pin_file:
            yield _mistake(project, index, "pin-pattern needs a pin-file to search")
        try:
            _pattern(project, table, index)
        except ReadError as error:
            yield error


def _pattern(project: Project, table: config.Component, index: int) -> re.Pattern[str]:
    try:
        return re.compile(table.pin_pattern or _ANY_VERSION, re.MULTILINE)
    except (re.error, OverflowError, RecursionError) as error:
        cause = f"pin-pattern is not a regular expression: {error}"
        raise _mistake(project, index, cause) from None


def _mistake(project: Project, index: int, cause: str) -> ReadError:
    return ReadError(project.config.file, project.config.line_of("component", index), cause)


def _configured(project: Project, table: config.Component, index: int) -> Iterator[Pin]:
    path = project.config.resolve(table.pin_file)
    try:
        lines = project.tree.text(path).split("\n")
    except MissingFileError:
        raise _mistake(project, index, f"pin-file {table.pin_file!r} does not exist") from None
    text = "\n".join("" if line.lstrip().startswith(_COMMENT_STARTS) else line for line in lines)
    pattern = _pattern(project, table, index)
    group = "version" if "version" in pattern.groupindex else min(pattern.groups, 1)
    matches = [match for match in pattern.finditer(text) if match[group]]
    if not matches:
        raise _mistake(project, index, f"found no version of {table.name} in {table.pin_file}")
    line, position = 1, 0
    for match in matches:
        line, position = line + text.count("\n", position, match.start(group)), match.start(group)
        number = re.search(_ANY_VERSION, match[0]) if group == 0 else None
        version = number[0] if number else match[group].strip("\"' ")
        yield Pin(table.name, version, path, line, Rank.CONFIGURED)
