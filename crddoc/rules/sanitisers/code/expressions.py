"""Works out what a Go expression stands for."""

from collections import ChainMap
from collections.abc import Callable

from tree_sitter import Node

from crddoc.readers.go.syntax import line_of, unquote
from crddoc.rules.sanitisers.code.patterns import LibraryCall, at_key, result_of
from crddoc.rules.sanitisers.code.recorder import Recorder
from crddoc.rules.sanitisers.code.symbols import Symbol, Symbols, children, text_of, type_name
from crddoc.rules.sanitisers.code.values import (
    Closure,
    Computed,
    Condition,
    Fresh,
    InputPart,
    Scope,
    Slice,
    Test,
    Value,
    Zero,
    as_condition,
    entries_of,
    is_one_of,
    joined,
    names_in,
    parts_in,
    text_or_star,
)
from crddoc.rules.sanitisers.steps import ELEMENT, CodeLine, Name

_CONSTANTS: dict[str, Value] = {
    "true": True,
    "false": False,
    **dict.fromkeys(["nil", "0", '""', "``"], Zero()),
}
# Comparisons that say a search found nothing.
_NOT_FOUND = ("< 0", "== -1", "<= -1")
# The fields in which an unstructured object and a tombstone hold the whole object.
_WRAPPERS = ("Object", "Obj")


class Expressions:
    def __init__(self, recorder: Recorder, run: Callable[[Closure, list[Value]], Value]) -> None:
        self._recorder = recorder
        self._run = run
        self._package_values: dict[tuple[str, str], Value] = {}
        self._readers: dict[str, Callable[[Node, Scope], Value]] = {
            "identifier": self._identifier,
            "interpreted_string_literal": self._string,
            "raw_string_literal": self._string,
            "composite_literal": self._composite,
            "func_literal": Closure,
            "selector_expression": self._selector,
            "index_expression": self._index,
            "slice_expression": self._slice,
            "call_expression": self._call,
            "unary_expression": self._unary,
            "binary_expression": self._binary,
            "type_assertion_expression": self._assertion,
            "type_conversion_expression": self._conversion,
            "parenthesized_expression": self._wrapped,
            "literal_element": self._wrapped,
            "variadic_argument": self._wrapped,
        }

    def value(self, node: Node | None, scope: Scope) -> Value:
        if node is None:
            return None
        if node.end_byte - node.start_byte <= len("false") and text_of(node) in _CONSTANTS:
            return _CONSTANTS[text_of(node)]
        reader = self._readers.get(node.type)
        return reader(node, scope) if reader else None

    def part(self, node: Node, name: str, scope: Scope) -> Value:
        return self.value(node.child_by_field_name(name), scope)

    def apply(self, function: Value, arguments: list[Value]) -> Value:
        if isinstance(function, Fresh):  # one of a table of functions
            for each in function.values or function.entries:
                self.apply(each, arguments)
        return self._run(function, arguments) if isinstance(function, Closure) else None

    def _wrapped(self, node: Node, scope: Scope) -> Value:
        return self.value(children(node)[0], scope)

    def _string(self, node: Node, scope: Scope) -> Value:
        try:
            return Name(unquote(text_of(node)), "key")
        except ValueError:
            return None

    def _identifier(self, node: Node, scope: Scope) -> Value:
        name = text_of(node)
        if name not in scope.variables:
            return self._at_package_level(name, scope.symbols)
        value = scope.variables[name]
        return value.filled_with if isinstance(value, Fresh) and value.filled_with else value

    def _at_package_level(self, name: str, symbols: Symbols) -> Value:
        if not (symbol := symbols.named(name)):
            return None
        if symbol.declaration.kind == "func":
            return closure_of(symbol, symbols)
        key = symbol.file, name
        if key not in self._package_values:
            self._package_values[key] = None  # what a cycle comes back to
            scope = Scope(symbol.file, symbols, ChainMap())
            value = self.value(symbol.declaration.values.get(name), scope)
            self._package_values[key] = declared_as(name, value)
        return self._package_values[key]

    def _qualifier(self, node: Node, scope: Scope) -> str:
        """The package in `package.Name`, or nothing for a field or a method."""
        operand = node.child_by_field_name("operand")
        if operand is None or operand.type != "identifier":
            return ""
        name = text_of(operand)
        return "" if name in scope.variables or scope.symbols.named(name) else name

    def _selector(self, node: Node, scope: Scope) -> Value:
        field = text_of(node.child_by_field_name("field"))
        if qualifier := self._qualifier(node, scope):
            package = scope.symbols.imported(scope.file, qualifier)
            return self._at_package_level(field, package) if package else Name(field, "symbol")
        operand = self.part(node, "operand", scope)
        if isinstance(operand, InputPart):
            return operand if field in _WRAPPERS else operand.below(field)
        if isinstance(operand, Fresh):
            return operand.fields.setdefault(field, Fresh())
        return operand if isinstance(operand, Computed) else None

    def _index(self, node: Node, scope: Scope) -> Value:
        operand, index = self.part(node, "operand", scope), self.part(node, "index", scope)
        if isinstance(operand, InputPart):
            return at_key(operand, index)
        if not isinstance(operand, Fresh):
            return Computed(parts_in(operand, index))
        if operand.selection:
            return InputPart(operand.selection.source).below(ELEMENT)
        if any(isinstance(value, Closure) for value in operand.values):
            return operand
        if parts_in(index):  # is it in this set?
            return is_one_of(index, operand, site_of(node, scope))
        return Fresh(operand.values or entries_of(operand))  # it may be any of them

    def _slice(self, node: Node, scope: Scope) -> Value:
        operand, end = self.part(node, "operand", scope), self.part(node, "end", scope)
        if isinstance(end, Zero):
            return Fresh()
        if not isinstance(operand, InputPart):
            return operand
        return Slice(operand, end if isinstance(end, Condition) else Condition())

    def _composite(self, node: Node, scope: Scope) -> Value:
        return self._literal(node.child_by_field_name("type"), children(node)[-1], scope)

    def _literal(self, kind: Node | None, body: Node, scope: Scope) -> Fresh:
        fresh = Fresh()
        inner = kind and (kind.child_by_field_name("element") or kind.child_by_field_name("value"))
        is_local = kind is not None and kind.type == "type_identifier"
        positions = iter(scope.symbols.struct_fields(text_of(kind)) if is_local else [])
        for element in children(body):
            key, content = children(element) if element.type == "keyed_element" else (None, element)
            nested = children(content)[0]
            is_nested = nested.type == "literal_value"
            value = self._literal(inner, nested, scope) if is_nested else self.value(nested, scope)
            label = text_of(key) if key else next(positions, "")
            if not label:
                fresh.entries.append(value)
            elif inner or not label.isidentifier():
                self.put(fresh, self.value(key, scope), value)
            else:
                self.set_field(fresh, label, value)
        return fresh

    def put(self, fresh: Fresh, key: Value, value: Value) -> None:
        """`fresh[key] = value`."""
        fresh.entries.append(key)
        fresh.values.append(value)
        self._recorder.trace.other_names.update(name.text for name in names_in(key))

    def set_field(self, fresh: Fresh, field: str, value: Value) -> None:
        fresh.fields[field] = value
        self._recorder.trace.other_names.add(field)

    def _conversion(self, node: Node, scope: Scope) -> Value:
        """`T(x)`. The grammar also reads `table[key](x)` so."""
        operand = self.part(node, "operand", scope)
        self.apply(self._at_package_level(type_name(children(node)[0]), scope.symbols), [operand])
        return operand

    def _assertion(self, node: Node, scope: Scope) -> Value:
        return self.narrowed(self.part(node, "operand", scope), node.child_by_field_name("type"))

    def narrowed(self, value: Value, kind: Node | None) -> Value:
        """A value that is known to have some type. Only a pointer's is a kind of object."""
        self._recorder.trace.other_names.add(type_name(kind))
        is_kind = kind is not None and kind.type == "pointer_type"
        if is_kind and isinstance(value, InputPart) and not value.path:
            return value._replace(kind=type_name(kind))
        return value

    def _unary(self, node: Node, scope: Scope) -> Value:
        operator = text_of(node.child_by_field_name("operator"))
        operand = self.part(node, "operand", scope)
        if operator != "!":
            return operand if operator in "&*" else None
        if isinstance(operand, bool):
            return not operand
        return as_condition(operand, site_of(node, scope)).negated()

    def _binary(self, node: Node, scope: Scope) -> Value:
        operator, site = text_of(node.child_by_field_name("operator")), site_of(node, scope)
        left, right = self.part(node, "left", scope), self.part(node, "right", scope)
        if operator in ("&&", "||"):
            deciding = operator == "||"
            if left is deciding or right is deciding:
                return deciding
            return joined([as_condition(left, site), as_condition(right, site)])
        if isinstance(left, Condition):  # the index that a search found, or a boolean
            question = f"{operator} {text_of(node.child_by_field_name('right'))}"
            return left.negated() if question in (*_NOT_FOUND, "== false") else left
        if operator in ("==", "!="):
            equal = equality(left, right, site)
            return equal if operator == "==" else equal.negated()
        if operator == "+" and (isinstance(left, Name) or isinstance(right, Name)):
            return _concatenated(left, right)
        return Computed(parts_in(left, right))

    def _call(self, node: Node, scope: Scope) -> Value:
        callee = node.child_by_field_name("function")
        while callee and callee.type == "index_expression" and "." in text_of(children(callee)[0]):
            callee = children(callee)[0]  # `sets.New[string]`
        name, function, arguments = self._callee(callee, scope) if callee else ("", None, [])
        for argument in children(node.child_by_field_name("arguments")):
            value = self.value(argument, scope)
            arguments += _spread(value) if argument.type == "variadic_argument" else [value]
        site = self._recorder.site = site_of(node, scope)
        if isinstance(function, Closure | Fresh):
            return self.apply(function, [_passed_at(site, argument) for argument in arguments])
        is_spread = text_of(node).endswith("...)")
        call = LibraryCall(name, arguments, self._recorder, self.apply, node.end_byte, is_spread)
        return result_of(call)

    def _callee(self, node: Node, scope: Scope) -> tuple[str, Value, list[Value]]:
        """Its name, its code if that is the repository's own, and its receiver if it has one."""
        if node.type != "selector_expression" or self._qualifier(node, scope):
            return text_of(node), self.value(node, scope), []
        method = text_of(node.child_by_field_name("field"))
        own = [] if method.startswith("DeepCopy") else scope.symbols.methods(method)
        function = closure_of(own[0], scope.symbols) if len(own) == 1 else None
        return f".{method}", function, [self.part(node, "operand", scope)]


def closure_of(symbol: Symbol, symbols: Symbols) -> Closure:
    scope = Scope(symbol.file, symbols, ChainMap())
    return Closure(symbol.declaration.node, scope, symbol.declaration.name)


def site_of(node: Node, scope: Scope) -> CodeLine:
    return CodeLine(scope.file, line_of(node))


def declared_as(identifier: str, value: Value) -> Value:
    """A value that remembers its identifier, for a text may use that. A boolean may yet change."""
    if isinstance(value, Name):
        return value._replace(constant=value.constant or identifier)
    if isinstance(value, Fresh):
        value.label = value.label or identifier
    return Condition() if isinstance(value, bool) else value


def equality(left: Value, right: Value, site: CodeLine) -> Condition:
    subject, other = (right, left) if isinstance(right, InputPart) else (left, right)
    if isinstance(subject, InputPart) and isinstance(other, Zero):
        return Condition((Test(subject, site, asks_if_empty=True),))
    return is_one_of(subject, other, site)


def _concatenated(left: Value, right: Value) -> Name:
    return Name((text_or_star(left) + text_or_star(right)).replace("**", "*"), "key")


def _spread(value: Value) -> list[Value]:
    """`value...`."""
    return entries_of(value) if isinstance(value, Fresh) and not value.selection else [value]


def _passed_at(site: CodeLine, value: Value) -> Value:
    """A step is reported where its name is written, which may be the call of a helper."""
    if isinstance(value, Name | InputPart):
        return value._replace(passed_at=value.passed_at or site)
    return value
