"""The shell text in files that are neither Makefiles nor scripts: workflows, task runners, Go."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from crddoc.errors import ReadError
from crddoc.files.tree import Tree, parent
from crddoc.readers.build.commands import BuildLine
from crddoc.readers.build.files import build_text, kind_of
from crddoc.readers.build.text import CONTINUED_LINE, ROOT, UNKNOWN, absolute, resolve, unset
from crddoc.readers.toml import load_toml
from crddoc.readers.yaml import as_mapping, dig, load
from crddoc.regexes import lazy_regex

_LONGEST_VALUE = 10_000  # of a variable, which may double with each one that it uses
_TELLING_START = 40  # characters of a script, by which its line is found


class Snippet(NamedTuple):
    """The text of one shell."""

    text: str
    line: int
    directory: str
    environment: Mapping[str, str] = {}


class Task(NamedTuple):
    """Shells that run one after another."""

    entry: str  # what a person types to run it, if anyone can
    snippets: list[Snippet]

    @property
    def text(self) -> str:
        """Its commands, and the values of the variables that they name."""
        return "\n".join(
            " ".join([text, *(value for name, value in environment.items() if name in text)])
            for text, _, _, environment in self.snippets
        )

    def start_of(self, snippet: Snippet, file: str) -> BuildLine:
        return BuildLine(file, snippet.line, self.entry)


def read_tasks(tree: Tree, path: str) -> list[Task]:
    """A file's tasks. One that cannot be parsed has none."""
    try:
        return list(_READERS[kind_of(path)](_File(path, build_text(tree, path))))
    except ReadError:
        return []


class _File:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.directory = parent(path)
        self._position = 0

    def line_at(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def line_of(self, script: str) -> int:
        """Where a parsed string starts. Strings are asked for in the order of the file."""
        first_words = script.strip().partition("\n")[0][:_TELLING_START]
        self._position = max(self.text.find(first_words, self._position), self._position)
        return self.line_at(self._position)

    def snippets(
        self, scripts: Iterable[Any], directory: str, variables: Mapping[str, str]
    ) -> list[Snippet]:
        """One for each script that is a string, with its variables filled in."""
        return [
            Snippet(_filled(script, variables), self.line_of(script), directory, variables)
            for script in scripts
            if isinstance(script, str)
        ]


def _one_or_many(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _strings(*tables: Any) -> dict[str, str]:
    """The plain values of some tables. A later table wins."""
    entries = (entry for table in tables for entry in as_mapping(table).items())
    return {name: str(value) for name, value in entries if isinstance(value, str | int | float)}


def _filled(text: str, variables: Mapping[str, str]) -> str:
    """Fill in `{{.NAME}}`, `{{ vars.NAME }}` and `${{ env.NAME }}`. Helm's own actions stay."""

    def value(match: re.Match[str]) -> str:
        name = match[2].removeprefix("env.").removeprefix("vars.").removeprefix(".")
        return variables.get(name, unset(name) if match[1] or name.isupper() else match[0])

    return re.sub(r"(\$?)\{\{\s*+([\w.-]++)\s*+\}\}", value, text)


def _in_order(*tables: Any, given: Mapping[str, str]) -> dict[str, str]:
    """Variables that may use the ones before them."""
    variables = dict(given)
    for table in tables:
        for name, value in as_mapping(table).items():
            text = f"$({value['sh']})" if dig(value, "sh") else str(value)
            default = re.fullmatch(r'\{\{.{0,80}\bdefault\s+"([^"]*)".{0,80}\}\}', text)
            variables[name] = _filled(default[1] if default else text, variables)[:_LONGEST_VALUE]
    return variables


def _workflow(file: _File) -> Iterator[Task]:
    """Each step of a GitHub workflow's jobs, or of a composite action."""
    data = load(file.text, file.path)
    for job in [*as_mapping(dig(data, "jobs")).values(), dig(data, "runs")]:
        for step in _one_or_many(dig(job, "steps")):
            if isinstance(script := dig(step, "run"), str):
                environment = _strings(dig(data, "env"), dig(job, "env"), dig(step, "env"))
                usual = dig(job, "defaults", "run") or dig(data, "defaults", "run")
                directory = _strings(usual, step).get("working-directory", "")
                variables = environment | {"github.workspace": ROOT}
                text = re.sub(r"\$\{\{[^{}]*+\}\}", UNKNOWN, _filled(script, variables))
                directory = resolve("", _filled(directory, variables))
                yield Task("", [Snippet(text, file.line_of(script), directory, environment)])


def _taskfile(file: _File) -> Iterator[Task]:
    data = load(file.text, file.path)
    # One that is included from `taskfiles/name.yml` runs beside the main one, as `name:task`.
    if included := re.search(r"(?:^|/)\.?taskfiles/([\w-]+)", file.path):
        root, prefix = file.path[: included.start()], included[1] + ":"
    else:
        root, prefix = file.directory, ""
    here = {"ROOT_DIR": absolute(root), "TASKFILE_DIR": absolute(file.directory)}
    for name, task in as_mapping(dig(data, "tasks")).items():
        tables = (dig(holder, key) for holder in (data, task) for key in ("env", "vars"))
        variables = _in_order(*tables, given=here)
        directory = resolve(root, _filled(str(dig(task, "dir") or ""), variables))
        commands = _one_or_many(dig(task, "cmds") or dig(task, "cmd") or task)
        scripts = (dig(command, "cmd") or command for command in commands)
        yield Task(f"task {prefix}{name}", file.snippets(scripts, directory, variables))


def _mise(file: _File) -> Iterator[Task]:
    data = load_toml(file.text, file.path)
    root = re.sub(r"(?:^|/)(?:\.config(?:/mise)?|\.?mise)$", "", file.directory)
    for name, task in as_mapping(data.get("tasks")).items():
        tables = (data.get("vars"), data.get("env"), dig(task, "env"))
        variables = _in_order(*tables, given={"config_root": absolute(root)})
        directory = resolve(root, _filled(str(dig(task, "dir") or ""), variables))
        scripts = _one_or_many(dig(task, "run") or task)
        yield Task(f"mise run {name}", file.snippets(scripts, directory, variables))


_JUST_VARIABLE = lazy_regex(r"(?m)^(?:export +)?([\w-]+) *:= *(.*)")
_JUST_RECIPE = lazy_regex(r"(?m)^@?([\w-]++)[^\n:]*+:(?!=).*\n((?:[ \t].*\n?|\n)++)")
_JUST_TERM = lazy_regex(r""""([^"]*)"|'([^']*)'|`([^`]*)`|([\w-]+)(?:\(\))?|(/)""")


def _justfile(file: _File) -> Iterator[Task]:
    variables = {"justfile_directory": absolute(file.directory)}

    def value(expression: str) -> str:
        """Strings, commands and variables, joined by `+` or `/`."""
        if fallback := re.fullmatch(r"env\w*\([^,]*,(.*)\)", expression.strip()):
            expression = fallback[1]
        terms = (_just_term(term, variables) for term in _JUST_TERM.finditer(expression))
        return "".join(terms)[:_LONGEST_VALUE]

    for name, expression in _JUST_VARIABLE.findall(file.text):
        variables[name] = value(expression.partition(" #")[0])
    for recipe in _JUST_RECIPE.finditer(file.text):
        body = re.sub(r"\{\{([^{}]*+)\}\}", lambda match: value(match[1]), recipe[2])
        first = file.line_at(recipe.start(2))
        is_one_script = body.lstrip().startswith("#!")
        shells = re.finditer(r"(?s).+", body) if is_one_script else CONTINUED_LINE.finditer(body)
        snippets = [
            Snippet(
                shell[0].lstrip("@- \t"),
                first + body.count("\n", 0, shell.start()),
                file.directory,
                variables,
            )
            for shell in shells
        ]
        yield Task(f"just {recipe[1]}", snippets)


def _just_term(term: re.Match[str], variables: Mapping[str, str]) -> str:
    double_quoted, single_quoted, command, name, slash = term.groups("")
    if name:
        return variables.get(name, unset(name))
    return f"$({command})" if command else double_quoted + single_quoted + slash


def _go(file: _File) -> Iterator[Task]:
    lines = re.finditer(r"(?m)^//go:generate[ \t]+(.*)", file.text)
    # No shell reads these lines, so their signs are plain text.
    snippets = [
        Snippet(_quoted_signs(line[1]), file.line_at(line.start()), file.directory)
        for line in lines
    ]
    yield Task(f"go generate ./{file.directory}".removesuffix("/"), snippets)


def _quoted_signs(line: str) -> str:
    return re.sub(r""""(?:[^"\\]|\\.)*+"|([;&|<>(){}'])""", _escaped_sign, line)


def _escaped_sign(match: re.Match[str]) -> str:
    return "\\" + match[1] if match[1] else match[0]


def _dockerfile(file: _File) -> Iterator[Task]:
    """A Dockerfile or an Earthfile, as if its directory were where the commands run."""
    variables: dict[str, str] = {}
    for line in re.finditer(r"(?m)^[ \t]*(ARG|ENV|RUN) +(?:--\S+ +)*((?:.*\\\n)*.*)", file.text):
        if line[1] == "RUN":
            start = file.line_at(line.start())
            yield Task("", [Snippet(line[2], start, file.directory, dict(variables))])
        elif setting := re.fullmatch(r"""(\w+)[= ]["']?([^\s"'$]+)["']?\s*""", line[2]):
            variables[setting[1]] = setting[2]


def _python(file: _File) -> Iterator[Task]:
    """The strings that hold a command line of controller-gen, as invoke and nox tasks have."""
    strings = re.finditer(r"""(["'])((?:(?!\1).)*?controller-gen (?:(?!\1).)*)\1""", file.text)
    for string in strings:
        text = re.sub(r"\{\w*\}|%s", UNKNOWN, string[2])
        yield Task("", [Snippet(text, file.line_at(string.start()), file.directory)])


def _nix(file: _File) -> Iterator[Task]:
    """Each string of several lines, as a script that runs beside `flake.nix`."""
    root = file.directory.removesuffix("nix").removesuffix("/")
    for string in re.finditer(r"(?s)''\n(.*?)''(?![$'])", file.text):
        text = re.sub(r"(?<!'')\$\{[^{}]*+\}", UNKNOWN, string[1]).replace("''$", "$")
        yield Task("", [Snippet(text, file.line_at(string.start(1)), root)])


_READERS: dict[str, Callable[[_File], Iterator[Task]]] = {
    "workflow": _workflow,
    "taskfile": _taskfile,
    "mise": _mise,
    "justfile": _justfile,
    "go": _go,
    "dockerfile": _dockerfile,
    "python": _python,
    "nix": _nix,
}
