"""What a change did to a comment's lines, and when git first saw its wording."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property

from crddoc.errors import ReadError
from crddoc.files.changes import Changes
from crddoc.files.git import GitError, git, is_shallow
from crddoc.files.tree import Tree

_SHARED_BY_A_RENAME = 0.5
_WORD = re.compile(r"[A-Za-z0-9]+")


class History:
    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._origins: dict[str, str] = {}

    def touched_lines(self, path: str) -> Collection[int]:
        """The lines that the change added or edited. Those of a renamed file only moved."""
        if (origin := self._origin(path)) == path:
            return self._changes.touched_lines(path)
        unmatched = self._deleted[origin].copy()
        touched = set()
        for number, line in enumerate(self._changes.work.source(path).split(b"\n"), 1):
            unmatched[line] -= 1
            if unmatched[line] < 0:
                touched.add(number)
        return touched

    @cached_property
    def _deleted(self) -> dict[str, Counter[bytes]]:
        changes = self._changes
        paths = [p for p in changes.old_blobs if p.endswith(".go") and not changes.work.is_file(p)]
        return {path: _lines(changes.base_tree, path) for path in paths}

    def _origin(self, path: str) -> str:
        """The name that a file had before the change. git's own guess misses untracked files."""
        if path in self._changes.old_blobs:
            return path
        if path not in self._origins:
            lines = _lines(self._changes.work, path)
            shares = [(_share(lines, old), name) for name, old in self._deleted.items()]
            share, name = max(shares, default=(0.0, path))
            self._origins[path] = name if share >= _SHARED_BY_A_RENAME else path
        return self._origins[path]

    def first_written(self, path: str, wording: str) -> str:
        """The date of the commit that brought in some words, or "" if the clone cannot tell."""
        # However the words were wrapped or punctuated.
        pattern = "([^[:alnum:]]|[[:space:]])+".join(_WORD.findall(wording))
        root = self._changes.work.root
        options = (
            "--no-ext-diff",
            "--no-textconv",
            "--no-show-signature",
            "--no-patch",
            "--follow",
        )
        search = (*options, "--format=%as %p", "--pickaxe-regex", f"-S{pattern}")
        try:
            for commit, name in ((self._changes.base, self._origin(path)), ("HEAD", path)):
                if lines := git(root, "log", *search, commit, "--", name).decode().splitlines():
                    date, _, parents = lines[-1].partition(" ")
                    # A shallow clone's first commit seems to have written everything.
                    return date if parents or not is_shallow(root) else ""
        except GitError:
            pass  # a partial clone lacks the old blobs
        return ""


def _lines(tree: Tree, path: str) -> Counter[bytes]:
    try:
        return Counter(tree.source(path).split(b"\n"))
    except ReadError:
        return Counter()


def _share(first: Counter[bytes], second: Counter[bytes]) -> float:
    """How much of the larger file's text the two have in common."""
    sizes = [sum(len(line) * n for line, n in at.items()) for at in (first & second, first, second)]
    return sizes[0] / max(*sizes, 1)
