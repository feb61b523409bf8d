"""Path patterns as `.gitignore` spells them."""

import os
import re
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    from crddoc.files.tree import Tree


class Gitignores:
    """The `.gitignore` files that apply in one directory. A directory's path ends with `/`."""

    def __init__(self, nearest_first: Iterable[tuple[str, "GitIgnoreSpec"]] = ()) -> None:
        self._files = list(nearest_first)

    def entering(self, tree: "Tree", directory: str) -> "Gitignores":
        """Those that apply one directory further down."""
        if not tree.is_file(path := directory + ".gitignore"):
            return self
        return Gitignores([(directory, tree.memo(_read_gitignore, path)), *self._files])

    def match(self, path: str) -> bool:
        for directory, patterns in self._files:
            verdict = patterns.check_file(path.removeprefix(directory)).include
            if verdict is not None:
                return verdict
        return False

    def kept(self, paths: list[str]) -> list[str]:
        return [path for path in paths if not self.match(path)]


def _read_gitignore(tree: "Tree", path: str) -> "GitIgnoreSpec":
    lines = os.fsdecode(tree.source(path)).splitlines()
    return compile_patterns(filter(is_valid_pattern, lines))  # git passes over the others too


def compile_patterns(patterns: Iterable[str]) -> "GitIgnoreSpec":
    """Raises ValueError if a pattern is invalid."""
    from pathspec import GitIgnoreSpec

    # A row of stars means what two do, and would make the matcher take exponential time.
    shortened = (re.sub(r"\*{3,}", "**", pattern) for pattern in patterns)
    try:
        with warnings.catch_warnings(action="ignore"):  # `re` warns of `[[`, which git allows
            return GitIgnoreSpec.from_lines(shortened)
    except re.error as error:
        raise ValueError(str(error)) from None


def is_valid_pattern(pattern: str) -> bool:
    try:
        compile_patterns([pattern])
    except ValueError:
        return False
    return True
