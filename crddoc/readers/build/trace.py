"""What the shells of one job have done so far."""

from typing import NamedTuple

from crddoc.readers.build.commands import Command
from crddoc.readers.build.outputs import printed_by
from crddoc.readers.build.reading import Reading
from crddoc.readers.build.text import UNKNOWN


class Variable(NamedTuple):
    name: str
    value: str
    line: int


class Trace:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.commands: list[Command] = []
        self.assignments: list[Variable] = []
        self.called: set[object] = set()  # functions and make targets
        self.depth = 0  # of statements within statements, through functions and scripts too
        self.statements = 0  # walked so far
        self.loops = 0  # that are being walked, one within the other
        self.in_branch = False  # of a loop, which only running it would decide
        self.may_skip = False  # the loop that is being walked has met a `continue`
        self._pipes: dict[str, str] = {}  # what was printed to each
        self._to_empty: set[str] = set()

    def add(self, command: Command) -> None:
        if self.may_skip or self.in_branch:
            command = command._replace(may_be_skipped=True)
        if command.output in self._to_empty:
            self._to_empty.remove(command.output)
            self.commands.append(command._replace(words=(), input=""))
        self.commands.append(command)
        if command.output in self._pipes:
            printed = printed_by(command, self.reading, self.text_of(command.input))
            self._pipes[command.output] += self.reading.spend(printed) + "\n"

    def forgive(self, first: int) -> None:
        """Note that the commands from some index on may fail."""
        self.commands[first:] = [one._replace(may_fail=True) for one in self.commands[first:]]

    def drop_removals(self, first: int) -> None:
        """The commands from some index on end in a failure, so their `rm` only tidies up."""
        self.commands[first:] = [one for one in self.commands[first:] if one.program != "rm"]

    def empty(self, path: str) -> None:
        """Do a `>` only once something prints, as `echo "$(cat a)" > a` reads the file first."""
        self._to_empty.add(path)

    def new_pipe(self) -> str:
        pipe = self.reading.temporary_path()
        self._pipes[pipe] = ""
        return pipe

    def text_of(self, pipe: str) -> str:
        return self._pipes.get(pipe, UNKNOWN).rstrip("\n")
