"""Finds which release of controller-gen a run uses.

A wrong pin is a false error, so the kinds of evidence are tried from the surest down, and pins
that disagree count as none.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from posixpath import basename
from typing import NamedTuple

from crddoc.files.layout import is_in_tests
from crddoc.files.tree import ancestors, is_within, join, parent, shared_depth
from crddoc.readers.build.commands import BuildLine, Command
from crddoc.readers.build.files import build_text, script_text
from crddoc.readers.build.make import Make
from crddoc.readers.build.outputs import module_file
from crddoc.readers.build.reader import BuildReader, Job
from crddoc.readers.build.text import is_known, resolve
from crddoc.readers.go.gomod import parse_mod_file
from crddoc.regexes import lazy_regex
from crddoc.rules.crds.recipes.runs import GoModules

_MODULE = "sigs.k8s.io/controller-tools"
_PACKAGE = _MODULE + "/cmd/controller-gen"
# The tool's name with its version: `x@v0.1.2`, `bin/x-v0.1.2`, `x_version=0.1.2`, `"x" = "0.1.2"`.
# What follows, such as `-linux-amd64` or a distribution's `-r1`, is no part of it.
_NAMED_VERSION = lazy_regex(
    r"controller[-_]?(?:gen|tools)(?:[-_]ver(?:sion)?|/releases/download)?"
    r"""[-@/,:=?"' \t]{1,40}v?(0\.[0-9]+\.[0-9]+(?:-(?:alpha|beta|rc|0\.)[\w.-]*)?)(?![\w.])"""
)
# A make variable that reads the version from a `go.mod`.
_LOOKUP = lazy_regex(r"\$\(shell (?:awk|cat|grep|sed)\b.*? <?([^\s<]*go\.mod)")
_WITH_OWN_TOOLS = ("dagger", "bazel", "nix")  # they fetch a generator that no Makefile pins
_TOOL_FILES = ("tools.go", "tool.go", ".mod")  # where a Go module names its tools
_TOOL_LISTS = (
    *("mise.toml", ".mise.toml", ".config/mise.toml", ".tool-versions"),
    *("aqua.yaml", ".aqua.yaml", ".aqua/aqua.yaml", "aqua/aqua.yaml"),
    *("devbox.json", "devbox.lock"),
)


class GeneratorPin(NamedTuple):
    version: str  # none for `@latest` and the like
    origin: BuildLine


class GeneratorPins:
    def __init__(self, reader: BuildReader, modules: GoModules) -> None:
        self._reader = reader
        self._tree = reader.reading.tree
        self._modules = modules
        self._installed: dict[Make, list[GeneratorPin]] = {}

    def of(self, command: Command, job: Job) -> GeneratorPin | None:
        if command.program in _WITH_OWN_TOOLS:
            return None
        make = self._make_of(command)
        variables = list(self._in_variables(make)) if make else []
        for evidence in self._evidence(command, job, make, variables):
            pins = list(evidence)
            if len({pin.version for pin in pins}) > 1:
                return None
            if pins:
                return _at_its_variable(pins[0], variables) if pins[0].version else None
        return None

    def _evidence(
        self, command: Command, job: Job, make: Make | None, variables: list[GeneratorPin]
    ) -> Iterator[Iterable[GeneratorPin]]:
        """Each kind is only looked for once the ones before it have given nothing."""
        yield self._named_by(command)
        yield (pin for other in job for pin in self._installed_by(other))
        if make:
            yield self._installed_in(make)
            yield variables
            yield (pin for file in make.files for pin in self._written_in(file))
            yield (pin for path in self._install_scripts(make) for pin in self._in_script(path))
        yield self._in_tool_lists(command.directory)
        yield self._in_nearest_tool_modules(command.directory)
        if "/" not in command.invocation[0]:
            yield self._put_on_the_path()
        yield self._written_in(command.origin.file)

    def _make_of(self, command: Command) -> Make | None:
        """The Makefile that holds a command, or else the nearest above its directory."""
        makes = self._reader.makes
        holding = [make for make in makes if command.origin.file in make.files]
        above = [make for make in makes if is_within(command.directory, make.directory)]
        return max(holding[:1] or above, key=lambda make: len(make.directory), default=None)

    def _named_by(self, command: Command) -> Iterable[GeneratorPin]:
        """`go run` and `go tool` take the version that is named, or else the module's."""
        program = command.invocation[0]
        if _versions_in(program) or "@" in program:
            return [_pin_in(program, command.origin)]
        is_run_by_go = "run" in command.words or "tool" in command.words
        if is_run_by_go and command.program == "controller-gen":
            return self._required_by(module_file(command, self._reader.reading))
        return []

    def _installed_by(self, command: Command) -> Iterable[GeneratorPin]:
        """`go install` or `go build`."""
        package = next((word for word in command.words if _PACKAGE in word), "")
        if command.program != "go" or not package or not is_known(package):
            return []
        if "@" in package:
            return [_pin_in(package, command.origin)]
        return self._required_by(module_file(command, self._reader.reading))

    def _installed_in(self, make: Make) -> list[GeneratorPin]:
        if make not in self._installed:
            self._installed[make] = [
                pin
                for name, target in make.targets.items()
                if "controller-gen" in name or any(_PACKAGE in text for _, text in target.recipe)
                for origin, text in make.recipe(name, {})
                for pin in self._installed_at(origin, text, make.directory)
            ]
        return self._installed[make]

    def _installed_at(self, origin: BuildLine, text: str, directory: str) -> list[GeneratorPin]:
        if _versions_in(text) or _PACKAGE not in text:
            return [GeneratorPin(version, origin) for version in _versions_in(text)]
        commands = self._reader.job_of(text, origin, directory)
        return [pin for command in commands for pin in self._installed_by(command)]

    def _install_scripts(self, make: Make) -> Iterator[str]:
        """Those that name the generator's package, and that a Makefile names in turn."""
        makefiles = "".join(self._tree.memo(build_text, file) for file in make.files)
        for path in self._reader.files.get("script", []):
            is_named = basename(path) in makefiles and is_within(path, make.directory)
            if is_named and _PACKAGE in self._tree.memo(script_text, path):
                yield path

    def _in_script(self, path: str) -> Iterator[GeneratorPin]:
        """The command that installs it may be an argument of a function such as `retry`."""
        text = self._tree.memo(script_text, path)
        for command in self._reader.job_of(text, BuildLine(path, 1), parent(path)):
            words = " ".join(command.words)
            if f"install {_PACKAGE}@" in words and command.program != "echo":
                yield _pin_in(words, command.origin)

    def _in_variables(self, make: Make) -> Iterator[GeneratorPin]:
        """Such as `CONTROLLER_TOOLS_VERSION`, which may be looked up in a `go.mod`."""
        variables = make.variables
        for name, origin in variables.origins().items():
            if "ver" not in name.lower() or not _versions_in(f"{name}=0.0.0"):
                continue
            for version in _versions_in(f"{name}={variables.value(name)}"):
                yield GeneratorPin(version, origin)
            if lookup := _LOOKUP.search(variables.texts_of(name)[-1]):
                yield from self._required_by(resolve(make.directory, variables.expand(lookup[1])))

    def _in_tool_lists(self, directory: str) -> Iterator[GeneratorPin]:
        """The files of mise, asdf, aqua and devbox."""
        files = (join(above, name) for above in ancestors(directory) for name in _TOOL_LISTS)
        for file in filter(self._reader.reading.is_file, files):
            yield from self._written_in(file)

    def _in_nearest_tool_modules(self, directory: str) -> list[GeneratorPin]:
        def nearness(pin: GeneratorPin) -> int:
            return shared_depth(parent(pin.origin.file), directory)

        nearest = max(map(nearness, self._in_tool_modules), default=0)
        return [pin for pin in self._in_tool_modules if nearness(pin) == nearest]

    @cached_property
    def _in_tool_modules(self) -> list[GeneratorPin]:
        """Those that require the generator as a tool, and not only its module as a library."""
        pins: list[GeneratorPin] = []
        for path in self._tree.paths():
            may_name_tools = path.endswith(_TOOL_FILES) and "vendor/" not in path
            if may_name_tools and _PACKAGE in build_text(self._tree, path):
                pins += self._required_by(path if path.endswith(".mod") else self._modules.of(path))
        return pins

    def _put_on_the_path(self) -> Iterator[GeneratorPin]:
        """By a workflow, a script, or the Dockerfile of the build's image."""
        paths = (path for paths in self._reader.files.values() for path in paths)
        for path in paths:
            if not is_in_tests(parent(path)):
                yield from self._written_in(path)

    def _written_in(self, file: str) -> Iterator[GeneratorPin]:
        """Anywhere but in a comment or a message."""
        text = self._tree.memo(build_text, file).lower()
        for match in _NAMED_VERSION.finditer(text):
            before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
            if "#" not in before and "echo" not in before:
                line = text.count("\n", 0, match.start()) + 1
                yield GeneratorPin("v" + match[1], BuildLine(file, line))

    def _required_by(self, file: str) -> Iterator[GeneratorPin]:
        if required := parse_mod_file(build_text(self._tree, file)).requires.get(_MODULE):
            yield GeneratorPin(required.version, BuildLine(file, required.line))


def _at_its_variable(pin: GeneratorPin, variables: list[GeneratorPin]) -> GeneratorPin:
    """The variable that holds a pin's version is the line that people edit."""
    if pin.origin.file.endswith(".mod"):
        return pin
    return next((variable for variable in variables if variable.version == pin.version), pin)


def _pin_in(text: str, origin: BuildLine) -> GeneratorPin:
    """The first version that a text names. With none, as in `@latest`, the pin is empty."""
    return GeneratorPin(next(iter(_versions_in(text)), ""), origin)


def _versions_in(text: str) -> list[str]:
    return ["v" + version for version in _NAMED_VERSION.findall(text.lower())]
