"""What a pin is, and which files may hold one."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple, TypeVar

from crddoc.errors import ReadError
from crddoc.files.layout import is_test_directory
from crddoc.files.tree import Tree, is_within, parent
from crddoc.project import Project
from crddoc.readers.prose import vocabulary_of
from crddoc.regexes import lazy_regex

T = TypeVar("T")

_NOT_DEPLOYED = vocabulary_of(
    """
    integration conformance benchmark benchmarks doc docs documentation site website demo demos
    tutorials hack scripts tools ci releases vendor node_modules third_party
    """
)
_OLD_RELEASE = lazy_regex(r"(?<![0-9])[0-9]{1,4}\.[0-9]{1,4}\.[0-9]")
_SAMPLE = lazy_regex(r"(?:^|[-_.])(?:tests?|e2e|examples?|samples?)(?:[-_.]|$)", re.IGNORECASE)


class Pin(NamedTuple):
    name: str
    version: str  # as written; it may be no release at all, such as `latest`
    file: str
    line: int
    # The version of a chart or of an inner module, which may or may not be the software's.
    is_indirect: bool = False


class PinningFiles:
    """The tree without tests, docs and old releases. It reaches beyond the checked directory."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._is_live = cache(self._is_live_directory)

    @cached_property
    def _paths(self) -> list[str]:
        paths = [path for path in self._project.tree.paths() if self._is_live(parent(path))]
        if self._project.config.settings.exclude:
            return [path for path in paths if not self._project.config.excludes(path)]
        return paths

    def named(self, is_wanted: Callable[[str], bool]) -> list[str]:
        """The files that have such a name, but for tests and examples."""
        wanted = [name for name in self._by_name if is_wanted(name) and not is_sample(name)]
        return sorted(path for name in wanted for path in self._by_name[name])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self._paths:
            by_name.setdefault(path.rpartition("/")[2], []).append(path)
        return by_name

    def _is_live_directory(self, directory: str) -> bool:
        if is_within(self._project.scope, directory):
            return True
        above, _, name = directory.rpartition("/")
        return self._is_live(above) and not _is_set_apart(name.lower())

    def read(
        self, reader: Callable[[Tree, str], T], paths: Iterable[str]
    ) -> Iterator[tuple[str, T]]:
        """What a reader finds in each file. A file that is gone or broken pins nothing."""
        for path in paths:
            try:
                yield path, self._project.tree.memo(reader, path)
            except ReadError:
                continue


def _is_set_apart(name: str) -> bool:
    if name in _NOT_DEPLOYED or name.startswith(".") or is_test_directory(name):
        return True
    return is_sample(name) or bool(_OLD_RELEASE.search(name))


def is_sample(name: str) -> bool:
    """Whether a file or directory of this name is a test or an example."""
    return bool(_SAMPLE.search(name))
