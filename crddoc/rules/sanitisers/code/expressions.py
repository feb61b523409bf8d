"""Works out what is known of an expression, following calls within the package."""

from collections import ChainMap
from collections.abc import Callable

from tree_sitter import Node

from crddoc.readers.go.syntax import unquote
from crddoc.rules.sanitisers.code.access import Access
from crddoc.rules.sanitisers.code.chance import ALWAYS, MAYBE, NEVER, Chance
from crddoc.rules.sanitisers.code.declarations import Function, children, field, text, type_name
from crddoc.rules.sanitisers.code.library import handler_for
from crddoc.rules.sanitisers.code.library.calls import Call, Tools, unknown
from crddoc.rules.sanitisers.code.library.strings import joined
from crddoc.rules.sanitisers.code.literals import build, named
from crddoc.rules.sanitisers.code.recorder import Recorder
from crddoc.rules.sanitisers.code.state import State, is_kind
from crddoc.rules.sanitisers.code.symbols import Symbols
from crddoc.rules.sanitisers.code.values import (
    AnyOf,
    Closure,
    Length,
    Made,
    Ref,
    Several,
    Text,
    Value,
    as_ref,
    first,
    is_zero,
    known_list,
    literal,
    number,
)
from crddoc.rules.sanitisers.steps import Name

_BUILT_IN = ("append", "clear", "copy", "delete", "len", "make", "new", "string")
_NEVER_FOLLOWED = ("DeepCopy", "DeepCopyInto", "DeepCopyObject")
_MEANS_EMPTY = {("==", "0"), ("<=", "0"), ("<", "1")}
_MEANS_FILLED = {("!=", "0"), (">", "0"), (">=", "1")}


class Expressions:
    def __init__(
        self,
        state: State,
        recorder: Recorder,
        symbols: Symbols,
        invoke: Callable[[Closure, list[Value]], Value],
    ) -> None:
        self._state = state
        self._recorder = recorder
        self._symbols = symbols
        self.access = Access(state, recorder)
        self._tools = Tools(state, recorder, self.access, invoke)
        # The package-level values being worked out, each with its package and file.
        self._resolving: list[tuple[str, Symbols, str]] = []

    def value(self, node: Node | None) -> Value:
        return first(self.values(node))

    def values(self, node: Node | None) -> Value:
        """The value of an expression, which may be `Several`."""
        self._state.spend(1)
        method = getattr(self, "_" + node.type, None) if node else None
        return method(node) if method else None

    def condition(self, node: Node | None) -> Chance:
        return self._state.condition(self.value(node))

    def equals(self, left: Value, right: Value) -> Chance:
        for subject, other in ((left, right), (right, left)):
            if isinstance(subject, Chance) and other in (ALWAYS, NEVER):
                return subject if other == ALWAYS else subject.negated()
            if is_zero(other) and as_ref(subject):
                return self._state.is_empty(subject)
            if isinstance(other, Text):
                return self._state.is_one_of(subject, [other])
        return self._state.undecided(left, right)

    @property
    def _context(self) -> tuple[Symbols, str]:
        if self._resolving:
            return self._resolving[-1][1:]
        return self._symbols, self._state.frame.function.file

    def _is_local(self, name: str) -> bool:
        return not self._resolving and name in self._state.frame.scope

    def _identifier(self, node: Node) -> Value:
        name = text(node)
        if self._is_local(name):
            return self._state.frame.scope[name]
        return self._declared(self._context[0], name)

    def _declared(self, symbols: Symbols, name: str) -> Value:
        if (name, symbols) in (entry[:2] for entry in self._resolving):
            return None
        if found := symbols.value(name):
            self._resolving.append((name, symbols, found[0]))
            value = self.value(found[1])
            self._resolving.pop()
            if isinstance(value, Chance) or is_zero(value):
                return None  # a variable that is set elsewhere, as likely as not
            return named(value, name)
        functions = symbols.functions(name) if symbols is self._symbols else iter(())
        return next((closure_of(one) for one in functions if not one.receiver), None)

    def _qualifier(self, node: Node | None) -> str:
        """The name of an imported package, if that is what a node is."""
        name = text(node) if node and node.type == "identifier" else ""
        symbols, file = self._context
        if not name or self._is_local(name):
            return ""
        return name if symbols.is_qualifier(file, name) else ""

    def _selector_expression(self, node: Node) -> Value:
        operand, name = field(node, "operand"), text(field(node, "field"))
        if qualifier := self._qualifier(operand):
            symbols, file = self._context
            package = symbols.imported(file, qualifier)
            value = self._declared(package, name) if package else None
            return value or Text(Name(name, "symbol", name), self._state.depth)
        owner = self.value(operand)
        is_method_value = name[0].islower() and isinstance(owner, Ref) and owner.type
        return (is_method_value and self._method(owner, name)) or self.access.field(owner, name)

    def _index_expression(self, node: Node) -> Value:
        operand = self.value(field(node, "operand"))
        if isinstance(operand, Closure):  # a type argument
            return operand
        return self.access.entry(operand, self.value(field(node, "index")))

    def _slice_expression(self, node: Node) -> Value:
        whole, end = self.value(field(node, "operand")), self.value(field(node, "end"))
        if is_zero(end):
            return Made()
        if elements := known_list(whole):
            made = Made()
            made.elements = elements[number(self.value(field(node, "start"))) : number(end)]
            return made
        ref = as_ref(whole)
        if ref and ref.path and (field(node, "start") or isinstance(end, Text)):
            whole = self.access.appended(whole, [])
            self._recorder.shorten(whole)
        return whole

    def _type_assertion_expression(self, node: Node) -> Value:
        value, name = self.value(field(node, "operand")), type_name(field(node, "type"))
        return Several([typed(value, name), is_kind(name)])

    def _parenthesized_expression(self, node: Node) -> Value:
        return self.values(children(node)[0])

    _literal_element = _variadic_argument = _parenthesized_expression

    def _type_conversion_expression(self, node: Node) -> Value:
        operand = field(node, "operand")
        kind = field(node, "type")
        if kind and kind.type == "generic_type":  # the grammar cannot tell `f[T](x)` from this
            name = text(field(kind, "type"))
            callee = None if "." in name else self._declared(self._context[0], name)
            return self._apply(callee, Call(name.rpartition(".")[2], [self.value(operand)]), False)
        return self.value(operand)

    def _unary_expression(self, node: Node) -> Value:
        operator, value = text(field(node, "operator")), self.value(field(node, "operand"))
        if operator == "!":
            return self._state.condition(value).negated()
        return value if operator in "*&" else None

    def _binary_expression(self, node: Node) -> Value:
        chain = [node]  # long chains lean left, and would be too deep to recurse into
        while (left := field(chain[-1], "left")) and left.type == "binary_expression":
            chain.append(left)
        value = self.value(left)
        for link in reversed(chain):
            right = self.value(field(link, "right"))
            value = self._operate(value, text(field(link, "operator")), right)
        return value

    def _operate(self, left: Value, operator: str, right: Value) -> Value:
        if operator in ("&&", "||"):
            a, b = self._state.condition(left), self._state.condition(right)
            self._state.spend(len(a.named) // 8)
            if operator == "||":
                return a.either(b)
            return b.both(a) if all(name.form == "trait" for name in a.named) else a.both(b)
        if operator == "+":
            return joined([left, right])
        if isinstance(left, Length) and (size := number(left)) and (other := number(right)):
            if operator == "-":
                return literal(str(size - other))
            if operator in ("==", ">"):  # how a walk down a path knows that it has arrived
                return ALWAYS if (size == other if operator == "==" else size > other) else NEVER
        if isinstance(left, Length) and isinstance(right, Text):
            if (test := (operator, right.pattern)) in _MEANS_EMPTY | _MEANS_FILLED:
                is_empty = self._state.is_empty(left.of)
                return is_empty if test in _MEANS_EMPTY else is_empty.negated()
            left = left.of
        if operator in ("==", "!="):
            return (
                self.equals(left, right) if operator == "==" else self.equals(left, right).negated()
            )
        return self._state.undecided(left, right) if operator in ("<", "<=", ">", ">=") else None

    def _interpreted_string_literal(self, node: Node) -> Value:
        try:
            return literal(unquote(text(node)), self._state.depth)
        except ValueError:
            return None

    _raw_string_literal = _interpreted_string_literal

    def _int_literal(self, node: Node) -> Value:
        return literal(text(node), self._state.depth) if text(node).isdigit() else None

    def _nil(self, node: Node) -> Value:
        return Made()

    def _true(self, node: Node) -> Value:
        return ALWAYS

    def _false(self, node: Node) -> Value:
        return NEVER

    def _func_literal(self, node: Node) -> Value:
        symbols, file = self._context
        scope = ChainMap() if self._resolving else self._state.frame.scope
        return Closure(node, file, scope) if symbols is self._symbols else None

    def _composite_literal(self, node: Node) -> Value:
        return build(field(node, "type"), field(node, "body"), self.value, self._context[0])

    def _call_expression(self, node: Node) -> Value:
        function, nodes = field(node, "function"), children(field(node, "arguments"))
        while function and function.type in ("index_expression", "type_instantiation_expression"):
            function = children(function)[0]
        name = text(function)
        if name == "append" and (index := _spliced(nodes)):
            return self.access.without(self.value(field(nodes[0], "operand")), self.value(index))
        callee = None
        if function and function.type == "selector_expression":
            operand, name = field(function, "operand"), text(field(function, "field"))
            if not self._qualifier(operand):
                receiver, call = self.value(operand), self._call(name, nodes)
                if not (callee := self._method(receiver, name)):
                    call = call._replace(arguments=[receiver, *call.arguments], is_method=True)
                return self._apply(callee, call, _is_for_effect(node))
        elif name not in _BUILT_IN or self._is_local(name):
            callee = self.value(function)
        return self._apply(callee, self._call(name, nodes), _is_for_effect(node))

    def _call(self, name: str, nodes: list[Node]) -> Call:
        arguments = [self.value(node) for node in nodes]
        if not nodes or nodes[-1].type != "variadic_argument":
            return Call(name, arguments)
        tail = arguments.pop()
        if isinstance(tail, Made) and not tail.source and not tail.is_open:
            return Call(name, arguments + tail.elements)
        return Call(name, arguments, spread=tail or Length(None))

    def _apply(self, callee: Value, call: Call, is_for_effect: bool) -> Value:
        if isinstance(callee, Made):  # a table of functions, any of which may be meant
            callee = AnyOf([*callee.fields.values()])
        choices = callee.choices if isinstance(callee, AnyOf) else [callee]
        closures = [one for one in choices if isinstance(one, Closure)]
        if not closures:
            handler = handler_for(call.name)
            return (
                handler(self._tools, call) if handler else unknown(self._tools, call, is_for_effect)
            )
        resolving, self._resolving = self._resolving, []
        arguments = call.arguments + [call.spread] * bool(call.spread)
        results = [self._tools.invoke(closure, arguments) for closure in closures]
        self._resolving = resolving
        return results[0] if len(results) == 1 or not isinstance(results[0], Chance) else MAYBE

    def _method(self, receiver: Value, name: str) -> Value:
        """The package's own method of that name, if it is plain which one is meant."""
        if isinstance(receiver, Made) and isinstance(receiver.fields.get(name), Closure):
            return receiver.fields[name]
        if name in _NEVER_FOLLOWED:
            return None
        kind = receiver.type if isinstance(receiver, Ref | Made) else ""
        if not kind and name[0].isupper() and handler_for(name):
            return None
        methods = [one for one in self._symbols.functions(name) if one.receiver]
        matching = [one for one in methods if one.receiver == kind]
        if not matching and (not kind or name[0].islower()):
            matching = methods
        return closure_of(matching[0], receiver) if len(matching) == 1 else None


def closure_of(function: Function, receiver: Value = None) -> Closure:
    return Closure(function.node, function.file, ChainMap(), function.name, receiver)


def typed(value: Value, name: str) -> Value:
    return value._replace(type=name) if isinstance(value, Ref) and name else value


def _spliced(arguments: list[Node]) -> Node | None:
    """The `i` of `append(s[:i], s[i+1:]...)`."""
    if len(arguments) != 2 or arguments[1].type != "variadic_argument":
        return None
    head, tail = arguments[0], children(arguments[1])[0]
    is_splice = head.type == tail.type == "slice_expression" and field(tail, "start")
    return field(head, "end") if is_splice else None


def _is_for_effect(call: Node) -> bool:
    """Whether a call's result is thrown away, or is at most an error."""
    user = call.parent
    if user and user.type == "expression_list":
        user = user.parent
    if user and user.type == "return_statement":
        while user and not field(user, "parameters"):
            user = user.parent
        return bool(user and text(field(user, "result")) == "error")
    return (
        not user or user.type == "expression_statement" or text(field(user, "left")) in ("err", "_")
    )
