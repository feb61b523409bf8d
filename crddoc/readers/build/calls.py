"""Follows the commands that start others: scripts, make, `bash -c`, `find -exec` and xargs."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import takewhile

from crddoc.files.tree import join
from crddoc.readers.build.commands import BuildLine, Command, Words, split_arguments
from crddoc.readers.build.files import MAKEFILE_NAMES, build_text
from crddoc.readers.build.make import Make
from crddoc.readers.build.outputs import found_by
from crddoc.readers.build.reading import Reading
from crddoc.readers.build.shell import Shell, Trace
from crddoc.readers.build.text import UNKNOWN, absolute, resolve


class Calls:
    def __init__(self, reading: Reading) -> None:
        self.scripts: set[str] = set()  # those that something has started
        self._reading = reading
        self._subject = reading.subject
        self._makes: dict[object, Make] = {}
        self._running: list[object] = []  # scripts and targets, so that none starts itself
        self._outputs: dict[tuple[str, str], str] = {}

    @property
    def makes(self) -> list[Make]:
        return list(self._makes.values())

    def new_trace(self) -> Trace:
        return Trace(self._reading, self._follow)

    def make(self, path: str, directory: str, overrides: Mapping[str, str] | None = None) -> Make:
        key = (path, directory, *(overrides or {}).items())
        if key not in self._makes:
            shell = partial(self._output_of, directory)
            self._makes[key] = Make(self._reading, path, directory, shell, overrides or {})
        return self._makes[key]

    def run_target(
        self,
        make: Make,
        name: str,
        trace: Trace,
        entry: str,
        inherited: Mapping[str, str] | None = None,
    ) -> None:
        """Walk a target's recipe, if it is wanted.

        Prerequisites are jobs of their own, unless this target hands them variables.
        """
        if name not in make.targets or (make, name) in trace.called:
            return
        trace.called.add((make, name))
        bound = make.own_variables(name, inherited or {})
        if inherited is not None or not make.telling_names.isdisjoint(bound):
            for prerequisite in make.prerequisites(make.targets[name]):
                self.run_target(make, prerequisite, trace, entry, bound)
        recipe = make.recipe(name, bound) if name in make.hinted else []
        if not self._subject.is_wanted("\n".join(text for _, text in recipe)):
            return
        if make.uses_one_shell:
            recipe = [(recipe[0][0], "\n".join(text for _, text in recipe))]
        for origin, text in recipe:
            # A script sees every variable, as if make exported them all.
            shell = Shell(
                trace, make.directory, lambda name: bound.get(name) or make.variables.value(name)
            )
            shell.run(text, origin._replace(entry=entry))

    def _output_of(self, directory: str, text: str) -> str:
        """What make's `$(shell ...)` gives."""
        if (directory, text) not in self._outputs:
            shell = Shell(Trace(self._reading, lambda command, shell: False), directory)
            shell.output = shell.new_pipe()
            shell.run(text, BuildLine("", 1))
            self._outputs[directory, text] = " ".join(shell.trace.pipes[shell.output].split())
        return self._outputs[directory, text] or UNKNOWN

    def _follow(self, command: Command, shell: Shell) -> bool:
        """Walk what a command starts. False if the command itself is all that there is to list."""
        if command.words[0] in ("source", "."):
            return self._source(command, shell)
        if follower := _FOLLOWERS.get(command.program):
            return follower(self, command, shell)
        return self._script(command.invocation, command, shell)

    def _source(self, command: Command, shell: Shell) -> bool:
        path = command.path("".join(command.words[1:2]))
        if text := self._script_text(path):
            self._running.append(path)
            shell.source(text, BuildLine(path, 1, command.origin.entry))
            self._running.pop()
        return True

    def _script(self, words: Words, command: Command, shell: Shell) -> bool:
        path = command.path(words[0]) if words else ""
        text = self._script_text(path) if "/" in "".join(words[:1]) else ""
        is_shell = path.endswith((".sh", ".bash")) or "sh" in text.partition("\n")[0]
        if not (text and is_shell):
            return False
        if command.input or self._subject.is_wanted(" ".join([*words[1:], "\n", text])):
            self._running.append(path)
            start = BuildLine(path, 1, command.origin.entry)
            shell.started(absolute(path), words[1:]).run(text, start)
            self._running.pop()
        return True

    def _script_text(self, path: str) -> str:
        if path in self._running or not self._reading.is_file(path):
            return ""
        self.scripts.add(path)
        return self._reading.tree.memo(build_text, path)

    def _bash(self, command: Command, shell: Shell) -> bool:
        flags = list(
            takewhile(lambda word: word.startswith("-") or word == "pipefail", command.arguments)
        )
        words = command.arguments[len(flags) :]
        if not words:
            return False
        if any(flag.endswith("c") and not flag.startswith("--") for flag in flags):
            shell.started("".join(words[1:2]), words[2:]).run(words[0], command.origin)
            return True
        return self._script((absolute(command.path(words[0])), *words[1:]), command, shell)

    def _make(self, command: Command, shell: Shell) -> bool:
        """Another make matters only with variables: without, its targets are jobs anyway."""
        arguments = split_arguments(command.arguments, "-C --directory -f --file")
        overrides = {
            name: value
            for name, equals, value in (word.partition("=") for word in arguments.operands)
            if equals
        }
        directory = command.path(arguments.value("-C", "--directory"))
        names = [resolve(directory, name) for name in arguments.values("-f", "--file")]
        candidates = names or [join(directory, name) for name in MAKEFILE_NAMES]
        path = next(filter(self._reading.is_file, candidates), "")
        if not (path and overrides) or (path, *command.words) in self._running:
            return True
        if not self._changes_something(self.make(path, directory), overrides):
            return True
        self._running.append((path, *command.words))
        make = self.make(path, directory, overrides)
        for name in arguments.operands:
            self.run_target(make, name, shell.trace, command.origin.entry, {})
        self._running.pop()
        return True

    def _changes_something(self, make: Make, overrides: Mapping[str, str]) -> bool:
        is_hinted = self._subject.is_hinted(" ".join(overrides.values()))
        return is_hinted or not make.telling_names.isdisjoint(overrides)

    def _find(self, command: Command, shell: Shell) -> bool:
        words = command.arguments
        if "-delete" in words:
            template: Words = ("rm", "{}")
        elif "-exec" in words:
            rest = words[words.index("-exec") + 1 :]
            template = tuple(takewhile(lambda word: word not in (";", "+"), rest))
        else:
            return False
        return _for_each(found_by(command), template, "{}", command, shell)

    def _xargs(self, command: Command, shell: Shell) -> bool:
        words = command.arguments
        first = next((n for n, word in enumerate(words) if _starts_command(words, n)), len(words))
        placeholder = split_arguments(words[:first], "-I -n -P -L").value("-I")
        template = words[first:] if placeholder else (*words[first:], "{}")
        return _for_each(shell.input_lines(), template, placeholder or "{}", command, shell)


def _starts_command(words: Words, index: int) -> bool:
    is_value = words[index - 1 : index] in (("-I",), ("-n",), ("-P",), ("-L",))
    return not (is_value or words[index].startswith("-"))


def _for_each(
    items: list[str], template: Words, placeholder: str, command: Command, shell: Shell
) -> bool:
    for item in items if template else ():
        shell.execute(tuple(word.replace(placeholder, item) for word in template), command.origin)
    return True


_FOLLOWERS: dict[str, Callable[[Calls, Command, Shell], bool]] = {
    "bash": Calls._bash,
    "make": Calls._make,
    "find": Calls._find,
    "xargs": Calls._xargs,
}
