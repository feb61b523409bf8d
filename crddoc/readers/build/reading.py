"""What everything that reads one build shares: the files, the subject, and a limit on the work."""

from bisect import bisect_left
from itertools import count

from crddoc import limits
from crddoc.files.tree import Tree, ancestors, escapes, join, parent
from crddoc.readers.build.subject import Subject
from crddoc.readers.build.text import absolute, glob_pattern, has_wildcard, resolve

_CHARACTERS_IN_A_STEP = 100


class TooElaborateError(Exception):
    """The build expands past the limit, so the rest of it is not read."""


class Reading:
    def __init__(self, tree: Tree, subject: Subject) -> None:
        self.tree = tree
        self.subject = subject
        self.stopped_at = ""  # a file that expanded past a limit
        self._steps = 0
        self._numbers = count(1)

    def spend(self, text: str = "") -> str:
        """Count one step, which made this text."""
        self._steps += 1 + len(text) // _CHARACTERS_IN_A_STEP
        if self._steps > limits.BUILD_STEPS:
            raise TooElaborateError
        return text

    def temporary_path(self) -> str:
        """A new path outside the tree, for a pipe or for `mktemp`."""
        return f"/temporary/{next(self._numbers)}"

    def is_file(self, path: str) -> bool:
        return not escapes(path) and self.tree.is_file(path)

    def is_directory(self, path: str) -> bool:
        return not path or bool(self._starting_with(path + "/")[:1])

    def through_links(self, path: str) -> str:
        """The path that git lists for one that leads through a link to a directory."""
        for link in filter(self._is_listed_link, ancestors(path)):
            target = join(parent(link), self.tree.link_text(link))
            if target and self.is_directory(target):
                return target + path.removeprefix(link)
        return path

    def _is_listed_link(self, path: str) -> bool:
        paths = self.tree.paths()
        index = bisect_left(paths, path)
        return path in paths[index : index + 1] and self.tree.is_link(path)

    def glob(self, pattern: str) -> list[str]:
        """The files and directories of the tree that a path with wildcards matches."""
        if not has_wildcard(pattern):
            return [pattern] if self.is_file(pattern) or self.is_directory(pattern) else []
        fixed = next(path for path in ancestors(pattern) if not has_wildcard(path))
        files = self._starting_with(fixed and fixed + "/")
        self.spend(" " * len(files))
        above = {path for directory in set(map(parent, files)) for path in ancestors(directory)}
        return sorted(filter(glob_pattern(pattern).fullmatch, {*files, *above} - {""}))

    def words_for(self, glob: str, directory: str) -> list[str]:
        """What a glob expands to for a command that runs in a directory."""
        found = self.glob(resolve(directory, glob))
        if glob.startswith(("/", "..")):
            return list(map(absolute, found))
        return [path.removeprefix(directory and directory + "/") for path in found]

    def _starting_with(self, prefix: str) -> list[str]:
        paths = self.tree.paths()
        return list(paths[bisect_left(paths, prefix) : bisect_left(paths, prefix + "\U0010ffff")])
