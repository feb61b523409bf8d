"""Follows the commands that start others: scripts, make, `go generate`, `find` and xargs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING

from crddoc.files.tree import is_within, join
from crddoc.readers.build.commands import BuildLine, Command, Words, split_arguments
from crddoc.readers.build.files import MAKEFILE_NAMES, script_text
from crddoc.readers.build.make import Make, MakeCall
from crddoc.readers.build.outputs import found_by
from crddoc.readers.build.reading import Reading
from crddoc.readers.build.shell import Shell
from crddoc.readers.build.shell_variables import Environment
from crddoc.readers.build.text import UNKNOWN, absolute, resolve
from crddoc.readers.build.trace import Trace

if TYPE_CHECKING:
    from crddoc.readers.build.tasks import Task


class Calls:
    def __init__(self, reading: Reading) -> None:
        self.go_files: Sequence[str] = ()  # those whose `//go:generate` lines may matter
        self.scripts: set[str] = set()  # those that something has started
        self._reading = reading
        self._subject = reading.subject
        self._makes: dict[MakeCall, Make] = {}
        self._running: list[object] = []
        self._outputs: dict[tuple[str, str], str] = {}

    def shell(
        self, trace: Trace, directory: str, environment: Environment = lambda name: None
    ) -> Shell:
        """A shell that follows what it starts."""
        return Shell(trace, directory, environment, self._follow)

    def make(self, call: MakeCall) -> Make:
        if call not in self._makes:
            self._makes[call] = Make(self._reading, call, partial(self._output_of, call.directory))
        return self._makes[call]

    def makefile_in(self, directory: str) -> str:
        """The file that make reads when it is started in a directory, or nothing."""
        candidates = (join(directory, name) for name in MAKEFILE_NAMES)
        return next(filter(self._reading.is_file, candidates), "")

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
        if name in make.hinted:
            self._run_recipe(make, name, trace, entry, bound)

    def _run_recipe(
        self, make: Make, name: str, trace: Trace, entry: str, bound: Mapping[str, str]
    ) -> None:
        def environment(variable: str) -> str | None:
            """A script sees every variable, as if make exported them all."""
            return bound.get(variable) or make.variables.value(variable)

        recipe = make.recipe(name, bound)
        if self._subject.is_wanted("\n".join(text for _, text in recipe)):
            for origin, text in recipe:
                shell = self.shell(trace, make.directory, environment)
                shell.run(text, origin._replace(entry=entry))

    def run_task(self, task: "Task", path: str, trace: Trace) -> None:
        for snippet in task.snippets:
            shell = self.shell(trace, snippet.directory, snippet.environment.get)
            shell.run(snippet.text, task.start_of(snippet, path))

    def _output_of(self, directory: str, text: str) -> str:
        """What make's `$(shell ...)` gives."""
        if (directory, text) not in self._outputs:
            trace = Trace(self._reading)
            shell = Shell(trace, directory)
            shell.output = trace.new_pipe()
            shell.run(text, BuildLine("", 1))
            self._outputs[directory, text] = " ".join(trace.text_of(shell.output).split())
        return self._outputs[directory, text] or UNKNOWN

    def _follow(self, command: Command, shell: Shell) -> bool:
        """Walk what a command starts. False if it starts nothing, and is only to be listed."""
        if command.words[0] in ("source", "."):
            return self._source(command, shell)
        if follower := _FOLLOWERS.get(command.program):
            return follower(self, command, shell)
        return self._script(command.invocation, command, shell)

    def _source(self, command: Command, shell: Shell) -> bool:
        path = command.path("".join(command.words[1:2]))
        with self._entered(path) as is_new:
            if is_new:
                shell.source(self._script_text(path), BuildLine(path, 1, command.origin.entry))
        return True

    def _script(self, words: Words, command: Command, shell: Shell) -> bool:
        if not words or "/" not in words[0]:
            return False
        path = command.path(words[0])
        text = self._script_text(path)
        if not text or not _is_shell_script(path, text):
            return False
        is_wanted = command.input or self._subject.is_wanted(" ".join([*words[1:], "\n", text]))
        with self._entered(path) as is_new:
            if is_new and is_wanted:
                start = BuildLine(path, 1, command.origin.entry)
                shell.started(absolute(path), words[1:]).run(text, start)
        return True

    def _script_text(self, path: str) -> str:
        if not self._reading.is_file(path):
            return ""
        self.scripts.add(path)
        return self._reading.tree.memo(script_text, path)

    def _bash(self, command: Command, shell: Shell) -> bool:
        flags = list(takewhile(_is_option_of_bash, command.arguments))
        words = command.arguments[len(flags) :]
        if not words:  # the script is its input
            shell.started("bash", ()).run(shell.trace.text_of(shell.input), command.origin)
            return True
        if any(flag.endswith("c") and not flag.startswith("--") for flag in flags):
            shell.started("".join(words[1:2]), words[2:]).run(words[0], command.origin)
            return True
        return self._script((absolute(command.path(words[0])), *words[1:]), command, shell)

    def _make(self, command: Command, shell: Shell) -> bool:
        """Follow a call of make that sets variables or comes after other commands.

        The targets of any other are jobs anyway.
        """
        arguments = split_arguments(command.arguments, "-C --directory -f --file")
        directory = command.path(arguments.value("-C", "--directory"))
        named = [resolve(directory, name) for name in arguments.values("-f", "--file")]
        plain = MakeCall(tuple(named or [self.makefile_in(directory)]), directory)
        call = self._with_variables(plain, arguments.operands, shell)
        if call != plain or shell.trace.commands:
            with self._entered((plain, *arguments.operands)) as is_new:
                for name in arguments.operands if is_new else ():
                    self.run_target(self.make(call), name, shell.trace, command.origin.entry, {})
        return True

    def _with_variables(self, plain: MakeCall, operands: list[str], shell: Shell) -> MakeCall:
        """A call with its `NAME=value` words and the shell's exports, if those can matter."""
        settings = (word.partition("=") for word in operands)
        call = plain._replace(
            overrides=tuple((name, value) for name, equals, value in settings if equals),
            environment=tuple(shell.variables.exports.items()),
        )
        return call if call != plain and self._differs(call, self.make(plain)) else plain

    def _differs(self, call: MakeCall, plain: Make) -> bool:
        """Whether a call's variables can have to do with the subject."""
        variables = dict(call.overrides + call.environment)
        is_hinted = self._subject.is_hinted(" ".join(value for _, value in call.overrides))
        return is_hinted or not plain.telling_names.isdisjoint(variables)

    @contextmanager
    def _entered(self, name: object) -> Iterator[bool]:
        """Gives False if a script or target is already under way, so that none starts itself."""
        self._running.append(name)
        yield name not in self._running[:-1]
        self._running.pop()

    def _go(self, command: Command, shell: Shell) -> bool:
        """`go generate`. The lines of each file are a job of their own too."""
        if command.arguments[:1] != ("generate",):
            return False
        from crddoc.readers.build.tasks import read_tasks

        for package in split_arguments(command.arguments[1:], "-tags -run").operands or ["."]:
            for path in self._files_of(command.path(package)):
                with self._entered(path) as is_new:
                    for task in self._reading.tree.memo(read_tasks, path) if is_new else ():
                        self.run_task(task, path, shell.trace)
        return True

    def _files_of(self, package: str) -> list[str]:
        """Those of one Go package, or of `api/...`."""
        if not package.endswith("..."):
            return self._reading.glob(join(package, "*.go"))
        top = package.removesuffix("...").rstrip("/")
        return [path for path in self.go_files if is_within(path, top)]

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
        first = next((n for n in range(len(words)) if _starts_command(words, n)), len(words))
        placeholder = split_arguments(words[:first], "-I -n -P -L").value("-I")
        template = words[first:] if placeholder else (*words[first:], "{}")
        return _for_each(shell.input_lines(), template, placeholder or "{}", command, shell)


def _is_shell_script(path: str, text: str) -> bool:
    first_line = text.partition("\n")[0]
    return path.endswith((".sh", ".bash")) or (first_line.startswith("#!") and "sh" in first_line)


def _is_option_of_bash(word: str) -> bool:
    return word.startswith("-") or word == "pipefail"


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
    "go": Calls._go,
    "find": Calls._find,
    "xargs": Calls._xargs,
}
