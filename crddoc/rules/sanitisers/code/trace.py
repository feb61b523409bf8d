"""Follows a sanitiser from its parameters to its result, through the calls that it makes."""

from collections.abc import Iterator

from tree_sitter import Node

from crddoc.project import Project
from crddoc.rules.sanitisers.code.assignments import zero_of
from crddoc.rules.sanitisers.code.chance import ALWAYS, NEVER, Chance
from crddoc.rules.sanitisers.code.declarations import (
    Function,
    children,
    field,
    names_of,
    struct_fields,
    text,
    type_name,
)
from crddoc.rules.sanitisers.code.expressions import Expressions, closure_of, typed
from crddoc.rules.sanitisers.code.recorder import Recorder
from crddoc.rules.sanitisers.code.state import Frame, State, TooComplexError
from crddoc.rules.sanitisers.code.statements import Statements
from crddoc.rules.sanitisers.code.symbols import Symbols
from crddoc.rules.sanitisers.code.values import (
    Closure,
    Made,
    Ref,
    Root,
    Several,
    Value,
    as_ref,
    first,
    is_zero,
    known_list,
)
from crddoc.rules.sanitisers.steps import Trace

_TEXT = ("string", "[]byte", "[]rune")  # these have no parts with names
_LONGEST_PATH = 6
_COST_OF_A_CALL = 200


def trace_function(project: Project, function: Function) -> Trace:
    """Raises TooComplexError, or ReadError if a file that it needs is not Go."""
    symbols = Symbols.around(project, function.file)
    try:
        trace = _Tracer(symbols).trace(function)
    except RecursionError:
        raise TooComplexError from None
    return trace._replace(fields=frozenset(_input_fields(function, symbols)))


def _input_fields(function: Function, symbols: Symbols) -> Iterator[str]:
    for part in ("receiver", "parameters"):
        for _, declaration in _parameters(field(function.node, part)):
            if (name := text(field(declaration, "type")).lstrip("*[]")).isidentifier():
                yield from struct_fields(symbols.definition(name))


class _Tracer:
    def __init__(self, symbols: Symbols) -> None:
        self._state = State()
        self._recorder = Recorder(self._state)
        expressions = Expressions(self._state, self._recorder, symbols, self._invoke)
        self._statements = Statements(self._state, self._recorder, expressions)

    def trace(self, function: Function) -> Trace:
        receiver = Ref(Root(function.receiver, "receiver"))
        pending, results = [closure_of(function, receiver)], list[Value]()
        while pending:
            closure = pending.pop()
            inputs: list[Value] = [
                None if text(field(one, "type")) in _TEXT else Ref(Root(name, "parameter"))
                for name, one in _parameters(field(closure.node, "parameters"))
            ]
            frame = self._run(closure, inputs)
            for _, value in frame.returns:
                if isinstance(value := first(value), Closure):
                    pending.append(value)
                results.append(value)
        self._state.frames.append(frame)
        trace = self._recorder.trace(results)
        is_idle = any(inputs) and "(" not in text(field(function.node, "body"))
        return trace._replace(is_whole=trace.is_whole or is_idle)

    def _invoke(self, closure: Closure, arguments: list[Value]) -> Value:
        calls = sum(frame.function.node == closure.node for frame in self._state.frames)
        # Recursion brings no new step, unless it goes down a known path.
        if calls > (_LONGEST_PATH if any(map(known_list, arguments)) else 0):
            return next(filter(as_ref, arguments), None)
        returns = self._run(closure, arguments).returns
        rows = [value.values if isinstance(value, Several) else [value] for _, value in returns]
        results = []
        for index in range(max(map(len, rows), default=0)):
            column = [row[index] if index < len(row) else None for row in rows]
            results.append(self._result([reach for reach, _ in returns], column))
        return Several(results) if len(results) > 1 else next(iter(results), None)

    def _run(self, closure: Closure, arguments: list[Value]) -> Frame:
        state = self._state
        state.spend(_COST_OF_A_CALL)
        frame = Frame(closure, state.reach if state.frames else ALWAYS)
        for name, declaration in _parameters(field(closure.node, "receiver")):
            frame.scope[name] = typed(closure.receiver, type_name(field(declaration, "type")))
        for index, (name, declaration) in enumerate(_parameters(field(closure.node, "parameters"))):
            value = arguments[index] if index < len(arguments) else None
            if declaration.type.startswith("variadic") and state.frames:
                value = Made()
                value.elements = arguments[index:]
            frame.scope[name] = typed(value, type_name(field(declaration, "type")))
        result = field(closure.node, "result")
        for name, declaration in _parameters(result):
            frame.scope[name] = zero_of(field(declaration, "type"))
            frame.results.append(name)
        state.frames.append(frame)
        self._statements.run(field(closure.node, "body"))
        return state.frames.pop()

    def _result(self, reaches: list[Chance], values: list[Value]) -> Value:
        """One value for all that a call may return in one position."""
        if len(values) > 1 and any(isinstance(value, Chance) for value in values):
            holds = NEVER
            for reach, value in zip(reaches, values, strict=True):
                holds = holds.plus(reach.split(self._state.condition(value))[0])
            return holds
        best = max(reversed(values), key=_informativeness)
        if isinstance(best, Made):
            others = (one for one in values if isinstance(one, Made) and one is not best)
            best.pending += [edit for one in others for edit in one.pending]
        return best


def _informativeness(value: Value) -> tuple[bool, bool, bool]:
    ref = as_ref(value)
    has_edits = isinstance(value, Made) and bool(value.pending or value.fields)
    return has_edits, bool(ref and ref.root.source != "call"), not is_zero(value)


def _parameters(node: Node | None) -> Iterator[tuple[str, Node]]:
    for declaration in children(node) if node and node.type == "parameter_list" else ():
        for name in [*map(text, names_of(declaration))] or ["_"]:
            yield name, declaration
