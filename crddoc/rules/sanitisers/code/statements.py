"""Reads the statements of a sanitiser, and of the functions that it calls, once and in order."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node

from crddoc.rules.sanitisers.code.expressions import (
    Expressions,
    closure_of,
    declared_as,
    equality,
    site_of,
)
from crddoc.rules.sanitisers.code.patterns import may_change
from crddoc.rules.sanitisers.code.recorder import Recorder
from crddoc.rules.sanitisers.code.symbols import (
    Symbol,
    Symbols,
    children,
    names_of,
    text_of,
    type_name,
)
from crddoc.rules.sanitisers.code.values import (
    Closure,
    Computed,
    Condition,
    Fresh,
    InputPart,
    Scope,
    Value,
    as_condition,
    entries_of,
    joined,
    parts_in,
)
from crddoc.rules.sanitisers.steps import ELEMENT, CodeLine, Trace

# Parameters of these types are never the object that is sanitised.
_PLAIN_TYPES = ("string", "bool", "int", "int32", "int64", "error", "Context", "Logger")
_MOST_STATEMENTS = 20_000


class _TooLongError(Exception):
    pass


class _Parameter(NamedTuple):
    name: str
    type: Node | None
    is_variadic: bool


class _Frame(NamedTuple):
    """One call that is being read."""

    function: Node
    first_guard: int  # those before it belong to its callers
    first_exit: int
    results: list[Value]


def trace_function(function: Symbol, symbols: Symbols) -> Trace:
    """Raises ReadError if a file that it needs is not Go."""
    recorder = Recorder(CodeLine(function.file, function.declaration.line))
    try:
        _Statements(recorder).read_sanitiser(closure_of(function, symbols))
    except (_TooLongError, RecursionError):
        recorder.give_up("its calls branch too often to follow")
    return recorder.finish()


class _Statements:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._expressions = Expressions(recorder, self._call)
        self._frames: list[_Frame] = []
        self._count = 0
        self._readers: dict[str, Callable[[Node, Scope], None]] = {
            "block": lambda node, scope: self._each(node, scope.inner()),
            "short_var_declaration": self._definition,
            "var_spec": self._variable,
            "const_spec": self._variable,
            "assignment_statement": self._assignment,
            "expression_statement": self._effect,
            "defer_statement": self._effect,
            "if_statement": self._if,
            "expression_switch_statement": self._switch,
            "type_switch_statement": self._type_switch,
            "for_statement": self._for,
            "continue_statement": self._continue,
            "return_statement": self._return,
        }

    def read_sanitiser(self, function: Closure) -> None:
        for result in self._results(function, self._inputs(function)):
            if isinstance(result, Closure):  # the function makes the real sanitiser
                self.read_sanitiser(result)
            self._recorder.deliver(result)

    def _inputs(self, function: Closure) -> list[Value]:
        """What each parameter stands for. The package's own types are mostly settings and state."""
        symbols, trace = function.scope.symbols, self._recorder.trace
        parameters = _parameters(function.node)
        objects = [one for one in parameters if type_name(one.type) not in _PLAIN_TYPES]
        has_receiver = function.node.type == "method_declaration"
        first = objects[1:2] if has_receiver and objects[1:] else objects[:1]
        inputs = first + [one for one in objects if not symbols.named(type_name(one.type))]
        for parameter in inputs:
            trace.inputs.add(parameter.name)
            trace.other_names.add(type_name(parameter.type))
            trace.input_fields.update(symbols.struct_fields(type_name(parameter.type)))
        return [InputPart() if parameter in inputs else None for parameter in parameters]

    def _call(self, function: Closure, arguments: list[Value]) -> Value:
        if any(frame.function == function.node for frame in self._frames):
            return next(iter(parts_in(*arguments)), None)  # it does the same further down
        site = self._recorder.site
        results = self._results(function, arguments)
        self._recorder.site = site
        if conditions := [result for result in results if isinstance(result, Condition)]:
            return joined(conditions)
        known = [result for result in results if isinstance(result, InputPart | Fresh | Closure)]
        return (known or results or [None])[-1]

    def _results(self, function: Closure, arguments: list[Value]) -> list[Value]:
        """Read a function's body, and give the first value of each `return`."""
        recorder, scope = self._recorder, function.scope.inner()
        for index, parameter in enumerate(_parameters(function.node)):
            rest = arguments[index:]
            value = Fresh(rest) if parameter.is_variadic else next(iter(rest), None)
            scope.variables[parameter.name] = value
        scope.variables.update((name, Fresh()) for name in _result_names(function.node))
        frame = _Frame(function.node, len(recorder.guards), len(recorder.earlier_exits), [])
        self._frames.append(frame)
        recorder.helpers.append(function.name)
        recorder.trace.other_names.add(function.name)
        self._read(function.node.child_by_field_name("body"), scope)
        recorder.helpers.pop()
        self._frames.pop()
        del recorder.earlier_exits[frame.first_exit :]
        return frame.results

    def _read(self, node: Node | None, scope: Scope) -> None:
        if node is None:
            return
        self._count += 1
        if self._count > _MOST_STATEMENTS:
            raise _TooLongError
        self._recorder.site = site_of(node, scope)
        self._readers.get(node.type, self._each)(node, scope)

    def _each(self, node: Node, scope: Scope) -> None:
        for child in children(node):
            self._read(child, scope)

    @contextmanager
    def _guarded_by(self, condition: Condition) -> Iterator[None]:
        self._recorder.guards.append(condition)
        yield
        self._recorder.guards.pop()

    def _paired(self, count: int, values: Node | None, scope: Scope) -> list[Value]:
        """The values for so many names. Of several results, only the first or an `ok` is known."""
        found = [self._expressions.value(value, scope) for value in children(values)]
        if len(found) == count:
            return found
        first = found[0] if found else None
        return [first, *[first if isinstance(first, Condition) else None] * (count - 1)]

    def _definition(self, node: Node, scope: Scope) -> None:
        names = [text_of(name) for name in children(node.child_by_field_name("left"))]
        self._declare(names, node.child_by_field_name("right"), scope)

    def _variable(self, node: Node, scope: Scope) -> None:
        if values := node.child_by_field_name("value"):
            self._declare(names_of(node), values, scope)
        else:
            scope.variables.update((name, Fresh()) for name in names_of(node))

    def _declare(self, names: list[str], nodes: Node | None, scope: Scope) -> None:
        values = self._paired(len(names), nodes, scope)
        self._note_side_effect(names, values[0])
        for name, value, node in zip(names, values, children(nodes) * len(names), strict=False):
            if isinstance(value, InputPart) and text_of(node).startswith("*"):
                value = value._replace(clone=node.end_byte)
            scope.variables[name] = declared_as(name, value)

    def _effect(self, node: Node, scope: Scope) -> None:
        self._note_side_effect([], self._expressions.value(children(node)[0], scope))

    def _note_side_effect(self, result_names: list[str], result: Value) -> None:
        """A call that is made for no result but an error must do something to what it is given."""
        is_for_effect = set(result_names) <= {"_", "err"}
        if is_for_effect and isinstance(result, Computed) and any(map(may_change, result.parts)):
            self._recorder.give_up("it hands the input to code that crddoc cannot read")

    def _assignment(self, node: Node, scope: Scope) -> None:
        targets = children(node.child_by_field_name("left"))
        values = self._paired(len(targets), node.child_by_field_name("right"), scope)
        self._recorder.site = site_of(node, scope)
        self._note_side_effect([text_of(target) for target in targets], values[0])
        is_plain = text_of(node.child_by_field_name("operator")) == "="
        for target, value in zip(targets, values, strict=True):
            if target.type == "identifier":
                self._assign_variable(text_of(target), value if is_plain else None, scope)
            else:
                self._assign_within(target, value if is_plain else None, scope)

    def _assign_variable(self, name: str, value: Value, scope: Scope) -> None:
        variables = next((one for one in scope.variables.maps if name in one), {})
        old = variables.get(name)
        if isinstance(value, bool):  # a flag stands for the tests under which it is set
            guard = joined(self._recorder.guards[-1:])
            earlier = old if isinstance(old, Condition) else Condition()
            variables[name] = joined([earlier, guard if value else guard.negated()])
        elif not isinstance(old, InputPart) or isinstance(value, InputPart):
            variables[name] = value
        elif old.is_element:  # the variable of a loop, which goes on to be kept
            self._recorder.assign(old, value)
        elif isinstance(value, Fresh) and value.selection:
            self._recorder.write_back(value.selection, old)

    def _assign_within(self, target: Node, value: Value, scope: Scope) -> None:
        expressions, recorder = self._expressions, self._recorder
        holder = expressions.part(target, "operand", scope)
        if isinstance(holder, Fresh) and target.type == "selector_expression":
            expressions.set_field(holder, text_of(target.child_by_field_name("field")), value)
        elif isinstance(holder, Fresh) and target.type == "index_expression":
            self._put(holder, expressions.part(target, "index", scope), value)
        elif isinstance(part := expressions.value(target, scope), InputPart):
            recorder.site = site_of(target, scope)
            recorder.assign(part, value)
        elif isinstance(holder, Computed) and any(map(may_change, holder.parts)):
            recorder.give_up("it changes what another module made of the input")

    def _put(self, fresh: Fresh, key: Value, value: Value) -> None:
        """`fresh[key] = value`. In a set, as with `seen[key] = true`, the key is what is kept."""
        is_mark = isinstance(value, bool) or (isinstance(value, Fresh) and value.is_empty)
        is_loop_key = isinstance(key, InputPart) and key.is_loop_key
        if not self._recorder.select(fresh, key if is_mark and is_loop_key else value):
            self._expressions.put(fresh, key, value)

    def _if(self, node: Node, scope: Scope) -> None:
        scope = scope.inner()
        self._read(node.child_by_field_name("initializer"), scope)
        value = self._expressions.part(node, "condition", scope)
        condition = as_condition(value, site_of(node, scope))
        if value is not False:
            with self._guarded_by(condition):
                self._read(node.child_by_field_name("consequence"), scope)
        if value is not True:
            with self._guarded_by(condition.negated()):
                self._read(node.child_by_field_name("alternative"), scope)

    def _switch(self, node: Node, scope: Scope) -> None:
        scope = scope.inner()
        self._read(node.child_by_field_name("initializer"), scope)
        subject = node.child_by_field_name("value")
        cases = [case for case in children(node) if case.type.endswith("_case")]
        not_earlier = Condition()
        for case in sorted(cases, key=lambda case: case.type == "default_case"):
            choices = children(case.child_by_field_name("value"))
            own = joined(
                [self._case(subject, choice, site_of(case, scope), scope) for choice in choices]
            )
            with self._guarded_by(own if choices else not_earlier):
                self._read(_body_of(case), scope.inner())
            not_earlier = joined([not_earlier, own.negated()])

    def _case(self, subject: Node | None, choice: Node, site: CodeLine, scope: Scope) -> Condition:
        value = self._expressions.value(choice, scope)
        if subject is None:
            return as_condition(value, site)
        return equality(self._expressions.value(subject, scope), value, site)

    def _type_switch(self, node: Node, scope: Scope) -> None:
        alias = text_of(node.child_by_field_name("alias"))
        subject = self._expressions.part(node, "value", scope)
        for case in (case for case in children(node) if case.type.endswith("_case")):
            types = [kind for kind in case.children_by_field_name("type") if kind.is_named]
            narrowed = [self._expressions.narrowed(subject, kind) for kind in types]
            inner = scope.inner()
            inner.variables[alias] = narrowed[0] if len(narrowed) == 1 else subject
            self._read(_body_of(case), inner)

    def _for(self, node: Node, scope: Scope) -> None:
        recorder = self._recorder
        header = next((one for one in children(node) if one.type == "range_clause"), None)
        names = [text_of(name) for name in children(header and header.child_by_field_name("left"))]
        ranged = self._expressions.part(header, "right", scope) if header else None
        for clause in (one for one in children(node) if one.type == "for_clause"):
            self._read(clause.child_by_field_name("initializer"), scope := scope.inner())
        labels = ("", _label_of(node))  # a `continue` with one of these stays in this loop
        first_exit = len(recorder.earlier_exits)
        for key, value, condition in self._rounds(ranged, site_of(node, scope)):
            inner = scope.inner()
            inner.variables.update(zip(names, (key, value), strict=False))
            with self._guarded_by(condition):
                self._read(node.child_by_field_name("body"), inner)
        exits = recorder.earlier_exits[first_exit:]
        recorder.earlier_exits[first_exit:] = [one for one in exits if one[0] not in labels]

    def _rounds(self, ranged: Value, site: CodeLine) -> list[tuple[Value, Value, Condition]]:
        """A loop's key and value: once for a part of the input, and once for each of a list."""
        condition = Condition()
        if isinstance(ranged, Fresh) and ranged.selection:
            condition = joined(ranged.selection.kept_when)
            ranged = InputPart(ranged.selection.source)
        if isinstance(ranged, Fresh) and ranged.entries:
            entries = entries_of(ranged)
            keys, values = (
                (entries, ranged.values) if ranged.values else ([None] * len(entries), entries)
            )
            return [(key, value, condition) for key, value in zip(keys, values, strict=False)]
        if not isinstance(ranged, InputPart):
            return [(None, None, condition)]
        self._recorder.loop_sites[ranged.path] = site
        element = ranged.below(ELEMENT)
        return [(element._replace(is_loop_key=True), element, condition)]

    def _continue(self, node: Node, scope: Scope) -> None:
        recorder = self._recorder
        was_kept = bool(recorder.guards) and recorder.guards[-1] is recorder.last_kept_under
        if not was_kept:
            self._exit(text_of(next(iter(children(node)), None)))

    def _exit(self, label: str) -> None:
        """What follows only runs where the tests around this line fail."""
        exits = self._recorder.earlier_exits
        known = joined([condition for _, condition in exits]).tests
        new = tuple(test for test in self._own_guards().tests if test not in known)
        exits.append((label, Condition(new).negated()))

    def _own_guards(self) -> Condition:
        return joined(self._recorder.guards[self._frames[-1].first_guard :])

    def _return(self, node: Node, scope: Scope) -> None:
        frame, recorder = self._frames[-1], self._recorder
        returned = [
            self._expressions.value(one, scope)
            for one in children(next(iter(children(node)), None))
        ]
        named = [scope.variables.get(name) for name in _result_names(frame.function)]
        value = next(iter(returned or named), None)
        if value is False:
            self._exit("return")
        if _returns_boolean(frame.function):
            exits = [condition for _, condition in recorder.earlier_exits[frame.first_exit :]]
            own = [self._own_guards(), *exits, as_condition(value, site_of(node, scope))]
            value = Condition() if value is False else joined(own)
        frame.results.append(value)


def _parameters(function: Node) -> list[_Parameter]:
    """With the receiver first."""
    lists = [function.child_by_field_name(name) for name in ("receiver", "parameters")]
    return [
        _Parameter(name, entry.child_by_field_name("type"), entry.type.startswith("variadic"))
        for entry in (*children(lists[0]), *children(lists[1]))
        for name in names_of(entry) or ["_"]
    ]


def _result_names(function: Node) -> list[str]:
    results = function.child_by_field_name("result")
    is_list = results is not None and results.type == "parameter_list"
    return [name for entry in children(results) for name in names_of(entry)] if is_list else []


def _returns_boolean(function: Node) -> bool:
    first = text_of(function.child_by_field_name("result")).strip("()").partition(",")[0]
    return first.split()[-1:] == ["bool"]


def _label_of(statement: Node) -> str:
    holder = statement.parent
    return text_of(children(holder)[0]) if holder and holder.type == "labeled_statement" else ""


def _body_of(case: Node) -> Node | None:
    return next((child for child in children(case) if child.type == "statement_list"), None)
