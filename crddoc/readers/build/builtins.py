"""The commands that change the shell itself, and so are carried out and not listed."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from crddoc.readers.build.commands import Command, split_arguments
from crddoc.readers.build.shell_variables import BREAK
from crddoc.readers.build.text import UNKNOWN

if TYPE_CHECKING:
    from crddoc.readers.build.shell import Shell


def _change_directory(shell: "Shell", command: Command) -> None:
    """`cd` and `pushd`. With no directory, as in `cd -` and `popd`, it goes back."""
    words = [word for word in command.arguments if not word.startswith("-")]
    if words:
        shell.earlier_directories = [*shell.earlier_directories, shell.directory]
        shell.directory = command.path(words[0])
    elif shell.earlier_directories:
        *shell.earlier_directories, shell.directory = shell.earlier_directories


def _continue(shell: "Shell", command: Command) -> None:
    shell.trace.may_skip = True


def _shift(shell: "Shell", command: Command) -> None:
    if arguments := shell.variables.arguments:
        shell.variables.arguments = arguments[2 if command.arguments == ("2",) else 1 :]


def _mapfile(shell: "Shell", command: Command) -> None:
    shell.assign(command.words[-1], BREAK.join(shell.input_lines()))


def _read(shell: "Shell", command: Command) -> None:
    """`read -a` parts a line into an array. What any other `read` gives is not known."""
    arguments = split_arguments(command.arguments, "-a -d -n -p -t -u")
    line = shell.trace.text_of(shell.input).partition("\n")[0]
    separators = re.escape(shell.lookup("IFS") or " \t")
    for name in arguments.values("-a"):
        shell.assign(name, BREAK.join(re.findall(f"[^{separators}]+", line)))
    for name in arguments.operands:
        shell.assign(name, UNKNOWN)


BUILTINS: dict[str, Callable[["Shell", Command], None]] = {
    **dict.fromkeys(["cd", "pushd", "popd"], _change_directory),
    **dict.fromkeys([":", "set", "true", "exit", "return", "trap"], lambda shell, command: None),
    **dict.fromkeys(["mapfile", "readarray"], _mapfile),
    "eval": lambda shell, command: shell.run(" ".join(command.arguments), command.origin),
    "continue": _continue,
    "read": _read,
    "shift": _shift,
}
