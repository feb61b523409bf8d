"""What every rule is given: one tree, its configuration and its Go packages."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

import re2

from crddoc.config import Config, load_config
from crddoc.errors import CrddocError, MissingFileError, ReadError
from crddoc.files.layout import DEPENDENCY_DIRECTORIES, go_sources
from crddoc.files.module_cache import ModuleCache
from crddoc.files.tree import Tree, parent
from crddoc.parallel import Progress, no_progress
from crddoc.readers.go.packages import Package, Workspace
from crddoc.readers.go.syntax import refuse_utf16

if TYPE_CHECKING:
    from crddoc.files.changes import Changes


GROUP_MARKER = b"+groupName"
GO_GENERATE = b"//go:generate"


class ApiPackages(NamedTuple):
    """The Go packages that have a group, and those that may have one and cannot be read."""

    packages: list[Package]
    broken: list[ReadError]


class Project:
    def __init__(
        self,
        tree: Tree,
        root: str,
        scope: str,
        config: Config,
        *,
        needles: Iterable[bytes] = (),
        modules: ModuleCache | None = None,
        changes: "Changes | None" = None,
        progress: Progress = no_progress,
    ) -> None:
        self.tree = tree
        self.root = root  # where the tree lies on disk
        self.scope = scope
        self.config = config
        self.changes = changes  # only with --since, and never for the base
        self.progress = progress
        self.modules = modules or ModuleCache()
        self.go = Workspace(tree, root, self.modules)
        # Byte strings that rules look for in Go files. One pass finds them all.
        self.needles = frozenset([GROUP_MARKER, GO_GENERATE, *needles])

    @cached_property
    def base(self) -> "Project | None":
        """The same project before the change, with --since."""
        if self.changes is None:
            return None
        tree, scope = self.changes.base_tree, self.changes.old_directory(self.scope)
        try:
            config = load_config(tree, scope)
        except CrddocError:
            config = self.config  # the change may be the one that mends it
        return Project(tree, self.root, scope, config, needles=self.needles, modules=self.modules)

    def with_tree(self, tree: Tree) -> "Project":
        """The same project with other files in it."""
        return Project(
            tree,
            self.root,
            self.scope,
            self.config,
            needles=self.needles,
            modules=self.modules,
            changes=self.changes,
            progress=self.progress,
        )

    def since(self, changes: "Changes") -> "Project":
        """The same project, with a base that `--since` did not give it."""
        place = (self.tree, self.root, self.scope, self.config)
        return Project(*place, needles=self.needles, modules=self.modules, changes=changes)

    @cached_property
    def paths(self) -> list[str]:
        """The files to check."""
        return self._to_check(self.tree.paths())

    @property
    def unlisted(self) -> list[ReadError]:
        """The directories that may hold more files to check, and could not be read."""
        return [error for error in self.tree.unlisted() if self._to_check([error.file + "/"])]

    def _to_check(self, paths: Sequence[str]) -> list[str]:
        """Those under the scope that are neither excluded nor vendored."""
        prefix = self.scope and self.scope + "/"
        paths = [path for path in paths if path.startswith(prefix)]
        for directory in DEPENDENCY_DIRECTORIES:
            paths = [path for path in paths if directory not in "/" + path[len(prefix) :]]
        if self.config.settings.exclude:
            paths = [path for path in paths if not self.config.excludes(path)]
        return paths

    @cached_property
    def go_paths(self) -> list[str]:
        """The Go files to check, without tests."""
        return go_sources(self.paths)

    def go_files_containing(self, needle: bytes) -> list[str]:
        """The Go files that hold one of the needles declared by the rules."""
        return self._go_search[0][needle]

    @property
    def unreadable_go_files(self) -> list[ReadError]:
        return self._go_search[1]

    @cached_property
    def _go_search(self) -> tuple[dict[bytes, list[str]], list[ReadError]]:
        hits: dict[bytes, list[str]] = {needle: [] for needle in self.needles}
        unreadable = []
        search = _searcher(self.needles)
        self.tree.warm(search, self.go_paths)
        for path in self.go_paths:
            try:
                for needle in self.tree.memo(search, path):
                    hits[needle].append(path)
            except MissingFileError:
                continue
            except ReadError as error:
                unreadable.append(error)
        return hits, unreadable

    @cached_property
    def api_directories(self) -> set[str]:
        """Those that may hold a package with a group. Nothing is parsed."""
        return set(map(parent, self.go_files_containing(GROUP_MARKER)))

    @cached_property
    def api(self) -> ApiPackages:
        """The packages that have a group."""
        found = ApiPackages([], [])
        marked = defaultdict(list)
        for path in self.go_files_containing(GROUP_MARKER):
            marked[parent(path)].append(path)
        for directory, paths in marked.items():
            try:
                package = self.go.package(directory)
                package.find_group_in(paths)
                if package.group:
                    found.packages.append(package)
            except ReadError as error:
                found.broken.append(error)
        return found

    def prepare_api(self) -> None:
        """Look through every file of the API on all cores, before work that needs them all."""
        self.go.prepare([path for path in self.go_paths if parent(path) in self.api_directories])


@cache
def _searcher(needles: frozenset[bytes]) -> Callable[[Tree, str], list[bytes]]:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # any bytes
    in_order = list(needles)
    all_at_once = re2.Set.SearchSet(options)
    for needle in in_order:
        all_at_once.Add(re2.escape(needle))
    all_at_once.Compile()

    def search(tree: Tree, path: str) -> list[bytes]:
        source = tree.read(path)
        refuse_utf16(source, path)
        return [in_order[index] for index in all_at_once.Match(source) or ()]

    return search
