"""Walks a shell script as the shell would, and lists its commands in place of running them.

Where only running it would decide a branch, every branch is taken. A loop over files is taken
once, with the glob in its variable, because the files may not have been generated yet.
"""

import copy
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from crddoc import limits
from crddoc.readers.build.builtins import BUILTINS
from crddoc.readers.build.commands import BuildLine, Command, Words
from crddoc.readers.build.conditions import holds, matches
from crddoc.readers.build.shell_variables import BREAK, Environment, ShellVariables
from crddoc.readers.build.text import (
    UNKNOWN,
    absolute,
    captured,
    has_wildcard,
    is_known,
    resolve,
)
from crddoc.readers.build.trace import Trace, Variable
from crddoc.readers.build.words import source_of, value_of, words_of
from crddoc.regexes import lazy_regex

# Walks what a command starts, such as another script. False if there is only the command to list.
Follower = Callable[[Command, "Shell"], bool]

_DEEPEST = 60  # statements within statements
_HEAD_OF_LOOP = 100  # characters, in which a `while` loop's `read` is looked for
_REDIRECTS = ("file_redirect", "heredoc_redirect")
_EXTENDED_GLOB = lazy_regex(r"(?<=/)[!@]\([^()\s]*\)")  # the grammar does not know these
_FAILS_AT_END = lazy_regex(r"(?:^|[;{\n][ \t]*+)(?:exit|return) [1-9][0-9]*+[\s;}]*+\Z")
# Looking for `{1..9}`, the grammar gives the next character to C's `isdigit`. These crash it.
_WIDE_IN_RANGE = re.compile(r"(\{[0-9.]*+)[^\0-\uffff]")


@cache
def _parser() -> Parser:
    import tree_sitter_bash

    return Parser(Language(tree_sitter_bash.language()))


@lru_cache(maxsize=256)
def _parse(text: str) -> Node:
    text = _WIDE_IN_RANGE.sub(r"\1?", _EXTENDED_GLOB.sub("*", text))
    return _parser().parse(text.encode(errors="replace")).root_node


class _Function(NamedTuple):
    body: Node
    start: BuildLine


class Shell:
    def __init__(
        self,
        trace: Trace,
        directory: str,
        environment: Environment = lambda name: None,
        follow: Follower = lambda command, shell: False,
    ) -> None:
        self.trace = trace
        self.directory = directory
        self.variables = ShellVariables(environment)
        self.start = BuildLine("", 1)  # of the text that is being walked
        self.input = ""
        self.output = ""
        self.earlier_directories: list[str] = []
        self._follow = follow
        self._functions: dict[str, _Function] = {}

    # Starting

    def run(self, text: str, start: BuildLine) -> None:
        """Walk a text whose first line stands at `start`."""
        with self._changed(start=start):
            self._statement(_parse(text))

    def run_uncalled(self) -> None:
        """Walk the functions that only another file, or a person, would call."""
        is_wanted = self.trace.reading.subject.is_about
        for name, function in reversed(list(self._functions.items())):
            if name not in self.trace.called and is_wanted(source_of(function.body)):
                self._call(name, None)

    def started(self, name: str, arguments: Sequence[str] | None) -> "Shell":
        """The new shell that a script gets. It sees only what this one exports."""
        child = Shell(self.trace, self.directory, self.variables.exported, self._follow)
        child.input, child.output = self.input, self.output
        child.variables.arguments = arguments
        child.variables.assign("0", name)
        child.variables.assign("BASH_SOURCE", name)
        return child

    def source(self, text: str, start: BuildLine) -> None:
        """Walk another file in this shell, as `source` does."""
        with self.variables.scope({"BASH_SOURCE": absolute(start.file)}):
            self.run(text, start)

    def execute(self, words: Words, origin: BuildLine) -> None:
        """Do what one expanded command does to the shell, or else list it."""
        command = Command(words, self.directory, origin, self.input, self.output)
        if words[0] in self._functions:
            self._call(words[0], words[1:])
        elif words[0] in BUILTINS:
            BUILTINS[words[0]](self, command)
        elif not self._follow(command, self):
            self.trace.add(command)

    @contextmanager
    def _changed(self, **attributes: object) -> Iterator[None]:
        """Set some of the shell's attributes, and put them back afterwards."""
        before = {name: getattr(self, name) for name in attributes}
        vars(self).update(attributes)
        yield
        vars(self).update(before)

    # What expanding a word needs

    def lookup(self, name: str) -> str | None:
        return absolute(self.directory) if name == "PWD" else self.variables.get(name)

    def assign(self, name: str, value: str) -> None:
        self.variables.assign(name, value)

    def spend(self, text: str) -> str:
        return self.trace.reading.spend(text)

    def output_of(self, node: Node) -> str:
        """What `$(...)` gives."""
        pipe = self.pipe_from(node)
        printed = self.trace.text_of(pipe)
        return captured(pipe) if printed == UNKNOWN else printed

    def pipe_from(self, node: Node) -> str:
        subshell = self._subshell()
        subshell.output = self.trace.new_pipe()
        subshell._all(node.named_children)
        return subshell.output

    def _subshell(self) -> "Shell":
        subshell = copy.copy(self)
        subshell.variables = self.variables.copy()
        return subshell

    # Statements

    def _statement(self, node: Node) -> None:
        self.trace.reading.spend()
        self.trace.statements += 1
        if self.trace.statements > limits.SCRIPT_STATEMENTS:
            self.trace.reading.stopped_at = self.trace.reading.stopped_at or self.start.file
        elif self.trace.depth < _DEEPEST and node.type in _STATEMENTS:
            self.trace.depth += 1
            _STATEMENTS[node.type](self, node)
            self.trace.depth -= 1

    def _all(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self._statement(node)

    def _block(self, node: Node) -> None:
        self._all(node.named_children)

    def _origin(self, node: Node) -> BuildLine:
        return self.start._replace(line=self.start.line + node.start_point[0])

    def _words(self, nodes: Iterable[Node]) -> Words:
        return tuple(word for node in nodes for word in words_of(node, self))

    def _command(self, node: Node) -> None:
        if node.has_error:
            return
        parts = node.named_children
        assignments = (part for part in parts if part.type == "variable_assignment")
        variables = dict(map(self._name_and_value, assignments))
        words = self._words(
            [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        )
        if words:
            with self._changed(input=self._input_for(parts)), self.variables.scope(variables):
                self.execute(words, self._origin(node))

    def _input_for(self, parts: Iterable[Node]) -> str:
        """A here-string among the parts of a statement is as good as an `echo` piped into it."""
        for part in parts:
            if part.type == "herestring_redirect":
                words, pipe = ("echo", value_of(part.children[-1], self)), self.trace.new_pipe()
                self.trace.add(Command(words, self.directory, self._origin(part), output=pipe))
                return pipe
        return self.input

    def _name_and_value(self, node: Node) -> tuple[str, str]:
        name, value = source_of(node.children[0]), node.child_by_field_name("value")
        text = value_of(value, self)
        if source_of(node.children[1]) == "+=":
            joint = BREAK if value and value.type == "array" else ""
            text = self.spend((self.lookup(name) or "") + joint + text)
        return name, text

    def _assignment(self, node: Node) -> None:
        self.assign_at(node, *self._name_and_value(node))

    def assign_at(self, node: Node, name: str, value: str) -> None:
        """An assignment that the script spells out, which the trace records."""
        self.assign(name, value)
        self.trace.assignments.append(Variable(name, value, self._origin(node).line))

    def _declaration(self, node: Node) -> None:
        keyword = source_of(node.children[0])
        for name in (source_of(part).partition("=")[0] for part in node.named_children):
            if keyword == "export":
                self.variables.export(name)
            elif keyword == "local":
                self.variables.make_local(name)
        self._block(node)

    def _function(self, node: Node) -> None:
        if body := node.child_by_field_name("body"):
            name = source_of(node.child_by_field_name("name"))
            self._functions[name] = _Function(body, self.start)

    def _call(self, name: str, arguments: Sequence[str] | None) -> None:
        function = self._functions[name]
        self.trace.called.add(name)
        self._functions[name] = function._replace(body=_parse(""))  # it does not call itself
        outer, self.variables.arguments = self.variables.arguments, arguments
        with self._changed(start=function.start):
            self._statement(function.body)
        self.variables.arguments = outer
        self._functions[name] = function

    def _list(self, node: Node) -> None:
        """`a && b` or `a || b`."""
        first, operator, *rest = node.children
        listed = len(self.trace.commands)
        self._statement(first)
        goes_on = source_of(operator) == "&&"
        if not goes_on and list(map(source_of, rest)) in ([":"], ["true"]):
            self.trace.forgive(listed)
        verdict = holds(first, self)
        # A test may well fail, but any other command is taken to succeed.
        if verdict is goes_on or (goes_on and first.type != "test_command"):
            self._all(rest)
        elif verdict is None:
            # Of `$(which gsed || which sed)`, only one prints.
            with self._changed(output=self.output if first.type == "test_command" else ""):
                self._perhaps(rest)

    def _pipeline(self, node: Node) -> None:
        *stages, last = node.named_children
        pipe = self.input
        for stage in stages:
            output = self.trace.new_pipe()
            with self._changed(input=pipe, output=output):
                self._statement(stage)
            pipe = output
        with self._changed(input=pipe):
            self._statement(last)

    def _redirected(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        # The grammar hangs the redirection of `a && b > file` on both, but it is b's alone.
        if body and body.type == "list":
            *first, body = body.named_children
            self._all(first)
        with self._changed(input=self._input_for(node.named_children), output=self.output):
            self._redirect(node)
            self._all([body] if body else [])

    def _redirect(self, node: Node) -> None:
        for redirect in node.named_children:
            if redirect.type in _REDIRECTS:
                self._redirect(redirect)  # a here-document holds those that follow it
        if node.type != "file_redirect" or node.child_count < 2:
            return
        operator = "".join(map(source_of, node.children[:-1])).lstrip("1&")
        path = resolve(self.directory, value_of(node.children[-1], self))
        if operator == "<":
            self.input = path
        elif operator in (">", ">|", ">>"):
            self.output = path
        elif operator == ">&":
            self.output = ""
        if operator in (">", ">|"):
            self.trace.empty(path)

    def _if(self, node: Node) -> None:
        """The node is its own first branch, and holds the others."""
        clauses = [part for part in node.named_children if part.type.endswith("_clause")]
        walk: Callable[[Sequence[Node]], None] = self._all
        for branch in [node, *clauses]:
            parts = [part for part in branch.named_children if part not in clauses]
            is_taken = branch.type == "else_clause" or (holds(parts[0], self) if parts else None)
            if is_taken:
                walk(parts)
                return
            if is_taken is None:
                walk = self._perhaps  # and so is every later branch
                walk(parts)

    def _perhaps(self, nodes: Sequence[Node], varies: bool = False) -> None:
        """A branch that may not be taken. A loop may take it for some of its files only."""
        listed = len(self.trace.commands)
        outer, is_in_loop = self.trace.in_branch, bool(self.trace.loops)
        self.trace.in_branch = is_in_loop
        with self.variables.perhaps(varies and is_in_loop):
            self._all(nodes)
        self.trace.in_branch = outer
        if nodes and _FAILS_AT_END.search(source_of(nodes[-1])):
            self.trace.drop_removals(listed)

    def _case(self, node: Node) -> None:
        text = value_of(node.child_by_field_name("value"), self)
        for item in (part for part in node.named_children if part.type == "case_item"):
            patterns = item.children_by_field_name("value")
            verdicts = {matches(text, value_of(pattern, self)) for pattern in patterns}
            if True in verdicts:
                self._block(item)
                return
            if None in verdicts:
                self._perhaps(item.named_children, varies=True)

    def _for(self, node: Node) -> None:
        name = source_of(node.child_by_field_name("variable"))
        words = self._words(node.children_by_field_name("value")) or (UNKNOWN,)
        for item in [each for word in words for each in self._listed(word) or [word]]:
            self.assign(name, item)
            self._loop_body(node)

    def _loop_body(self, loop: Node) -> None:
        outer = self.trace.may_skip
        self.trace.loops += 1
        self._all(loop.children_by_field_name("body"))
        self.trace.loops -= 1
        self.trace.may_skip = outer

    def _listed(self, word: str) -> list[str]:
        """The scripts or directories that a glob matches. Unlike generated files, all are there."""
        reading = self.trace.reading
        is_for_scripts = word.endswith((".sh", ".bash"))
        is_for_files = "." in word.rpartition("/")[2]
        if not has_wildcard(word) or (is_for_files and not is_for_scripts):
            return []
        is_wanted = reading.is_file if is_for_scripts else reading.is_directory
        found = reading.words_for(word, self.directory)
        return [each for each in found if is_wanted(resolve(self.directory, each))]

    def _while(self, node: Node) -> None:
        """Once, or for each known line that it reads, or until it has shifted every argument."""
        reads = re.search(r"\bread\s.*?(\w+)\s*(?:;|\n|\|\|)", source_of(node)[:_HEAD_OF_LOOP])
        for line in self.input_lines() if reads else [UNKNOWN]:
            self.assign(reads[1] if reads else "_", line)
            with self._changed(input=""):
                self._shifting_body(node)

    def _shifting_body(self, loop: Node) -> None:
        while True:
            before = len(self.variables.arguments or ())
            self._loop_body(loop)
            if not 0 < len(self.variables.arguments or ()) < before:
                return

    def input_lines(self) -> list[str]:
        text = self.trace.text_of(self.input)
        return text.split() if is_known(text) else [UNKNOWN]


_STATEMENTS: dict[str, Callable[[Shell, Node], None]] = {
    "program": Shell._block,
    "ERROR": Shell._block,  # the statements that the grammar did make out
    "compound_statement": Shell._block,
    "do_group": Shell._block,
    "negated_command": Shell._block,
    "variable_assignments": Shell._block,
    "subshell": lambda shell, node: shell._subshell()._block(node),
    "command": Shell._command,
    "variable_assignment": Shell._assignment,
    "declaration_command": Shell._declaration,
    "function_definition": Shell._function,
    "list": Shell._list,
    "pipeline": Shell._pipeline,
    "redirected_statement": Shell._redirected,
    "if_statement": Shell._if,
    "case_statement": Shell._case,
    "for_statement": Shell._for,
    "while_statement": Shell._while,
}
