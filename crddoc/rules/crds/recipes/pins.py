"""Finds which release of controller-gen a run uses.

A wrong pin is a false error, so the kinds of evidence are tried from the surest down, and pins
that disagree count as none.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from crddoc.files.layout import is_in_tests
from crddoc.files.tree import ancestors, is_within, join, parent, shared_depth
from crddoc.readers.build.commands import BuildLine, Command
from crddoc.readers.build.files import build_text
from crddoc.readers.build.make import Make
from crddoc.readers.build.outputs import module_file
from crddoc.readers.build.reader import BuildReader, Job
from crddoc.readers.go.gomod import parse_mod_file
from crddoc.rules.crds.recipes.runs import GoModules

_MODULE = "sigs.k8s.io/controller-tools"
_PACKAGE = _MODULE + "/cmd/controller-gen"
_VERSION = r"v?(0\.[0-9]+\.[0-9]+(?:-[0-9a-z.-]*[0-9a-z])?)(?![\w.])"
# The tool's name with its version: `x@v0.1.2`, `bin/x-v0.1.2`, `x,v0.1.2`, `"x" = "0.1.2"`.
_NAMED_VERSION = re.compile(
    rf"""(?i)controller[-_](?:gen|tools)(?:[-_]ver(?:sion)?|/releases/download)?"""
    rf"""[-@/,:=?"' \t]{{1,40}}{_VERSION}"""
)
_VERSION_VARIABLE = re.compile(r"(?i)controller[-_]?(?:gen|tools)[-_]ver(?:sion)?")
_INSTALLS = re.compile(r"\b(?:install|build|get)\b")
_TOOL_LISTS = (
    *("mise.toml", ".mise.toml", ".config/mise.toml", ".tool-versions"),
    *("aqua.yaml", ".aqua.yaml", ".aqua/aqua.yaml", "aqua/aqua.yaml", "devbox.json"),
)


class GeneratorPin(NamedTuple):
    version: str
    origin: BuildLine


class GeneratorPins:
    def __init__(self, reader: BuildReader, modules: GoModules) -> None:
        self._reader = reader
        self._tree = reader.reading.tree
        self._modules = modules
        self._in_make: dict[Make, list[GeneratorPin]] = {}

    def of(self, command: Command, job: Job) -> GeneratorPin | None:
        kinds: list[Callable[[Command], Iterable[GeneratorPin]]] = [
            self._in_the_command,
            self._of_the_module_it_runs_in,
            lambda _: (pin for other in job for pin in self._installed_by_command(other)),
            self._of_its_makefile,
            self._in_tool_lists,
            self._of_tool_modules,
            self._in_other_build_files,
        ]
        for kind in kinds:
            if pins := list(kind(command)):
                return pins[0] if len({pin.version for pin in pins}) == 1 else None
        return None

    def _in_the_command(self, command: Command) -> Iterator[GeneratorPin]:
        """`go run ...@v0.1.2`, or `bin/controller-gen-v0.1.2`."""
        for version in _versions_in(command.invocation[0]):
            yield self._traced(GeneratorPin(version, command.origin), command)

    def _of_the_module_it_runs_in(self, command: Command) -> Iterator[GeneratorPin]:
        """`go run` and `go tool` take the version that the module requires."""
        if "@" in command.invocation[0]:
            yield GeneratorPin("", command.origin)  # such as `@latest`, which nothing can pin
        elif {"run", "tool"} & set(command.words) and command.program == "controller-gen":
            yield from self._required_by(module_file(command, self._reader.reading))

    def _of_its_makefile(self, command: Command) -> list[GeneratorPin]:
        """What the Makefile installs, or else what its variables say."""
        if not (make := self._make_of(command)):
            return []
        if make not in self._in_make:
            installed = [self._traced(pin, command) for pin in self._installed_by(make)]
            self._in_make[make] = installed or list(self._named_in(make))
        return self._in_make[make]

    def _make_of(self, command: Command) -> Make | None:
        makes = self._reader.makes
        holding = [make for make in makes if command.origin.file in make.files]
        around = [make for make in makes if is_within(command.directory, make.directory)]
        return max(holding[:1] or around, key=lambda make: len(make.directory), default=None)

    def _installed_by(self, make: Make) -> Iterator[GeneratorPin]:
        for name, target in make.targets.items():
            written = " ".join([name, *(text for _, text in target.recipe)])
            if "controller-gen" in name or _PACKAGE in written:
                for origin, text in make.recipe(name, {}):
                    yield from self._installed_at(origin, text, make.directory)

    def _installed_at(self, origin: BuildLine, text: str, directory: str) -> Iterator[GeneratorPin]:
        if versions := _versions_in(text):
            yield from (GeneratorPin(version, origin) for version in versions)
        elif _PACKAGE in text:
            for command in self._reader.job_of(text, origin, directory):
                yield from self._installed_by_command(command)

    def _installed_by_command(self, command: Command) -> Iterator[GeneratorPin]:
        words = " ".join(command.words)
        if command.program != "go" or _PACKAGE not in words or not _INSTALLS.search(words):
            return
        if _PACKAGE + "@" not in words:
            yield from self._required_by(module_file(command, self._reader.reading))
        elif "⟦" not in words.partition(_PACKAGE)[2]:
            yield GeneratorPin("".join(_versions_in(words)), command.origin)

    def _named_in(self, make: Make) -> Iterator[GeneratorPin]:
        for name, origin in make.variables.origins().items():
            if _VERSION_VARIABLE.fullmatch(name):
                versions = _versions_in(f"{name}={make.variables.value(name)}")
                yield from (GeneratorPin(version, origin) for version in versions)
        for file in make.files:
            yield from self._written_in(file, but_not=_VERSION_VARIABLE)

    def _traced(self, pin: GeneratorPin, command: Command) -> GeneratorPin:
        """The pin at the variable that holds its version, which is the line that people edit."""
        make = self._make_of(command)
        variables = self._named_in(make) if make and not pin.origin.file.endswith(".mod") else ()
        return next((each for each in variables if each.version == pin.version), pin)

    def _in_tool_lists(self, command: Command) -> Iterator[GeneratorPin]:
        """The files of mise, asdf, aqua and devbox."""
        for directory in ancestors(command.directory):
            for name in _TOOL_LISTS:
                if self._reader.reading.is_file(file := join(directory, name)):
                    yield from self._written_in(file)

    def _of_tool_modules(self, command: Command) -> list[GeneratorPin]:
        """The nearest modules that require the generator as a tool, and not only as a library."""

        def nearness(pin: GeneratorPin) -> int:
            return shared_depth(parent(pin.origin.file), command.directory)

        nearest = max(map(nearness, self._tool_modules), default=0)
        return [pin for pin in self._tool_modules if nearness(pin) == nearest]

    @cached_property
    def _tool_modules(self) -> list[GeneratorPin]:
        paths = self._tree.paths()
        importers = [path for path in paths if path.endswith(("tools.go", "tool.go", ".mod"))]
        found: list[GeneratorPin] = []
        for path in importers:
            if "vendor/" not in path and _PACKAGE in build_text(self._tree, path):
                above = (join(each, "go.mod") for each in ancestors(parent(path)))
                nearest = next((file for file in above if file in self._modules.files), "")
                found += self._required_by(path if path.endswith(".mod") else nearest)
        return found

    def _in_other_build_files(self, command: Command) -> Iterator[GeneratorPin]:
        """What puts a program on the PATH, such as the Dockerfile of the build's image."""
        if "/" in command.invocation[0]:
            return
        for kind, paths in self._reader.files.items():
            for path in paths:
                if kind != "make" and not is_in_tests(parent(path)):
                    yield from self._written_in(path)

    def _written_in(
        self, file: str, but_not: re.Pattern[str] | None = None
    ) -> Iterator[GeneratorPin]:
        text = self._tree.memo(build_text, file)
        for match in (
            _NAMED_VERSION.finditer(text) if "ontroller" in text or "ONTROLLER" in text else ()
        ):
            line = text[text.rfind("\n", 0, match.start()) + 1 : match.end()]
            if "#" not in line and "echo" not in line and not (but_not and but_not.search(line)):
                yield GeneratorPin(
                    _canonical(match[1]), BuildLine(file, text.count("\n", 0, match.end()) + 1)
                )

    def _required_by(self, file: str) -> Iterator[GeneratorPin]:
        module = parse_mod_file(build_text(self._tree, file)) if file else None
        if module and (required := module.requires.get(_MODULE)):
            yield GeneratorPin(required.version, BuildLine(file, required.line))


def _versions_in(text: str) -> list[str]:
    return [_canonical(version) for version in _NAMED_VERSION.findall(text)]


def _canonical(version: str) -> str:
    """With a `v`, and without a file name's `-linux-amd64` or a distribution's `-r1`."""
    return "v" + re.sub(r"-(?!alpha|beta|rc|0\.[0-9]{14}).*", "", version)
