"""One command of a build, and which program it runs."""

import re
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from crddoc.readers.build.text import UNKNOWN_PART, is_wholly_unknown, resolve
from crddoc.regexes import lazy_regex

Words = tuple[str, ...]

# Programs that only start the next word as a program.
_WRAPPERS = frozenset(["env", "exec", "sudo", "time", "nice", "builtin"])
_GO_FLAGS_WITH_VALUES = frozenset(["-C", "-modfile", "-mod", "-tags", "-ldflags"])
_DOCKER_FLAGS_WITH_VALUES = frozenset(
    {"-v", "--volume", "-w", "--workdir", "-u", "--user", "-e", "--env", "--security-opt"}
    | {"--mount", "--name", "--net", "--network", "--platform", "--entrypoint"}
)
# What a container is told to run. Without one of these, its image is named after its program.
_RUN_IN_CONTAINERS = frozenset(["bash", "make", "go", "controller-gen", "kustomize", "yq", "jq"])
# What follows a program's name in `yq-v4.44.1`, `yq_linux_amd64`, `yq:4` or `$(YQ_BINARY)`.
_DECORATION = lazy_regex(r"(?:[@:]|-v?[0-9]|-⟦|-(?:linux|darwin|bin|binary|cmd|path|exec)\b).*")
_SYNONYMS = {"gsed": "sed", "gojq": "jq", "gmake": "make", "podman": "docker", "sh": "bash"}
_CHECKING = lazy_regex(r"(?<![a-z])(?:verify|check|lint|tests?|e2e)(?![a-z])")


class BuildLine(NamedTuple):
    """Where the build says something."""

    file: str
    line: int
    entry: str = ""  # what a person types to run it, such as `make manifests`

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def is_a_check(entry: str) -> bool:
    """Whether a job such as `make verify-crds` regenerates only on its way, and is poor advice."""
    return bool(_CHECKING.search(entry.rpartition(" ")[2].rpartition("/")[2]))


class Command(NamedTuple):
    """A command with its variables expanded and its quotes removed.

    Paths start at the tree's root. A pipe is a file outside the tree.
    """

    words: Words
    directory: str
    origin: BuildLine
    input: str = ""
    output: str = ""  # it is appended to: a `>` first empties it, with a command of no words
    may_be_skipped: bool = False  # by a `continue` or a condition in its loop
    may_fail: bool = False  # `|| true` follows it

    @property
    def program(self) -> str:
        """The tool's plain name, such as `yq` for `go run github.com/mikefarah/yq/v4@v4.44.1`."""
        return program_name(self.invocation[0]) if self.invocation else ""

    @property
    def arguments(self) -> Words:
        return self.invocation[1:]

    @property
    def invocation(self) -> Words:
        """The words from the tool's own on, without whatever starts it."""
        return _unwrapped(self.words)

    def path(self, word: str) -> str:
        return resolve(self.directory, word)


@lru_cache(maxsize=1024)
def program_name(word: str) -> str:
    name = re.sub(r"/v[0-9]+(?=@|$)", "", word.removesuffix("/main.go"))
    name = name.rstrip("/").rpartition("/")[2]
    if variable := UNKNOWN_PART.fullmatch(name):
        name = variable[1]
    name = _DECORATION.sub("", name.lower().replace("_", "-"))
    return _SYNONYMS.get(name, name)


@lru_cache(maxsize=1024)
def _unwrapped(words: Words) -> Words:
    while words and (inner := _started_by(words)) is not None:
        words = inner
    return words


def _started_by(words: Words) -> Words | None:
    """The command that a wrapper starts, or None if the words are no wrapper's."""
    program, rest = program_name(words[0]), words[1:]
    if program in _WRAPPERS:
        return tuple(dropwhile(lambda word: "=" in word or word.startswith("-"), rest))
    if program in ("mise", "aqua") and "--" in rest:
        return rest[rest.index("--") + 1 :]
    if program in ("uv", "poetry", "pipenv") and rest[:1] == ("run",):
        return _after_flags(rest[1:], frozenset(["--with", "--python"]))
    if program == "go":
        rest = _after_flags(rest, _GO_FLAGS_WITH_VALUES)
        if rest[:1] in (("run",), ("tool",)):
            return _after_flags(rest[1:], _GO_FLAGS_WITH_VALUES)
    if program == "docker" and rest[:1] == ("run",):
        return _in_container(rest[1:])
    return None


def _in_container(words: Words) -> Words:
    """What `docker run` starts, with the paths that its mounts have outside."""
    inside = _after_flags(words, _DOCKER_FLAGS_WITH_VALUES)
    flags = split_arguments(words[: len(words) - len(inside)], "-v --volume")
    for mount in flags.values("-v", "--volume"):
        outer, inner, *_ = [*mount.split(":"), ""]
        if inner.startswith("/"):
            path = re.compile(rf"(?<![^\s=]){re.escape(inner.rstrip('/'))}(?![^\s/])")
            inside = tuple(outer.join(path.split(word)) for word in inside)
    # Variables that hold more flags, or the image, may stand before the command.
    command = tuple(dropwhile(is_wholly_unknown, inside))
    for candidate in (command[1:], command):
        if candidate and program_name(candidate[0]) in _RUN_IN_CONTAINERS:
            return candidate
    return inside


def _after_flags(words: Words, with_values: frozenset[str]) -> Words:
    index = 0
    while index < len(words) and words[index].startswith("-"):
        index += 2 if words[index] in with_values else 1
    return words[index:]


class Arguments(NamedTuple):
    """A command line, split into flags and the rest."""

    flags: list[tuple[str, str]]  # each with its value, or with ""
    operands: list[str]

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.flags)

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self.flags if name in names]

    def value(self, *names: str) -> str:
        """The last value that one of these flags has, or nothing."""
        return "".join(self.values(*names)[-1:])


def split_arguments(words: Words, with_values: str = "") -> Arguments:
    """Split as most programs do. `with_values` lists the flags that take one, such as `-o --out`.

    Unlike getopt, this takes any flag that it has not been told of.
    """
    valued = with_values.split()
    found = Arguments([], [])
    pending = list(reversed(words))
    while pending:
        word = pending.pop()
        if word == "--":
            found.operands.extend(reversed(pending))
            break
        if word == "-" or not word.startswith("-"):
            found.operands.append(word)
            continue
        *switches, (name, value) = _flags_in(word, valued)
        if name in valued and not value and pending:
            value = pending.pop()
        found.flags.extend([*switches, (name, value)])
    return found


def _flags_in(word: str, valued: list[str]) -> list[tuple[str, str]]:
    """The flags in one word: `--out=x`, or a run of letters such as `-rf` and `-ojson`."""
    name, _, value = word.partition("=")
    if word.startswith("--") or name in valued:
        return [(name, value)]
    flags: list[tuple[str, str]] = []
    for position, letter in enumerate(word[1:], 2):
        if "-" + letter in valued:
            return [*flags, ("-" + letter, word[position:].removeprefix("="))]
        flags.append(("-" + letter, ""))
    return flags
