"""Works out what is known of a Go expression."""

from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Callable
from dataclasses import replace

from crddoc.readers.go.syntax import line_of, unquote
from crddoc.rules.sanitisers.code.library import meaning_of
from crddoc.rules.sanitisers.code.operations import OPERATORS, PRIMITIVES, cut, index
from crddoc.rules.sanitisers.code.recorder import Recorder
from crddoc.rules.sanitisers.code.source import Code, Symbols
from crddoc.rules.sanitisers.code.values import Part, Value, computed, fresh
from crddoc.rules.sanitisers.steps import CodeLine, Name

_ZEROS = ("nil", "0", "false", '""', "``")
_TRUTHS = {"true": True, "false": False}
# The fields in which an unstructured object and a tombstone hold the whole object.
_WRAPPERS = ("Object", "Obj")
_SHAPES = {"unary_expression": "{}x", "binary_expression": "x {} y", "index_expression": "x[y]"}


class Expressions(ABC):
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self._expressions: dict[str, Callable[[Code], Value]] = {
            **dict.fromkeys(_SHAPES, self._operation),
            **dict.fromkeys(["identifier", "type_identifier"], self._variable),
            **dict.fromkeys(["parenthesized_expression", "literal_element"], self._wrapped),
            **dict.fromkeys(["call_expression", "type_conversion_expression"], self._call),
            "composite_literal": lambda go: self._literal(go["type"], go["body"]),
            "func_literal": lambda go: Value(function=go),
            "selector_expression": self._selector,
            "slice_expression": lambda go: cut(recorder, *self.values(go["operand"], go["end"])),
            "type_assertion_expression": lambda go: self.narrowed(go["operand"], go["type"]),
        }

    @abstractmethod
    def run(self, function: Code, arguments: list[Value]) -> Value:
        """Read a function's body, and give its result."""

    def value(self, code: Code) -> Value:
        return self._expressions.get(code.kind, _constant)(code)

    def values(self, *codes: Code) -> list[Value]:
        return list(map(self.value, codes))

    def go_to(self, code: Code) -> None:
        """What a library function does, it does on the line of its call."""
        if code.file and code.node.end_byte:
            self.recorder.site = CodeLine(code.file, line_of(code.node))

    def narrowed(self, code: Code, kind: Code) -> Value:
        """A value that is known to have some type. Only a pointer's is a kind of object."""
        value = self.value(code)
        self.recorder.trace.other_names.add(kind.type_name)
        is_object = value.holds(Part()) and kind.kind == "pointer_type"
        return Value(Part(kind=kind.type_name)) if is_object else value

    def _wrapped(self, code: Code) -> Value:
        return self.value(code.children[0])

    def _variable(self, code: Code) -> Value:
        return code.variables.get(code.text) or self._at_package_level(code.text, code.symbols)

    def _at_package_level(self, name: str, symbols: Symbols) -> Value:
        for declared in symbols.named(name):
            if declared.kind == "function_declaration":
                return Value(function=declared)
            for own, code in zip(declared.all("name"), declared["value"].children, strict=False):
                if own.text == name:
                    return self.value(code).declared_as(name)
        return Value()

    def _selector(self, code: Code) -> Value:
        field = code["field"].text
        if _is_package(code["operand"]):
            package = code.symbols.imported(code.file, code["operand"].text)
            symbol = Value(name=Name(field, "symbol"))
            return self._at_package_level(field, package) if package else symbol
        operand = self.value(code["operand"])
        if operand.is_fresh:
            return operand.fields.setdefault(field, fresh())
        if operand.entries:  # any row of a table
            return Value(entries=[row.fields.get(field, Value()) for row in operand.entries])
        key = Value(name=Name(field, "field"))
        return operand if field in _WRAPPERS else index(self.recorder, operand, key)

    def _operation(self, code: Code) -> Value:
        operands = self.values(*code.children)
        operator = OPERATORS.get(_SHAPES[code.kind].format(code["operator"].text))
        self.go_to(code)
        return operator(self.recorder, *operands) if operator else computed(*operands)

    def _literal(self, kind: Code, body: Code) -> Value:
        made = fresh()
        inner = kind["value" if kind.kind == "map_type" else "element"]  # absent in a struct
        positions = iter(body.symbols.struct_fields(kind.text))
        for element in body.children:
            key = element["key"]
            content = (element["value"] if key.text else element).children[0]
            is_nested = content.kind == "literal_value"
            value = self._literal(inner, content) if is_nested else self.value(content)
            label = key.text or next(positions, "")
            if label.isidentifier() and not inner.text:
                self.recorder.put(made, Value(name=Name(label, "field")), value)
            elif label:
                self.recorder.put(made, self.value(key), value)
            else:
                made.entries.append(value)
        return made

    def _call(self, code: Code) -> Value:
        """The grammar reads `table[key](x)` as a conversion, so both are read as calls."""
        name, functions, arguments = self._callee(code.children[0])
        for argument in code["arguments"].children or code.all("operand"):
            is_spread = argument.kind == "variadic_argument"
            arguments += _spread(self._wrapped(argument)) if is_spread else [self.value(argument)]
        self.go_to(code)
        if not code.file and name in PRIMITIVES:
            return PRIMITIVES[name](self.recorder, *arguments)
        if not functions:
            return self._library_call(name, arguments, code.symbols)
        if code.file:
            arguments = [argument.passed_at(self.recorder.site) for argument in arguments]
        results = [self.run(function, arguments) for function in functions]
        return results[-1]

    def _callee(self, code: Code) -> tuple[str, list[Code], list[Value]]:
        """Its name; its code, or each in a table, if the repository has that; and its receiver."""
        if code.kind in ("index_expression", "generic_type"):  # `sets.New[string]`, `table[key]`
            return self._callee(code.children[0])
        if code.kind != "selector_expression" or _is_package(code["operand"]):
            return code.text, _functions(self.value(code)), []
        method = code["field"].text
        own = [] if method.startswith("DeepCopy") else code.symbols.named(method, is_method=True)
        return f".{method}", own if len(own) == 1 else [], [self.value(code["operand"])]

    def _library_call(self, name: str, arguments: list[Value], symbols: Symbols) -> Value:
        if meaning := meaning_of(name):
            lists = {f"from{letter}": fresh(*arguments[at:]) for at, letter in enumerate("ABC")}
            variables = ChainMap({"input": Value(Part()), **lists})
            return self.run(Code(meaning, "", symbols, variables), arguments)
        if len(arguments) == 1 and arguments[0].name:
            return arguments[0]  # a conversion, or a pointer to it
        # A function among the arguments is read as if it ran on each element of the first.
        for function in _functions(fresh(*arguments)):
            self.run(function, [index(self.recorder, arguments[0], Value())])
        return computed(*arguments)


def _constant(code: Code) -> Value:
    if code.text in (*_ZEROS, *_TRUTHS):
        return Value(truth=_TRUTHS.get(code.text), is_fresh=code.text in _ZEROS)
    try:
        return Value(name=Name(unquote(code.text)))
    except ValueError:
        return Value()


def _is_package(code: Code) -> bool:
    is_unknown = code.kind == "identifier" and code.text not in code.variables
    return is_unknown and not code.symbols.named(code.text)


def _functions(value: Value) -> list[Code]:
    return [one.function for one in (value, *value.entries, *value.values) if one.function]


def _spread(value: Value) -> list[Value]:
    """`value...`."""
    if value.part:
        return [replace(value, part=value.part.at())]
    return value.entries or [value]
