"""Declarations and assignments: to variables, which are remembered, and to the input."""

from tree_sitter import Node

from crddoc.rules.sanitisers.code.chance import MAYBE, NEVER, Chance
from crddoc.rules.sanitisers.code.declarations import (
    children,
    field,
    names_of,
    specs,
    text,
    type_name,
)
from crddoc.rules.sanitisers.code.expressions import Expressions
from crddoc.rules.sanitisers.code.literals import named
from crddoc.rules.sanitisers.code.recorder import Recorder
from crddoc.rules.sanitisers.code.state import State
from crddoc.rules.sanitisers.code.values import (
    Made,
    Ref,
    Several,
    Text,
    Value,
    as_ref,
    is_zero,
    members,
)


class Assignments:
    def __init__(self, state: State, recorder: Recorder, expressions: Expressions) -> None:
        self._state = state
        self._recorder = recorder
        self._expressions = expressions

    def run(self, node: Node) -> None:
        if node.type in ("var_declaration", "const_declaration"):
            for spec in specs(node):
                self._define(names_of(spec), children(field(spec, "value")), field(spec, "type"))
        elif node.type == "short_var_declaration":
            self._define(children(field(node, "left")), children(field(node, "right")), None)
        elif node.type == "assignment_statement":
            targets = children(field(node, "left"))
            values = self._values(children(field(node, "right")), len(targets))
            for target, value in zip(targets, values, strict=True):
                self._assign(target, value if text(field(node, "operator")) == "=" else None)
        elif node.type in ("inc_statement", "dec_statement"):
            self._assign(children(node)[0], None)

    def _values(self, nodes: list[Node], count: int) -> list[Value]:
        if len(nodes) == 1:
            found = self._expressions.values(nodes[0])
            values = found.values if isinstance(found, Several) else [found]
        else:
            values = [self._expressions.value(node) for node in nodes]
        return [*values, *[None] * count][:count]

    def _define(self, names: list[Node], nodes: list[Node], kind: Node | None) -> None:
        values = self._values(nodes, len(names))
        for name, value, node in zip(names, values, [*nodes, *[None] * len(names)], strict=False):
            if not nodes:
                value = zero_of(kind)
            elif isinstance(value, Ref) and text(node).startswith("*"):
                value = self._recorder.clone(value)
            elif node and node.type.endswith("_literal"):
                value = named(value, text(name))
            self._state.frame.scope[text(name)] = value

    def _assign(self, target: Node, value: Value) -> None:
        expressions, access = self._expressions, self._expressions.access
        operand = field(target, "operand")
        if target.type == "identifier":
            self._rebind(text(target), value)
        elif target.type == "selector_expression":
            access.set_field(expressions.value(operand), text(field(target, "field")), value)
        elif target.type == "index_expression":
            key = expressions.value(field(target, "index"))
            access.set_entry(expressions.value(operand), key, value)
        elif isinstance(pointee := expressions.value(target), Ref):
            self._recorder.store(pointee, value)
        elif operand and operand.type == "identifier":
            self._rebind(text(operand), value)

    def _rebind(self, name: str, value: Value) -> None:
        for variables in self._state.frame.scope.maps:
            if name in variables:
                variables[name] = self._merged(variables[name], value)
                return

    def _merged(self, old: Value, new: Value) -> Value:
        """What a variable holds after an assignment that may not have been reached."""
        state, reach = self._state, self._state.frame.reach
        if isinstance(old, Chance):
            assigned = reach.split(state.condition(new))[0]
            mixed = assigned.plus(old.both(reach.negated()))
            return mixed._replace(if_true=frozenset(), if_false=frozenset())
        if isinstance(new, Ref) and state.loop_over(new) and not state.loop_over(old):
            return new._replace(chosen=state.reach)
        ref = as_ref(new)
        is_input = bool(ref and ref.root.source != "call")
        if isinstance(old, Ref) and state.loop_over(old) and not is_input and reach.likelier:
            self._recorder.store(old, new)  # masked on its way into the copy
            return old
        if as_ref(old) and (is_zero(new) or (not is_input and isinstance(new, Ref | None))):
            return old
        if isinstance(new, Made) and not new.source and new is not old and not reach.is_certain:
            known = {member.name for member in members(new)}
            new.elements += [member for member in members(old) if member.name not in known]
        return MAYBE if isinstance(new, Chance) and isinstance(old, Text | None) else new


def zero_of(kind: Node | None) -> Value:
    return NEVER if text(kind) == "bool" else Made(type_name(kind))
