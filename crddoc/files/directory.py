"""A tree on disk."""

import errno
import os
import shlex
import stat
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from crddoc.errors import CrddocError, MissingFileError, ReadError
from crddoc.files.git import GitError, NoGitError, find_repository, git_with_warnings, records
from crddoc.files.patterns import Gitignores
from crddoc.files.tree import LEADS_OUT, LINK_LOOP, Tree, escapes, join, parent, refuse_oversized
from crddoc.regexes import lazy_regex

_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)
# On Windows a backslash or a drive would make a path lead elsewhere.
_NOT_IN_NAMES = lazy_regex(r"[\0\\:]" if os.name == "nt" else r"\0")
_UNOPENED = lazy_regex(r"(?m)^warning: could not open directory '(.*?)/?': (.*)")
_WITHOUT_GIT = (
    "git is not installed, so any tracked file that a .gitignore matches was left out; "
    "install git to have it checked"
)


class _Listing(NamedTuple):
    paths: list[str]
    unlisted: list[ReadError]


class Directory(Tree):
    """Any directory. It is listed by walking it, honouring `.gitignore` files."""

    def __init__(self, root: str, caveat: str = "") -> None:
        super().__init__()
        self.caveat = caveat  # why the listing may not be the repository's
        self.root = os.path.realpath(root)
        self._prefix = os.path.join(self.root, "")
        self._contained = {"": True}

    def paths(self) -> Sequence[str]:
        return self._listed.paths

    def unlisted(self) -> list[ReadError]:
        return self._listed.unlisted

    @cached_property
    def _listed(self) -> _Listing:
        listing = _Listing([], [])
        pending = [("", Gitignores())]
        while pending:
            prefix, ignores = pending.pop()
            try:
                ignores = ignores.entering(self, prefix)
                files, directories = self._not_ignored(prefix, ignores)
            except ReadError as error:
                listing.unlisted.append(error)
                continue
            listing.paths.extend(files)
            pending += [(directory, ignores) for directory in directories]
        listing.paths.sort()
        return listing

    def _not_ignored(self, prefix: str, ignores: Gitignores) -> tuple[list[str], list[str]]:
        """The files and the directories in one directory. A directory's name ends with `/`."""
        entries = {entry.name: entry for entry in self._entries(prefix.rstrip("/"))}
        if entries.pop(".git", None) and prefix and self.caveat:
            return [], []  # a submodule, which git would not list either
        files, directories = [], []
        for name, entry in entries.items():
            if entry.is_dir(follow_symlinks=False):
                directories.append(f"{prefix}{name}/")
            else:
                files.append(prefix + name)
        return ignores.kept(files), ignores.kept(directories)

    def _entries(self, directory: str) -> list[os.DirEntry[str]]:
        try:
            return list(os.scandir(self._prefix + directory)) if self._contains(directory) else []
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise ReadError(directory or ".", 0, str(error.strerror).lower()) from None

    def files_in(self, directory: str) -> list[str]:
        prefix = directory and directory + "/"
        entries = self._entries(directory)
        return sorted(prefix + e.name for e in entries if not e.is_dir(follow_symlinks=False))

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self._prefix + path) and self._contains(path)

    def is_directory(self, path: str) -> bool:
        return self._contains(path) and os.path.isdir(self._prefix + path)

    def is_link(self, path: str) -> bool:
        return os.path.islink(self._prefix + path)

    def link_text(self, link: str) -> str:
        return os.readlink(self._prefix + link)

    def _is_plain(self, path: str) -> bool:
        """Whether a path stays under the root, as long as its last step is no link."""
        is_name = not (_NOT_IN_NAMES.search(path) or path.endswith("/..") or escapes(path))
        return is_name and self._contains(parent(path))

    def _contains(self, path: str) -> bool:
        """Whether a path stays under the root, with every link on the way followed.

        `.git` counts as outside: it can hold credentials, and is no part of the sources.
        """
        if path not in self._contained:
            self._contained[path] = (
                _is_source_path(path)
                and self._contains(parent(path))
                and (not self.is_link(path) or self._leads_inside(path))
            )
        return self._contained[path]

    def _leads_inside(self, link: str) -> bool:
        real = os.path.realpath(self._prefix + link) + os.sep
        inside = real[len(self._prefix) :].replace(os.sep, "/")
        return real.startswith(self._prefix) and _is_source_path(inside)

    def read(self, path: str) -> bytes:
        full_path = self._prefix + path
        try:
            # This runs for thousands of files, so one lstat tells a link, the kind and the size.
            status = os.lstat(full_path) if self._is_plain(path) else None
            if status is None or stat.S_ISLNK(status.st_mode):
                if not self._contains(path):
                    raise ReadError(path, 0, LEADS_OUT)
                status = os.stat(full_path)
            if not stat.S_ISREG(status.st_mode):
                error_type = MissingFileError if stat.S_ISDIR(status.st_mode) else ReadError
                raise error_type(path, 0, "not a regular file")
            refuse_oversized(path, status.st_size)
            descriptor = os.open(full_path, _READ)
            try:
                return os.read(descriptor, status.st_size)
            finally:
                os.close(descriptor)
        except (FileNotFoundError, NotADirectoryError):
            raise MissingFileError(path, 0, "no such file") from None
        except OSError as error:
            cause = LINK_LOOP if error.errno == errno.ELOOP else str(error.strerror).lower()
            raise ReadError(path, 0, cause) from None


def _is_source_path(path: str) -> bool:
    return not (escapes(path) or _NOT_IN_NAMES.search(path) or "/.git/" in f"/{path.lower()}/")


class WorkTree(Directory):
    """A git work tree, which git lists far faster than a walk would."""

    @cached_property
    def _answer(self) -> tuple[list[str], str]:
        """Each file with a letter for its state, and git's warnings.

        The letter is in lower case where the index is told to assume that the file is unchanged.
        """
        options = ("--cached", "--deleted", "--others", "--exclude-standard")
        output, warnings = git_with_warnings(self.root, "ls-files", "-z", "-v", *options)
        return records(output), os.fsdecode(warnings)

    def _in_state(self, letters: str) -> list[str]:
        return [record[2:] for record in self._answer[0] if record[0] in letters]

    @cached_property
    def _listed(self) -> _Listing:
        files, warnings = self._answer
        # A conflicted file is listed once for each side, and a nested repository as `name/`.
        listed = {record[2:] for record in files if not record.endswith("/")}
        listed -= {path for path in self._in_state("Rr") if self._is_gone(path)}
        unlisted = [
            ReadError(path, 0, cause.lower()) for path, cause in _UNOPENED.findall(warnings)
        ]
        return _Listing(sorted(listed), unlisted)

    def _is_gone(self, path: str) -> bool:
        """git also calls a file deleted when it may not look into the file's directory."""
        try:
            os.lstat(self._prefix + path)
        except OSError as error:
            return not isinstance(error, PermissionError)
        return True

    def not_checked_out(self) -> Sequence[str]:
        return [path for path in self._in_state("Ss") if not self.is_file(path)]

    def unwatched(self) -> set[str]:
        """The files whose edits git does not look for: assume-unchanged and skip-worktree."""
        return set(self._in_state("hsS")).difference(self.not_checked_out())

    def unmerged(self) -> set[str]:
        return set(self._in_state("Mm"))

    def untracked(self) -> list[str]:
        return self._in_state("?")


def open_directory(path: str) -> tuple[Directory, str]:
    """The tree that holds a directory, and where the directory lies in it.

    The tree reaches up to the repository or the Go module, so that imports resolve.
    """
    if not os.path.isdir(path):
        cause = "not a directory" if os.path.exists(path) else "no such directory"
        raise CrddocError(f"{path}: {cause}")
    directory = os.path.realpath(path)
    if root := find_repository(directory):
        tree, scope = WorkTree(root), tree_path(directory, root)
        try:
            if any(listed.startswith(scope and scope + "/") for listed in tree.paths()):
                return tree, scope
        except NoGitError:
            return Directory(root, caveat=_WITHOUT_GIT), scope
        except GitError as error:
            raise CrddocError(
                f"git cannot list the files of {root}: {error}{_remedy(error, root)}"
            ) from None
    root = _module_root(directory) or directory
    return Directory(root), tree_path(directory, root)


def _remedy(error: GitError, root: str) -> str:
    if "dubious ownership" in str(error) or "unsafe repository" in str(error):
        return f"; allow it with `git config --global --add safe.directory {shlex.quote(root)}`"
    return "; mend the checkout, or check a copy that has no .git"


def tree_path(location: str, root: str) -> str:
    """A place on disk as a path of the tree at `root`. It may lie outside that tree."""
    return join("", os.path.relpath(location, root).replace(os.sep, "/"))


def real_path(path: str, root: str) -> str:
    """Where a path of the tree at `root` leads once every link is followed."""
    return tree_path(os.path.realpath(os.path.join(root, path)), root)


def _module_root(directory: str) -> str | None:
    while not os.path.isfile(os.path.join(directory, "go.mod")):
        directory, name = os.path.split(directory)
        if not name or os.path.exists(os.path.join(directory, ".git")):
            return None
    return directory
