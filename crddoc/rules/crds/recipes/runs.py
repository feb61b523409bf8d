"""Reads a command line of controller-gen."""

import re
from collections.abc import Iterator
from functools import cached_property

from crddoc.files.tree import Tree, ancestors, escapes, is_within, join, parent
from crddoc.readers.build.commands import Command, split_arguments
from crddoc.readers.build.files import build_text
from crddoc.readers.build.text import has_wildcard, is_known, is_wholly_unknown
from crddoc.readers.go.gomod import parse_mod_file
from crddoc.rules.crds.recipes.model import GeneratorRun, PackagePattern

_OUTPUT = re.compile(r"output:(?:(crd|schemapatch):)?(dir|artifacts|stdout|none)\b[:=]?(.*)")
_OPTION = re.compile(r'(\w+)=(\{[^}]*\}|"[^"]*"|[^,]*)')
_DEFAULT_OUTPUT = "config/crd"
_TALKERS = ("echo", "printf", "grep", "sed")  # their arguments may quote a command


def writes_crds(command: Command) -> bool:
    """Whether a command has controller-gen write CRDs.

    Its arguments tell that best, since the program is often a variable, a wrapper or an image.
    """
    words = _options(command)
    if command.program in _TALKERS or not any(w.startswith(("paths=", "output:")) for w in words):
        return False
    if _output_rule(words)[0] == "none":
        return False
    names_output = any(word.startswith("output:crd:") for word in words)
    return bool(_generators(words)) or (names_output and _has_unknown_word(words))


def generator_run(command: Command, modules: "GoModules") -> GeneratorRun:
    """A command that `writes_crds`, without the release, which other files pin."""
    words = _options(command)
    patterns = list(_package_words(words)) or ["."]
    packages = [modules.pattern(word, command) for word in patterns if is_known(word)]
    options = dict(option for word in _generators(words) for option in _OPTION.findall(word))
    known = {name: value.strip('"') for name, value in options.items() if is_known(value)}
    if "headerFile" in known:
        known["headerFile"] = command.path(known["headerFile"])
    tags = split_arguments(command.arguments, "--load-build-tags").values("--load-build-tags")
    has_unknown_word = _has_unknown_word(words)
    has_unknown_packages = len(packages) < len(patterns) or (has_unknown_word and patterns == ["."])
    return GeneratorRun(
        command.origin,
        _output_directory(command, words),
        tuple(package for package in packages if package),
        tuple(known.items()),
        tuple(re.findall(r"[\w.]+", ",".join(tags))) if tags and is_known("".join(tags)) else None,
        is_schemapatch=any(word.startswith("schemapatch") for word in words),
        has_unknown_options=has_unknown_word or not is_known("".join(_generators(words) + tags)),
        has_unknown_packages=has_unknown_packages or escapes(command.directory),
        reads_other_modules=has_unknown_packages or None in packages,
    )


def _options(command: Command) -> list[str]:
    return [word.removeprefix("+") for word in command.arguments]


def _generators(words: list[str]) -> list[str]:
    return [word for word in words if word.partition(":")[0] in ("crd", "schemapatch")]


def _has_unknown_word(words: list[str]) -> bool:
    return any(map(is_wholly_unknown, words))


def _package_words(words: list[str]) -> Iterator[str]:
    """`paths=a`, `paths="a;b"` and `paths={a, b}` all name packages."""
    for word in words:
        if word.startswith("paths="):
            yield from re.findall(r'[^\s;,{}"]+', word.removeprefix("paths="))


def _output_rule(words: list[str]) -> tuple[str, str]:
    """How and where CRDs are written. A rule for their generator beats the one for all."""
    rules = [match for word in words if (match := _OUTPUT.fullmatch(word))]
    if not rules:
        return "dir", _DEFAULT_OUTPUT
    rule = max(reversed(rules), key=lambda match: bool(match[1]))
    place = dict(_OPTION.findall(rule[3])).get("config", "") if rule[2] == "artifacts" else rule[3]
    return rule[2], place.strip('"')


def _output_directory(command: Command, words: list[str]) -> str:
    kind, place = _output_rule(words)
    return "" if kind == "stdout" else command.path(place) or "."


class GoModules:
    """The Go modules of a tree."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @cached_property
    def files(self) -> list[str]:
        found = (path for path in self._tree.paths() if path.endswith("go.mod"))
        return [path for path in found if path == join(parent(path), "go.mod")]

    def pattern(self, word: str, command: Command) -> PackagePattern | None:
        """A word of `paths=` as a directory of the tree. None if it names another module."""
        is_recursive = word.endswith("...")
        name = word.removesuffix("...")
        if not name or name.startswith((".", "/")):
            directory = command.path(name)
            if has_wildcard(directory) or escapes(directory):
                return None
            # Given a directory, the generator looks into each module below it.
            return PackagePattern(
                parent(directory) if name.endswith(".go") else directory, is_recursive
            )
        imported = self._directory_of(name.rstrip("/"))
        if imported is None:
            return None
        below = (parent(file) for file in self.files if is_within(parent(file), imported))
        return PackagePattern(imported, is_recursive, tuple(set(below) - set(ancestors(imported))))

    def _directory_of(self, import_path: str) -> str | None:
        for module in ancestors(import_path):
            if module in self._directories:
                return join(self._directories[module], import_path.removeprefix(module).lstrip("/"))
        return None

    @cached_property
    def _directories(self) -> dict[str, str]:
        """By module path."""
        names = ((parse_mod_file(build_text(self._tree, file)).module, file) for file in self.files)
        return {name: parent(file) for name, file in names if name}
