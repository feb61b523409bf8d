"""The variables that one build file sets, such as the versions of tools and images."""

from collections.abc import Callable, Iterator

from crddoc.files.tree import Tree, parent
from crddoc.readers.build.calls import Calls
from crddoc.readers.build.commands import BuildLine
from crddoc.readers.build.files import build_text, kind_of, script_text
from crddoc.readers.build.make import MakeCall
from crddoc.readers.build.reading import Reading, TooElaborateError
from crddoc.readers.build.shell import Shell
from crddoc.readers.build.subject import Subject
from crddoc.readers.build.text import is_known
from crddoc.readers.build.trace import Trace, Variable
from crddoc.regexes import lazy_regex

# `NAME: value`, `name = "value"` or `name := "value"`, alone on its line.
_SETTING = lazy_regex(
    r"""(?m)^[ \t]*+"?([\w:./-]*\w)"?[ \t]*+(?::=|=|:[ \t])[ \t]*+["']?([^\s"'#{\[|>$]++)["']?"""
    r"[ \t]*+(?:#.*)?$"
)


def read_variables(tree: Tree, path: str) -> list[Variable]:
    """Those whose values are known without running anything.

    The file is a Makefile, a script, a `.env` file, a workflow, a Taskfile, a justfile or mise's.
    """
    reader = _READERS.get(kind_of(path), _of_script)
    try:
        variables = list(reader(Reading(tree, Subject([])), path))
    except (TooElaborateError, RecursionError):
        return []
    return [variable for variable in variables if variable.value and is_known(variable.value)]


def _of_makefile(reading: Reading, path: str) -> Iterator[Variable]:
    variables = Calls(reading).make(MakeCall((path,), parent(path))).variables
    for name, origin in variables.origins().items():
        if origin.file == path:
            yield Variable(name, variables.value(name) or "", origin.line)


def _of_script(reading: Reading, path: str) -> Iterator[Variable]:
    trace = Trace(reading)
    Shell(trace, parent(path)).run(script_text(reading.tree, path), BuildLine(path, 1))
    return iter(dict.fromkeys(trace.assignments))


def _of_settings(reading: Reading, path: str) -> Iterator[Variable]:
    """In YAML, only names in capitals are variables, and the other keys are its own."""
    text = build_text(reading.tree, path)
    is_yaml = path.endswith((".yaml", ".yml"))
    for number, line in enumerate(text.split("\n"), 1):
        setting = _SETTING.match(line.removeprefix("export "))
        if setting and (setting[1].isupper() or not is_yaml):
            yield Variable(setting[1], setting[2], number)


_READERS: dict[str, Callable[[Reading, str], Iterator[Variable]]] = {
    "make": _of_makefile,
    **dict.fromkeys(["workflow", "taskfile", "mise", "justfile"], _of_settings),
}
