"""Reads a command line of controller-gen."""

import re
from functools import cached_property

from crddoc.files.tree import Tree, ancestors, escapes, is_within, join, parent
from crddoc.readers.build.commands import Command, split_arguments
from crddoc.readers.build.files import build_text
from crddoc.readers.build.text import is_known, is_wholly_unknown, without_unset
from crddoc.readers.go.gomod import parse_mod_file
from crddoc.regexes import lazy_regex
from crddoc.rules.crds.recipes.model import GeneratorRun, PackagePattern

_OUTPUT = lazy_regex(r"output:(?:(crd|schemapatch):)?(dir|artifacts|stdout|none)\b[:=]?(.*)")
_OPTION = lazy_regex(r'(\w+)=(\{[^}]*\}|"[^"]*"|[^,]*)')
_DEFAULT_OUTPUT = "config/crd"
_TALKERS = ("echo", "printf", "grep", "sed")  # their arguments may quote a command


class GeneratorCall:
    """A command, read as a command line of controller-gen.

    Its arguments tell whether it is one, since the program is often a variable or a wrapper.
    """

    def __init__(self, command: Command) -> None:
        self._command = command
        self._words = [word.removeprefix("+") for word in command.arguments]

    @property
    def writes_crds(self) -> bool:
        if not self._starting_with("paths=", "output:") or self._command.program in _TALKERS:
            return False
        may_hide_generator = self._starting_with("output:crd:") and self._unknown_words
        return bool(self._generators or may_hide_generator) and self._output_rule[0] != "none"

    def run(self, modules: "GoModules") -> GeneratorRun:
        """The run without its release, which other files pin."""
        patterns = [modules.pattern(word, self._command) for word in self._known_packages]
        is_vendored = any("vendor/" in word for word in self._known_packages)
        return GeneratorRun(
            self._command.origin,
            self._output,
            tuple(filter(None, patterns)),
            tuple(self._options.items()),
            self._build_tags,
            self._imported_in,
            is_schemapatch=bool(self._starting_with("schemapatch")),
            may_fail=self._command.may_fail,
            has_unknown_options=self._has_unknown_options,
            has_unknown_packages=self._has_unknown_packages,
            reads_other_modules=self._has_unknown_packages or None in patterns or is_vendored,
        )

    def _starting_with(self, *prefixes: str) -> list[str]:
        return [word for word in self._words if word.startswith(prefixes)]

    @property
    def _unknown_words(self) -> list[str]:
        return list(filter(is_wholly_unknown, self._words))

    @property
    def _generators(self) -> list[str]:
        return [word for word in self._words if word.partition(":")[0] in ("crd", "schemapatch")]

    @property
    def _options(self) -> dict[str, str]:
        written = _OPTION.findall(",".join(self._generators))
        options = {name: value.strip('"') for name, value in written if is_known(value)}
        if "headerFile" in options:
            options["headerFile"] = self._command.path(options["headerFile"])
        return options

    @property
    def _written_tags(self) -> str:
        flag = "--load-build-tags"
        return ",".join(split_arguments(self._command.arguments, flag).values(flag))

    @property
    def _build_tags(self) -> tuple[str, ...] | None:
        tags = self._written_tags
        return tuple(re.findall(r"[\w.]+", tags)) if tags and is_known(tags) else None

    @property
    def _has_unknown_options(self) -> bool:
        return not is_known("".join([*self._generators, *self._unknown_words, self._written_tags]))

    @property
    def _packages(self) -> list[str]:
        """`paths=a`, `paths="a;b"` and `paths={a, b}` all name packages."""
        lists = (word.removeprefix("paths=") for word in self._starting_with("paths="))
        return re.findall(r'[^\s;,{}"]+', " ".join(lists))

    @property
    def _known_packages(self) -> list[str]:
        return list(filter(is_known, self._packages or ["."]))

    @property
    def _imported_in(self) -> str | None:
        names_directory = any(word.startswith((".", "/")) for word in self._known_packages)
        return None if names_directory or self._has_unknown_packages else self._command.directory

    @property
    def _has_unknown_packages(self) -> bool:
        """Beside some `paths=`, a variable that nothing sets is taken to add none."""
        unknown = "".join(self._unknown_words)
        may_add = without_unset(unknown) if self._packages else unknown
        return not is_known("".join([*self._packages, may_add])) or escapes(self._command.directory)

    @property
    def _output_rule(self) -> tuple[str, str]:
        """How and where CRDs are written. A rule for their generator beats the one for all."""
        rules = list(filter(None, map(_OUTPUT.fullmatch, self._words)))
        if self._starting_with("schemapatch"):
            rules = [rule for rule in rules if rule[1] != "crd"]
        if not rules:
            return "dir", _DEFAULT_OUTPUT
        _, kind, place = max(reversed(rules), key=lambda rule: bool(rule[1])).groups()
        if kind == "artifacts":
            place = dict(_OPTION.findall(place)).get("config", "")
        return kind, place.strip('"')

    @property
    def _output(self) -> str:
        kind, place = self._output_rule
        return "" if kind == "stdout" else self._command.path(place) or "."


class GoModules:
    """The Go modules of a tree."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @cached_property
    def files(self) -> list[str]:
        found = (path for path in self._tree.paths() if path.endswith("go.mod"))
        return [path for path in found if path == join(parent(path), "go.mod")]

    def of(self, path: str) -> str:
        """The `go.mod` of a file's module, or nothing."""
        above = (join(directory, "go.mod") for directory in ancestors(parent(path)))
        return next((file for file in above if file in self.files), "")

    def pattern(self, word: str, command: Command) -> PackagePattern | None:
        """A word of `paths=` as a directory of the tree. None if it names another module."""
        is_recursive = word.endswith("...")
        name = word.removesuffix("...")
        if name.startswith((".", "/")):
            # Given a directory, the generator also looks into each module below it.
            directory = command.path(parent(name) if name.endswith(".go") else name)
            return None if escapes(directory) else PackagePattern(directory, is_recursive)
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
