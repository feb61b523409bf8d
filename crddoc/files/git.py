"""Runs git's plumbing so that it executes, fetches and writes nothing."""

import os
import re
import subprocess
from collections.abc import Collection, Mapping

from crddoc.errors import CrddocError

_OPTIONS = (
    "--no-pager",
    "--literal-pathspecs",
    *("-c", "core.fsmonitor=false"),
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "core.quotePath=false"),
)
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
# Allowing no protocol stops a partial clone from fetching on a git without GIT_NO_LAZY_FETCH.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
# Hooks export these relative to their own working directory, and we choose the repository.
LOCATING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR")
_DROPPED = (*LOCATING_VARIABLES, "GIT_DIFF_OPTS", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")

UNFILTER = "in a partial clone, get it with `git fetch --refetch --no-filter`"
_SHALLOW = (
    "this clone is shallow, so run `git fetch --unshallow` "
    "(in GitHub Actions, check out with `fetch-depth: 0`)"
)


class GitError(CrddocError):
    """git failed; the message is in its own words."""


class NoGitError(GitError):
    """git is not installed."""


def unreadable_commit(commit: str, error: GitError) -> CrddocError:
    return CrddocError(f"cannot read commit {commit}: {error}; {UNFILTER}")


def git(
    directory: str,
    *arguments: str,
    stdin: bytes = b"",
    config: Mapping[str, str] | None = None,
    may_fetch: bool = False,
) -> bytes:
    return git_with_warnings(
        directory, *arguments, stdin=stdin, config=config, may_fetch=may_fetch
    )[0]


def git_with_warnings(
    directory: str,
    *arguments: str,
    stdin: bytes = b"",
    config: Mapping[str, str] | None = None,
    may_fetch: bool = False,
) -> tuple[bytes, bytes]:
    environment = _environment(may_fetch) | _config_variables(config or {})
    command = ["git", "-C", directory, *_OPTIONS, *arguments]
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, env=environment)
    except FileNotFoundError:
        raise NoGitError("cannot run git: it is not installed") from None
    except OSError as error:
        raise GitError(f"cannot run git: {error.strerror}") from None
    if done.returncode:
        raise GitError(_complaint(done.stderr) or f"git {arguments[0]} failed")
    return done.stdout, done.stderr


def _environment(may_fetch: bool) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in _DROPPED}
    return inherited | _ENVIRONMENT | ({} if may_fetch else _OFFLINE)


def _complaint(stderr: bytes) -> str:
    """git's first fatal line, or else its last line."""
    lines = stderr.decode(errors="replace").strip().split("\n")
    fatal = (line.removeprefix("fatal: ") for line in lines if line.startswith("fatal: "))
    return next(fatal, lines[-1])


def _config_variables(config: Mapping[str, str]) -> dict[str, str]:
    """Environment variables that add to git's configuration. Unlike `-c`, they take any key."""
    variables = {}
    count = os.environ.get("GIT_CONFIG_COUNT", "").strip()
    for index, (key, value) in enumerate(config.items(), int(count) if count.isdecimal() else 0):
        variables[f"GIT_CONFIG_KEY_{index}"] = key
        variables[f"GIT_CONFIG_VALUE_{index}"] = value
        variables["GIT_CONFIG_COUNT"] = str(index + 1)
    return variables


def records(output: bytes) -> list[str]:
    """The records of a command run with `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


def find_repository(directory: str) -> str | None:
    """The top of the work tree that holds a directory, if one does."""
    while not os.path.exists(os.path.join(directory, ".git")):
        directory, name = os.path.split(directory)
        if not name:
            return None
    return directory


def config_keys(root: str) -> list[str]:
    return records(git(root, "config", "--list", "--name-only", "-z"))


def without_filters(root: str) -> dict[str, str]:
    """Configuration that switches off the filters git would run on work tree files."""
    drivers = {key.rpartition(".")[0] for key in config_keys(root) if key.startswith("filter.")}
    off = {"clean": "", "process": "", "required": "false"}
    return {f"{driver}.{key}": value for driver in drivers for key, value in off.items()}


def is_shallow(root: str) -> bool:
    return git(root, "rev-parse", "--is-shallow-repository").strip() == b"true"


def find_commits(root: str, *revisions: str) -> list[str | None]:
    """The commit that each revision names, where this clone has it."""
    # On stdin a name cannot be an option or a range.
    request = os.fsencode("\n".join(map(_as_commit, revisions)))
    try:
        answers = git(root, "cat-file", "--batch-check", stdin=request).decode(errors="replace")
    except GitError:
        if len(revisions) == 1:
            return [None]
        return [find_commit(root, one) for one in revisions]  # to learn which it gave up at
    matches = (re.fullmatch(r"([0-9a-f]+) commit \d+", line) for line in answers.split("\n")[:-1])
    return [match[1] if match else None for match in matches]


def _as_commit(revision: str) -> str:
    if revision.startswith("-"):
        raise CrddocError(f"{revision!r} is not a revision: it starts with a dash")
    if "\n" in revision:
        raise CrddocError(f"unknown revision {revision!r}: it has a line break")
    # `:/text` would search for the suffix too.
    return revision if revision.startswith(":/") else revision + "^{commit}"


def find_commit(root: str, revision: str) -> str | None:
    return find_commits(root, revision)[0]


def resolve(root: str, revision: str) -> str:
    """The commit that a revision names."""
    if commit := find_commit(root, revision):
        return commit
    remedy = _SHALLOW if is_shallow(root) else "check the spelling, or get it with `git fetch`"
    raise CrddocError(f"unknown revision {revision!r}: {remedy}")


def last_change(root: str, files: Collection[str]) -> str:
    """The newest commit of this clone that changed one of some files, or nothing."""
    paths = "".join(f"{file}\n" for file in files if "\n" not in file)
    request = os.fsencode(f"HEAD\n--\n{paths}")
    return git(root, "rev-list", "--max-count=1", "--stdin", stdin=request).decode().strip()


def merge_base(root: str, first: str, second: str, *optional: str) -> str:
    """The merge base of `first` and a merge of the others, of which `optional` need not exist."""
    one, other, *more = find_commits(root, first, second, *optional)
    commits = one or resolve(root, first), other or resolve(root, second), *filter(None, more)
    try:
        return git(root, "merge-base", *commits).decode().strip()
    except GitError:
        cause = _SHALLOW if is_shallow(root) else "they are unrelated"
        raise CrddocError(f"no merge base of {first!r} and {second!r}: {cause}") from None


def work_tree_base(root: str, revision: str) -> str:
    """The merge base of a revision and the work tree, which may hold an unfinished merge."""
    return merge_base(root, revision, "HEAD", "MERGE_HEAD")
