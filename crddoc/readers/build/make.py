"""A Makefile with all that it includes: its variables, and the shell text of each target."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from crddoc.readers.build.commands import BuildLine
from crddoc.readers.build.make_functions import stem
from crddoc.readers.build.make_variables import MakeVariables, split_at_commas
from crddoc.readers.build.makefile import (
    MakeAssignment,
    MakeDirective,
    MakeRule,
    MakeStatement,
    parse_assignment,
    parse_directive,
    parse_makefile,
    read_makefile,
)
from crddoc.readers.build.reading import Reading
from crddoc.readers.build.text import CONTINUED_LINE, absolute, is_known, resolve, without_unset
from crddoc.regexes import lazy_regex

_STATIC_PATTERN = lazy_regex(r"^(?:([^\s:%=]*%[^\s:=]*)\s*:)?(.*)")


class MakeCall(NamedTuple):
    """How make is started."""

    files: tuple[str, ...]
    directory: str
    overrides: tuple[tuple[str, str], ...] = ()  # variables on its command line
    environment: tuple[tuple[str, str], ...] = ()


class MakeTarget(NamedTuple):
    prerequisites: list[str]  # not expanded, like the recipe
    recipe: list[tuple[BuildLine, str]]
    assignments: list[MakeAssignment]  # those that hold for this target alone
    stem: str = ""


class _Branch(NamedTuple):
    """Where reading stands in a conditional. An undecided one has every branch read."""

    is_read: bool
    is_settled: bool  # this branch or an earlier one is surely the one taken


class Make:
    def __init__(self, reading: Reading, call: MakeCall, shell: Callable[[str], str]) -> None:
        """`shell` gives what a `$(shell ...)` prints."""
        self.directory = call.directory
        self.variables = MakeVariables(
            reading, call.directory, shell, self._evaluate, dict(call.overrides)
        )
        self.files: list[str] = []
        self._reading = reading
        self._expanding = BuildLine("", 0)
        self._rules: list[tuple[str, MakeRule]] = []
        for name, value in call.environment:
            self.variables.define(MakeAssignment(name, "=", value.replace("$", "$$"), 0), "")
        for path in call.files:
            self._read(path)

    def _read(self, path: str) -> None:
        self.files.append(path)
        self.variables.define(MakeAssignment("MAKEFILE_LIST", "+=", absolute(path), 0), "")
        self._add(self._reading.tree.memo(read_makefile, path), path)

    def _evaluate(self, text: str) -> None:
        """What `$(eval ...)` makes counts as written on the line that was being expanded."""
        file, line, _ = self._expanding
        self._add([_on_line(statement, line) for statement in parse_makefile(text)], file)

    def _add(self, statements: list[MakeStatement], path: str) -> None:
        branches: list[_Branch] = []
        for statement in statements:
            match statement:
                case MakeRule():
                    self._rules.append((path, statement))  # a flag may well switch its branch on
                case MakeDirective(keyword) if keyword not in ("include", ""):
                    self._branch(statement, branches)
                case _ if all(branch.is_read for branch in branches):
                    self._carry_out(statement, path)

    def _carry_out(self, statement: MakeAssignment | MakeDirective, path: str) -> None:
        if isinstance(statement, MakeAssignment):
            self.variables.define(statement, path)
        elif statement.keyword == "include":
            self._include(statement.text)
        elif self._is_hinted(statement.text):
            self._expanding = BuildLine(path, statement.line)
            self.variables.expand(statement.text)

    def _include(self, text: str) -> None:
        for word in self.variables.expand(text).split():
            for path in self._reading.glob(resolve(self.directory, word)):
                if path not in self.files and self._reading.is_file(path):
                    self._read(path)

    def _branch(self, directive: MakeDirective, branches: list[_Branch]) -> None:
        if directive.keyword.startswith("if"):
            branches.append(self._entered(directive))
        elif branches and directive.keyword == "endif":
            branches.pop()
        elif branches and branches[-1].is_settled:
            branches[-1] = _Branch(is_read=False, is_settled=True)
        elif branches:
            branches[-1] = self._entered(parse_directive(directive.text))

    def _entered(self, condition: MakeDirective | None) -> _Branch:
        verdict = self._holds(condition) if condition else True
        return _Branch(is_read=verdict is not False, is_settled=verdict is True)

    def _holds(self, condition: MakeDirective) -> bool | None:
        keyword, text, _ = condition
        is_negated = keyword.startswith("ifn")
        if keyword.endswith("def"):
            return bool(self.variables.value(self.variables.expand(text))) != is_negated
        sides = split_at_commas(text[1:-1], 2) if text.startswith("(") else text.split(None, 1)
        if len(sides) != 2 or "$(shell" in text:
            return None
        left, right = (without_unset(self.variables.expand(side)).strip(" '\"") for side in sides)
        return (left == right) != is_negated if is_known(left + right) else None

    @cached_property
    def targets(self) -> dict[str, MakeTarget]:
        """The targets by name, with those that a pattern rule makes for another."""
        targets: dict[str, MakeTarget] = {}
        for file, rule in list(self._rules):
            for name, added in self._targets_of(file, rule):
                target = targets.setdefault(name, MakeTarget([], [], [], added.stem))
                target.prerequisites.extend(added.prerequisites)
                target.recipe.extend(added.recipe)
                target.assignments.extend(added.assignments)
        patterns = {name: targets.pop(name) for name in list(targets) if "%" in name}
        if any(self._is_hinted(_text_of(*pattern)) for pattern in patterns.items()):
            needed = {name for target in targets.values() for name in self.prerequisites(target)}
            for name in sorted(needed - targets.keys()):
                targets.update(_instances(name, patterns))
        return targets

    def _targets_of(self, file: str, rule: MakeRule) -> Iterator[tuple[str, MakeTarget]]:
        recipe = [(BuildLine(file, line), text) for line, text in rule.recipe]
        assignment = parse_assignment(rule.prerequisites, 0)
        pattern, needs = _STATIC_PATTERN.findall(rule.prerequisites)[0]
        if assignment:
            target = MakeTarget([], recipe, [assignment])
        else:
            target = MakeTarget([needs], recipe, [])
        for name in self.variables.expand(rule.targets).split():
            if pattern:  # `targets: pattern: prerequisites`
                yield from _instances(name, {self.variables.expand(pattern): target})
            else:
                yield name, target

    def prerequisites(self, target: MakeTarget) -> list[str]:
        return self.variables.expand(" ".join(target.prerequisites)).replace("|", " ").split()

    def alias_of(self, name: str) -> str:
        """What people type for a target that is a file: a rule that asks for nothing else."""
        if "/" not in name:
            return name
        plain = (alias for alias in self.targets if "/" not in alias and not alias.startswith("."))
        aliases = (alias for alias in plain if not self.targets[alias].recipe)
        return next(
            (one for one in aliases if self.prerequisites(self.targets[one]) == [name]), name
        )

    @cached_property
    def hinted(self) -> list[str]:
        """The targets whose recipes may have to do with the subject."""
        return [
            name for name, target in self.targets.items() if self._is_hinted(_text_of(name, target))
        ]

    @cached_property
    def telling_names(self) -> set[str]:
        """The variables that can change what the hinted targets do."""
        texts = (_text_of(name, self.targets[name]) for name in self.hinted)
        return self.variables.names_behind(" ".join(texts))

    def _is_hinted(self, text: str) -> bool:
        names = self.variables.names_behind(text)
        values = (value for each in names for value in self.variables.texts_of(each))
        return self._reading.subject.is_hinted(" ".join([text, *values]))

    def own_variables(self, name: str, inherited: Mapping[str, str]) -> dict[str, str]:
        """The variables that a target sets for itself and its prerequisites."""
        bound = dict(inherited)
        for variable, operator, text, _ in self.targets[name].assignments:
            before = bound.get(variable) or self.variables.value(variable) or ""
            value = self.variables.expand(text, bound)
            by_operator = {"+=": f"{before} {value}", "?=": before or value}
            bound[variable] = by_operator.get(operator, value)
        return bound

    def recipe(self, name: str, bound: Mapping[str, str]) -> list[tuple[BuildLine, str]]:
        """The text that make hands to each shell that it starts for a target."""
        target = self.targets[name]
        prerequisites = self.prerequisites(target)
        automatic = {
            "@": name,
            "@D": name.rpartition("/")[0] or ".",
            "@F": name.rpartition("/")[2],
            "<": "".join(prerequisites[:1]),
            "^": " ".join(prerequisites),
            "*": target.stem,
        }
        lines = [
            (origin, line.lstrip("@+- \t"))
            for origin, text in target.recipe
            for line in CONTINUED_LINE.findall(self.variables.expand(text, {**bound, **automatic}))
        ]
        lines = [(origin, line) for origin, line in lines if line and not line.startswith("#")]
        if lines and ".ONESHELL" in self.targets:
            return [(lines[0][0], "\n".join(line for _, line in lines))]
        return lines


def _on_line(statement: MakeStatement, line: int) -> MakeStatement:
    if isinstance(statement, MakeRule):
        return statement._replace(recipe=[(line, text) for _, text in statement.recipe])
    return statement._replace(line=line)


def _text_of(name: str, target: MakeTarget) -> str:
    """A target's recipe, with its name and prerequisites if it uses them."""
    text = " ".join(line for _, line in target.recipe)
    uses_them = "$@" in text or "$<" in text or "$^" in text
    return " ".join([text, name, *target.prerequisites]) if uses_them else text


def _instances(name: str, patterns: Mapping[str, MakeTarget]) -> list[tuple[str, MakeTarget]]:
    """The target that the first fitting pattern rule makes of a name, if any."""
    for pattern, target in patterns.items():
        if target.recipe and (found := stem(pattern, name)):
            needs = [each.replace("%", found) for each in target.prerequisites]
            return [(name, target._replace(prerequisites=needs, stem=found))]
    return []
