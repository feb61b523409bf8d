"""Reads the statements of a sanitiser, and of the functions that it calls, once and in order."""

from collections.abc import Callable
from itertools import starmap

from crddoc.regexes import lazy_regex
from crddoc.rules.sanitisers.code.expressions import Expressions
from crddoc.rules.sanitisers.code.operations import equal
from crddoc.rules.sanitisers.code.recorder import Call, Recorder
from crddoc.rules.sanitisers.code.source import Code
from crddoc.rules.sanitisers.code.values import Condition, Part, Value, computed, fresh
from crddoc.rules.sanitisers.steps import Name, Trace

# Parameters of these types are never the object that is sanitised.
_PLAIN_TYPES = ("string", "bool", "int", "int32", "int64", "error", "Context", "Logger")
# Fields that hold a plain value, which a function cannot change when it is handed one.
_PLAIN_FIELD = lazy_regex(r"(Name|Namespace|Kind|Version|ID|Key|Value|Type|Image|Phase|Reason)$")
_MOST_STATEMENTS = 20_000


def trace_of(function: Code) -> Trace:
    """Raises ReadError if a file that it needs is not Go."""
    recorder = Recorder(function)
    try:
        _Statements(recorder).read_sanitiser(function)
    except RecursionError:
        recorder.give_up("its calls branch too often to follow")
    return recorder.finish()


class _Statements(Expressions):
    def __init__(self, recorder: Recorder) -> None:
        super().__init__(recorder)
        self._calls = recorder.calls
        self._count = 0
        self._statements: dict[str, Callable[[Code], object]] = {
            **dict.fromkeys(["short_var_declaration", "var_spec", "const_spec"], self._declaration),
            **dict.fromkeys(["assignment_statement", "inc_statement"], self._assignment),
            **dict.fromkeys(["expression_statement", "defer_statement"], self._paired),
            "if_statement": self._if,
            "expression_switch_statement": self._switch,
            "type_switch_statement": self._type_switch,
            "for_statement": self._for,
            "continue_statement": self._continue,
            "return_statement": self._return,
        }

    def read_sanitiser(self, function: Code) -> None:
        for result, _ in self._read_body(function, self._inputs(function)).results:
            if result.function:  # it makes the real sanitiser
                self.read_sanitiser(result.function)
            if _result_type(function) not in ("bool", "string"):
                self._give_up_on(result, "it returns what another module made of the input")
            self.recorder.deliver(result)

    def _inputs(self, function: Code) -> list[Value]:
        """What each parameter stands for. The package's own types are mostly settings and state."""
        symbols, trace = function.symbols, self.recorder.trace
        types = {name: entry["type"].type_name for name, entry in _parameters(function)}
        objects = [name for name in types if types[name] not in _PLAIN_TYPES]
        first = objects[1:2] if function["receiver"].text and objects[1:] else objects[:1]
        inputs = first + [name for name in objects if not symbols.named(types[name])]
        trace.inputs.update((name, symbols.struct_fields(types[name])) for name in inputs)
        trace.other_names.update(types.values())
        return [Value(Part() if name in inputs else None) for name, _ in _parameters(function)]

    def run(self, function: Code, arguments: list[Value]) -> Value:
        if function.file and function.node in (call.function.node for call in self._calls):
            return max(arguments, key=_worth, default=Value())  # it does the same further down
        site = self.recorder.site
        results = self._read_body(function, arguments).results
        self.recorder.site = site
        if any(value.truth is not None for value, _ in results):
            return Value(tests=Condition.of(*starmap(_flag, results)))
        return max((value for value, _ in results), key=_worth, default=Value())

    def _read_body(self, function: Code, arguments: list[Value]) -> Call:
        function = function.in_new_scope()
        for index, (name, entry) in enumerate(_parameters(function)):
            rest = arguments[index:]
            is_variadic = entry.kind.startswith("variadic")
            function.variables[name] = fresh(*rest) if is_variadic else _first(rest)
        function.variables.update((name, fresh()) for name in _result_names(function))
        self.recorder.trace.other_names.add(function["name"].text)
        self._calls.append(Call(function, [], [], []))
        self._read(function["body"])
        return self._calls.pop()

    def _read(self, code: Code) -> None:
        self._count += 1
        if self._count > _MOST_STATEMENTS:
            raise RecursionError
        self.go_to(code)
        if reader := self._statements.get(code.kind):
            reader(code)
        else:
            for statement in code.children:
                self._read(statement)

    def _read_if(self, guard: Condition, code: Code) -> None:
        self._calls[-1].guards.append(guard)
        self._read(code.in_new_scope())
        self._calls[-1].guards.pop()

    def _paired(self, given: Code, *targets: Code) -> list[tuple[Code, Value]]:
        """Each target with its value. Of a call's results, only the first or an `ok` is known."""
        values = self.values(*given.children) or [Value()]
        # A call that is made for no result but an error must do something to what it is given.
        if {target.text for target in targets} <= {"_", "err"}:
            self._give_up_on(values[0], "it hands the input to code that crddoc cannot read")
        values += [Value(tests=values[0].tests)] * len(targets)
        return list(zip(targets, values, strict=False))

    def _give_up_on(self, result: Value, what: str) -> None:
        """If unknown code has made it from something in the input that can be changed."""
        if any(_may_change(test.subject) for test in result.tests):
            self.recorder.give_up(what)

    def _declaration(self, code: Code) -> None:
        given = code["right" if code.kind == "short_var_declaration" else "value"]
        for target, value in self._paired(given, *code.all("name"), *code["left"].children):
            code.variables[target.text] = value.declared_as(target.text) if given.text else fresh()

    def _assignment(self, code: Code) -> None:
        for target, value in self._paired(code["right"], *code["left"].children or code.children):
            assign = self._assign_variable if target.kind == "identifier" else self._assign_within
            self.go_to(target)
            assign(target, value if code["operator"].text == "=" else Value())

    def _assign_variable(self, target: Code, value: Value) -> None:
        variables = next((one for one in target.variables.maps if target.text in one), {})
        old = variables.get(target.text, Value())
        if value.truth is not None:
            # It only makes exceptions to what was set before.
            flag = _flag(value, Condition.of(*self._calls[-1].guards))
            variables[target.text] = Value(tests=Condition.of(old.tests, flag, old.tests))
        elif value.part or not old.part:
            variables[target.text] = value
        elif old.part.is_element:  # the variable of a loop, which goes on to be kept
            self.recorder.assign(old.part, value)
        else:
            self._give_up_on(value, "it goes on with what another module made of the input")

    def _assign_within(self, target: Code, value: Value) -> None:
        holder, key = self.values(target["operand"], target["index"])
        if field := target["field"].text:
            key = Value(name=Name(field, "field"))
        if holder.is_fresh and not (holder.part and key.name):
            self.recorder.put(holder, key, value)
        elif part := self.value(target).part:
            self.recorder.assign(part, value)
        else:
            self._give_up_on(holder, "it changes what another module made of the input")

    def _if(self, code: Code) -> None:
        code = code.in_new_scope()
        self._read(code["initializer"])
        value = self.value(code["condition"])
        if value.truth is not False:
            self._read_if(value.condition, code["consequence"])
        if value.truth is not True:
            self._read_if(value.condition.negated, code["alternative"])

    def _switch(self, code: Code) -> None:
        code = code.in_new_scope()
        self._read(code["initializer"])
        subject = self.value(code["value"])
        no_case = Condition()
        for case in _cases(code):
            choices = self.values(*case["value"].children)
            self.go_to(case)
            if code["value"].text:
                choices = [equal(self.recorder, subject, choice) for choice in choices]
            guard = computed(*choices).tests
            self._read_if(guard if choices else no_case, case)
            no_case = Condition.of(no_case, guard.negated)

    def _type_switch(self, code: Code) -> None:
        for case in map(Code.in_new_scope, _cases(code)):
            narrowed = [self.narrowed(code["value"], kind) for kind in case.all("type")]
            subject = narrowed[0] if len(narrowed) == 1 else self.value(code["value"])
            case.variables[code["alias"].text] = subject
            self._read(case)

    def _for(self, code: Code) -> None:
        code = code.in_new_scope()
        header, exits = code.children[0], self._calls[-1].exits
        self._read(header["initializer"])
        ranged = self.value(header["right"])
        names = [name.text for name in header["left"].children]
        for variables in self._rounds(ranged):
            code.variables.update(zip(names, variables, strict=False))
            exits.append(Condition())
            self._read_if(Condition.of(*ranged.kept_when, *ranged.replaced_when), code["body"])
            exits.pop()

    def _rounds(self, ranged: Value) -> list[tuple[Value, Value]]:
        """A loop's key and value: once for a part of the input, and once for each of a list."""
        if ranged.part:
            self.recorder.loops[ranged.part.path] = self.recorder.site
            return [(Value(ranged.part.at()._replace(is_key=True)), Value(ranged.part.at()))]
        keys = ranged.entries or [Value(tests=ranged.tests)]
        return list(zip(keys, ranged.values or keys, strict=False))

    def _continue(self, code: Code) -> None:
        """What follows only runs where the tests around it fail. A label is the outer loop's."""
        _, guards, exits, _ = self._calls[-1]
        for condition in exits[:1] if code.children else exits[-1:]:
            condition.update(Condition.of(*guards).negated | condition)

    def _return(self, code: Code) -> None:
        call = self._calls[-1]
        given = [self.value(one) for listed in code.children for one in listed.children]
        named = [code.variables[name] for name in _result_names(call.function)]
        result = _first(given or named)
        if result.part and _result_type(call.function) == "int":
            result = Value(truth=True)  # the index that a search finds stands for its tests
        call.results.append((result, Condition.of(*call.guards)))


def _first(values: list[Value]) -> Value:
    return values[0] if values else Value()


def _flag(value: Value, guards: Condition) -> Condition:
    """A boolean that is given under some tests stands for those tests."""
    return guards.negated if value.truth is False else Condition.of(guards, value.condition)


def _worth(value: Value) -> list[bool]:
    """Of several results, the one that says most about the input counts."""
    known = value.kept_when, value.part, value.tests, value.function, value.names, value.fields
    return [*map(bool, known), not value.is_zero]


def _may_change(part: Part) -> bool:
    return not (part.is_key or part.is_altered or _PLAIN_FIELD.search("".join(part.path[-1:])))


def _parameters(function: Code) -> list[tuple[str, Code]]:
    """The name and declaration of each, with the receiver first."""
    entries = function["receiver"].children + function["parameters"].children
    return [(name.text, entry) for entry in entries for name in entry.all("name") or [entry]]


def _result_names(function: Code) -> list[str]:
    return [name.text for entry in function["result"].children for name in entry.all("name")]


def _result_type(function: Code) -> str:
    """That of the first, if there are several."""
    result = function["result"]
    first = next(iter(result.children), result)
    return first["type"].text or result.text


def _cases(switch: Code) -> list[Code]:
    cases = [case for case in switch.children if case.kind.endswith("_case")]
    return sorted(cases, key=lambda case: case.kind == "default_case")
