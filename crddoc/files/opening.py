"""All that git is asked before a check. It needs no reader, so it can run while those load."""

import os
from typing import TYPE_CHECKING, NamedTuple

from crddoc.errors import CrddocError
from crddoc.files.directory import Directory, WorkTree, open_directory, tree_path
from crddoc.files.git import GitError, find_repository, git, work_tree_base
from crddoc.parallel import in_background

if TYPE_CHECKING:
    from crddoc.files.changes import Changes


class Opened(NamedTuple):
    """A tree, the directory in it to check, and with `--since` what has changed."""

    tree: Directory
    scope: str
    changes: "Changes | None" = None

    def path_of(self, file: str) -> str:
        """A file that the user has named, as a path of the tree. A link keeps its own name."""
        directory, name = os.path.split(os.path.abspath(file))
        return tree_path(os.path.join(os.path.realpath(directory), name), self.tree.root)


def open_tree(path: str, since: str | None = None, base: str | None = None) -> Opened:
    """`since` compares with the merge base of that revision, and `base` with the very commit."""
    if since is None and base is None:
        return Opened(*open_directory(path))
    from crddoc.files.changes import Changes

    root = find_repository(os.path.realpath(path)) or path
    finding_base = in_background(lambda: base or work_tree_base(root, since or ""))
    tree, scope = open_directory(path)
    if not isinstance(tree, WorkTree):
        raise CrddocError(f"--since needs a git repository: {_why_untracked(path)}")
    changes = Changes(tree, finding_base())
    changes.names  # noqa: B018 (it asks git for the old files, and for the links)
    return Opened(tree, scope, changes)


def _why_untracked(path: str) -> str:
    try:
        git(path, "rev-parse", "--git-dir")
    except GitError as error:
        return str(error)
    return f"git tracks nothing in {path}"
