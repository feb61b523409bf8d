"""Runs git's plumbing so that it executes, fetches and writes nothing."""

import os
import subprocess
from collections.abc import Mapping

from crddoc.errors import CrddocError

_OPTIONS = (
    "--no-pager",
    "--literal-pathspecs",
    *("-c", "core.fsmonitor=false"),
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "core.quotePath=false"),
)
# Allowing no protocol stops a partial clone from fetching on a git without GIT_NO_LAZY_FETCH.
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# Hooks export these relative to their own working directory, and we choose the repository.
_DROPPED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_DIFF_OPTS")


class GitError(CrddocError):
    """git failed; the message is its own last line."""


def git(
    directory: str, *arguments: str, stdin: bytes = b"", config: Mapping[str, str] | None = None
) -> bytes:
    environment = {k: v for k, v in os.environ.items() if k not in _DROPPED} | _ENVIRONMENT
    first = int(environment.get("GIT_CONFIG_COUNT") or 0)
    for index, (key, value) in enumerate((config or {}).items(), first):
        environment[f"GIT_CONFIG_KEY_{index}"] = key
        environment[f"GIT_CONFIG_VALUE_{index}"] = value
        environment["GIT_CONFIG_COUNT"] = str(index + 1)
    command = ["git", "-C", directory, *_OPTIONS, *arguments]
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, env=environment)
    except OSError as error:
        raise GitError(f"cannot run git: {error.strerror}") from None
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        fatal = [line for line in lines if line.startswith("fatal: ")] or lines[-1:]
        raise GitError(fatal[0].removeprefix("fatal: ") if fatal else f"git {arguments[0]} failed")
    return done.stdout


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


def without_filters(root: str) -> dict[str, str]:
    """Configuration that switches off the filters git would run on work tree files."""
    keys = records(git(root, "config", "--list", "--name-only", "-z"))
    drivers = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
    off = {"clean": "", "process": "", "required": "false"}
    return {f"{driver}.{key}": value for driver in drivers for key, value in off.items()}


def is_shallow(root: str) -> bool:
    return git(root, "rev-parse", "--is-shallow-repository").strip() == b"true"


_DEEPEN = "run `git fetch --unshallow` (in GitHub Actions, check out with `fetch-depth: 0`)"


def resolve(root: str, revision: str) -> str:
    """The commit that a revision names."""
    if revision.startswith("-"):
        raise CrddocError(f"{revision!r} is not a revision: it starts with a dash")
    try:
        return git(root, "rev-parse", "--verify", f"{revision}^{{commit}}").decode().strip()
    except GitError:
        remedy = (
            f"this clone is shallow, so {_DEEPEN}"
            if is_shallow(root)
            else "check the spelling, or get it with `git fetch`"
        )
        raise CrddocError(f"unknown revision {revision!r}: {remedy}") from None


def merge_base(root: str, first: str, second: str) -> str:
    commits = resolve(root, first), resolve(root, second)
    try:
        return git(root, "merge-base", *commits).decode().strip()
    except GitError:
        cause = f"this clone is shallow, so {_DEEPEN}" if is_shallow(root) else "they are unrelated"
        raise CrddocError(f"no merge base of {first!r} and {second!r}: {cause}") from None
