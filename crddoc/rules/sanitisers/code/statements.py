"""Walks the statements of a function once, keeping the chance of reaching each."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from crddoc.readers.go.syntax import line_of
from crddoc.rules.sanitisers.code.assignments import Assignments
from crddoc.rules.sanitisers.code.chance import ALWAYS, MAYBE, NEVER, Chance
from crddoc.rules.sanitisers.code.declarations import children, field, text, type_name
from crddoc.rules.sanitisers.code.expressions import Expressions, typed
from crddoc.rules.sanitisers.code.recorder import Recorder
from crddoc.rules.sanitisers.code.state import Exit, State, is_kind
from crddoc.rules.sanitisers.code.values import AnyOf, Length, Made, Ref, Several, Value, as_ref

_CASES = ("expression_case", "type_case", "communication_case", "default_case")


class Statements:
    def __init__(self, state: State, recorder: Recorder, expressions: Expressions) -> None:
        self._state = state
        self._expressions = expressions
        self._assignments = Assignments(state, recorder, expressions)

    def run(self, node: Node | None) -> None:
        frame = self._state.frame
        if not node or frame.reach.is_never:
            return
        self._state.spend(1 + len(frame.reach.named) // 8)
        frame.line = line_of(node)
        if method := getattr(self, "_" + node.type, None):
            method(node)
        else:
            self._assignments.run(node)

    @contextmanager
    def _scope(self) -> Iterator[None]:
        frame = self._state.frame
        frame.scope = frame.scope.new_child()
        yield
        frame.scope = frame.scope.parents

    @contextmanager
    def _breakable(self, node: Node) -> Iterator[Exit]:
        frame = self._state.frame
        is_labelled = node.parent and node.parent.type == "labeled_statement"
        label = text(field(node.parent, "label")) if node.parent and is_labelled else ""
        frame.exits.append(way_out := Exit(label, node.type == "for_statement"))
        with self._scope():
            yield way_out
        frame.exits.pop()
        frame.reach = frame.reach.plus(way_out.broken)

    def _block(self, node: Node) -> None:
        with self._scope():
            self._statement_list(node)

    def _statement_list(self, node: Node) -> None:
        for child in children(node):
            self.run(child)

    _labeled_statement = _statement_list

    def _expression_statement(self, node: Node) -> None:
        self._expressions.value(children(node)[0])

    _defer_statement = _go_statement = _expression_statement

    def _if_statement(self, node: Node) -> None:
        frame = self._state.frame
        with self._scope():
            self.run(field(node, "initializer"))
            condition = self._expressions.condition(field(node, "condition"))
            frame.reach, passed = frame.reach.split(condition)
            self.run(field(node, "consequence"))
            taken, frame.reach = frame.reach, passed
            self.run(field(node, "alternative"))
            frame.reach = frame.reach.plus(taken)

    def _expression_switch_statement(self, node: Node) -> None:
        frame = self._state.frame
        with self._breakable(node):
            self.run(field(node, "initializer"))
            tag = field(node, "value")
            subject = self._expressions.value(tag) if tag else ALWAYS
            cases = [child for child in children(node) if child.type in _CASES]
            passed, entries = frame.reach, {}
            for case in cases:
                frame.line = line_of(case)
                self._state.spend(len(passed.named) // 8)
                entries[case], passed = passed.split(self._matches(subject, case))
            done = NEVER if any(case.type == "default_case" for case in cases) else passed
            fallen = NEVER
            for case in cases:
                frame.reach = fallen.plus(passed if case.type == "default_case" else entries[case])
                self._case_body(case, text(field(node, "alias")), subject)
                falls = text(case).rstrip().endswith("fallthrough")
                fallen, done = (frame.reach, done) if falls else (NEVER, done.plus(frame.reach))
            frame.reach = done

    _type_switch_statement = _select_statement = _expression_switch_statement

    def _matches(self, subject: Value, case: Node) -> Chance:
        if case.type == "type_case":
            return is_kind(_only_type(case))
        found = MAYBE if case.type == "communication_case" else NEVER
        for node in children(field(case, "value")):
            value = self._expressions.value(node)
            if subject is ALWAYS:
                found = found.either(self._state.condition(value))
            else:
                found = found.either(self._expressions.equals(subject, value))
            self._state.spend(len(found.named) // 8)
        return found

    def _case_body(self, case: Node, alias: str, subject: Value) -> None:
        with self._scope():
            self._state.frame.scope[alias] = typed(subject, _only_type(case))
            for child in children(case):
                if child.type == "statement_list":
                    self.run(child)

    def _for_statement(self, node: Node) -> None:
        clause, body = children(node)[0], field(node, "body")
        with self._breakable(node) as way_out:
            if clause.type == "range_clause":
                names = [text(name) for name in children(field(clause, "left"))]
                collection = self._expressions.value(field(clause, "right"))
            else:
                start = field(clause, "initializer")
                self.run(start)
                names = [text(name) for name in children(start and field(start, "left"))[:1]]
                collection = self._counted(clause)
            collection = collection.of if isinstance(collection, Length) else collection
            if ref := as_ref(collection):
                self._over_input(ref, collection, names, body, way_out)
                return
            for pair in _entries(collection):
                self._state.frame.scope.update(zip(names, pair, strict=False))
                self._iterate(body, way_out)

    def _counted(self, clause: Node) -> Value:
        """The collection whose length bounds a three-part loop."""
        pending = children(clause) if clause.type == "for_clause" else []
        while pending:
            node = pending.pop()
            if node.type == "call_expression" and text(field(node, "function")) == "len":
                return self._expressions.value(node)
            pending += children(node)
        return None

    def _iterate(self, body: Node | None, way_out: Exit) -> None:
        frame = self._state.frame
        self.run(body)
        frame.reach, way_out.continued = frame.reach.plus(way_out.continued), NEVER

    def _over_input(
        self, ref: Ref, collection: Value, names: list[str], body: Node | None, way_out: Exit
    ) -> None:
        """One pass stands for all, so what the body leaves behind is only a possibility."""
        frame = self._state.frame
        line, returned = frame.line, len(frame.returns)
        outer = [(one, one.broken, one.continued) for one in frame.exits[:-1]]
        self._forget_flags(body)
        with self._expressions.access.looping(ref) as loop:
            pair = (loop.element._replace(is_key=True), loop.element)
            frame.scope.update(zip(names, pair, strict=False))
            self._iterate(body, way_out)
            frame.line, way_out.broken = line, NEVER
        if isinstance(collection, Made):
            for made in loop.kept:
                made.pending += collection.pending
        self._forget_flags(body)
        left, stayed = frame.reach.split(self._state.some_element())
        for one, broken, continued in outer:
            if one.broken is not broken:
                one.broken, frame.reach = broken.plus(left), stayed
            if one.continued is not continued:
                one.continued, frame.reach = continued.plus(left), stayed
        if results := [value for _, value in frame.returns[returned:]]:
            del frame.returns[returned:]
            frame.returns += [(NEVER, value) for value in results[1:]]
            frame.reach = left
            self._leave(results[0])
            frame.reach = stayed

    def _forget_flags(self, body: Node | None) -> None:
        for variables in self._state.frame.scope.maps:
            for name, value in variables.items():
                if isinstance(value, Chance) and re.search(
                    rf"\b{name}\b[\w, ]{{0,80}}=[^=]", text(body)
                ):
                    variables[name] = self._state.some_element()

    def _break_statement(self, node: Node) -> None:
        frame, label = self._state.frame, text(next(iter(children(node)), None))
        is_break = node.type == "break_statement"
        for way_out in reversed(frame.exits):
            if label == way_out.label if label else is_break or way_out.is_loop:
                if is_break:
                    way_out.broken = way_out.broken.plus(frame.reach)
                else:
                    way_out.continued = way_out.continued.plus(frame.reach)
                break
        frame.reach = NEVER

    _continue_statement = _break_statement

    def _return_statement(self, node: Node) -> None:
        frame = self._state.frame
        nodes = [one for listed in children(node) for one in children(listed)]
        if len(nodes) == 1:
            self._leave(self._expressions.values(nodes[0]))
        elif nodes:
            self._leave(Several([self._expressions.value(one) for one in nodes]))
        else:
            self._leave(Several([frame.scope[name] for name in frame.results]))

    def _leave(self, value: Value) -> None:
        state, frame = self._state, self._state.frame
        frame.returns.append((frame.reach, value))
        if state.loops and state.loops[-1].depth == state.depth:
            state.loops[-1].aborted = state.loops[-1].aborted.plus(frame.reach)
        frame.reach = NEVER


def _only_type(case: Node) -> str:
    types = case.children_by_field_name("type")
    return type_name(types[0]) if len(types) == 1 else ""


def _entries(collection: Value) -> list[tuple[Value, Value]]:
    """The keys and values of a collection that was built here; of any other, one unknown pair."""
    entries: list[tuple[Value, Value]] = []
    for made in collection.choices if isinstance(collection, AnyOf) else [collection]:
        if isinstance(made, Made):
            entries += [(key, made.fields[name]) for name, key in made.keys.items()]
            # A set gives its members as keys, and a list gives an index that leads to them.
            entries += [(element, element) for element in made.elements]
    return entries or [(None, None)]
