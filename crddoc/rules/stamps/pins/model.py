"""What a pin is, and which files may hold one."""

import re
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from crddoc.files.layout import is_test_directory
from crddoc.files.tree import ancestors, is_within, parent
from crddoc.project import Project
from crddoc.readers.prose import vocabulary_of


class Rank(IntEnum):
    """Only the pins of the highest rank count."""

    IMPORTED = 0  # go.mod
    DECLARED = 1  # a Go constant or a Dockerfile's ARG
    DEPLOYED = 2  # an image or a chart's appVersion
    CONFIGURED = 3


class Pin(NamedTuple):
    name: str
    version: str  # as written; it may be no release at all, such as `latest`
    file: str
    line: int
    rank: Rank
    source: str = ""  # the whole name of the image or module


_NOT_DEPLOYED = vocabulary_of(
    """
    integration conformance benchmark benchmarks
    doc docs documentation site website demo demos tutorials
    hack scripts tools ci releases vendor node_modules third_party
    """
)
_RELEASE_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,4}\.[0-9]{1,4}\.[0-9]")
_TEST_NAME = re.compile(r"(?:^|[-_.])(?:tests?|e2e|examples?|samples?)(?:[-_.]|$)", re.IGNORECASE)


class PinningFiles:
    """The files that may say which versions the repository runs."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def paths(self) -> list[str]:
        return _pinning_paths(self._project)


def _pinning_paths(project: Project) -> list[str]:
    """The tree without tests, docs and old releases. It reaches beyond the checked directory."""
    verdicts = dict.fromkeys(ancestors(project.scope), True)

    def may_pin(directory: str) -> bool:
        if directory not in verdicts:
            for at in reversed(ancestors(directory)):
                if at not in verdicts:
                    verdicts[at] = verdicts[parent(at)] and _is_live(at.rpartition("/")[2])
        return verdicts[directory]

    paths = [path for path in project.tree.paths() if may_pin(parent(path))]
    if project.config.settings.exclude:
        return [path for path in paths if not project.config.excludes(path)]
    return paths


def _is_live(directory: str) -> bool:
    name = directory.lower()
    is_test = is_test_directory(name) or name in _NOT_DEPLOYED or _TEST_NAME.search(name)
    return not (is_test or name.startswith(".") or _RELEASE_NUMBER.search(name))


def is_test_file(path: str) -> bool:
    return bool(_TEST_NAME.search(path.rpartition("/")[2]))


def nearest(pins: list[Pin], scope: str) -> list[Pin]:
    """The pins in the checked directory, or else in the closest one above it that has any."""
    for directory in ancestors(scope):
        if inside := [pin for pin in pins if is_within(pin.file, directory)]:
            return inside
    return []
