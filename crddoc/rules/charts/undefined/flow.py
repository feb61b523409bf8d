"""Follows values through a chart's templates, to find the undefined ones that get printed.

Nothing is rendered. Every branch is taken, and whatever cannot be followed is taken to be fine.
"""

from collections import ChainMap, Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from crddoc.readers.helm.pipelines import Constant, FunctionName, Operand, Pipeline
from crddoc.readers.helm.templates import Action, Body, Template
from crddoc.rules.charts.undefined.known import Known, Path

# Functions whose result is their arguments, spelled another way.
_PASS_THROUGH = frozenset(
    "abbrev b64enc cat float64 indent int int64 join lower nindent print printf println quote "  # noqa: SIM905
    "replace squote title toJson toPrettyJson toRawJson toString toToml toYaml toYamlPretty tpl "
    "mustToJson mustToYaml trim trimAll trimPrefix trimSuffix trunc upper".split()
)
_TYPE_TESTS = frozenset(["kindIs", "kindOf", "typeIs", "typeOf"])
_MERGES = frozenset(["merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite"])
# Library charts merge their own defaults into `.Values` in templates with names like these.
_LOADER_WORDS = ("init", "setup", "loader", "merge", "defaults")
_DEEPEST = 100
_MOST_CONTEXTS = 64  # for one named template


class Use(NamedTuple):
    """A place where an undefined value is printed."""

    file: str
    number: int  # of the action
    path: Path
    missing: Path  # the start of the path, up to the first key that is not there


class Value(NamedTuple):
    """What is known about the result of an expression or a block."""

    path: Path | None = None  # from the top context, so `.Values.a` is ("Values", "a")
    text: str | None = None
    entries: tuple[tuple[str, Path], ...] = ()  # of a `dict`
    prints: frozenset[Use] = frozenset()
    asks: frozenset[Path] = frozenset()  # the undefined values that it depends on
    # Whether it may take an undefined value to be set for this to be true, and to be false.
    true_if_set: bool = False
    false_if_set: bool = False


_NOTHING = Value()


class _Scope(NamedTuple):
    template: Template
    dot: Value
    variables: ChainMap[str, Value]


class Flow:
    def __init__(self, templates: Iterable[Template], known: Known) -> None:
        self._known = known
        self._defines = {name: (t, body) for t in templates for name, body in t.defines.items()}
        self._included: dict[tuple[str, Value], Value] = {}
        self._contexts: Counter[str] = Counter()
        self._depth = 0
        self._failures = 0
        # Paths that the chart writes to, or refuses to render without.
        self.provided: set[Path] = set()

    def prints(self, template: Template, body: Body) -> frozenset[Use]:
        return self._run(template, body, Value(path=())).prints

    def _run(self, template: Template, body: Body, dot: Value) -> Value:
        return self._body(body, _Scope(template, dot, ChainMap({"$": dot})))

    def _body(self, body: Body, scope: _Scope) -> Value:
        if self._depth > _DEEPEST:
            return _NOTHING
        self._depth += 1
        results = [self._action(action, scope) for action in scope.template.actions(body)]
        self._depth -= 1
        return _derived(results, printed=True)

    def _action(self, action: Action, scope: _Scope) -> Value:
        if action.keyword in ("if", "with", "range"):
            return self._block(scope.template.branches(action), scope)
        pipeline = scope.template.pipeline(action)
        if action.keyword:
            first, *rest = pipeline.commands
            name, context = first[0], Pipeline([first[1:] or [Constant(None)], *rest])
            arguments = [self._operand(name, action, scope), self._pipeline(context, action, scope)]
            return self._include(arguments)
        value = self._pipeline(pipeline, action, scope)
        if pipeline.variables or (value.prints and scope.template.is_in_comment(action.number)):
            return Value(asks=value.asks)
        return value

    def _block(self, branches: Iterable[tuple[Action, Body]], scope: _Scope) -> Value:
        scope = scope._replace(variables=scope.variables.new_child())
        asked: set[Path] = set()
        results = []
        ruled_out = False  # an earlier branch is taken unless something undefined is set
        for action, body in branches:
            test, dot = _NOTHING, scope.dot
            if action.keyword != "else":
                pipeline = scope.template.pipeline(action)
                test = self._pipeline(pipeline, action, scope)
                if action.keyword == "range":
                    dot = _NOTHING
                    scope.variables.update(dict.fromkeys(pipeline.variables, dot))
                elif action.keyword == "with":
                    dot = Value(test.path, entries=test.entries)
            asked |= test.asks
            failures = self._failures
            result = self._body(body, _Scope(scope.template, dot, scope.variables.new_child()))
            if self._failures > failures and (test.false_if_set or action.keyword == "else"):
                self.provided |= {("Values", *path) for path in asked}
            guarded = ruled_out or test.true_if_set
            kept = () if guarded else (use for use in result.prints if use.missing not in asked)
            results.append(Value(prints=frozenset(kept), asks=result.asks | test.asks))
            ruled_out |= test.false_if_set
        return _derived(results, printed=True)

    def _pipeline(self, pipeline: Pipeline, action: Action, scope: _Scope) -> Value:
        if self._depth > _DEEPEST:
            return _NOTHING
        self._depth += 1
        piped: list[Value] = []
        for head, *rest in pipeline.commands:
            arguments = [self._operand(operand, action, scope) for operand in rest] + piped
            if isinstance(head, FunctionName):
                piped = [self._call(head.name, arguments, action, scope)]
            else:
                piped = [_derived(arguments) if arguments else self._operand(head, action, scope)]
        self._depth -= 1
        for name in pipeline.variables:
            if pipeline.reassigns:
                home = next((m for m in scope.variables.maps if name in m), scope.variables)
                home[name] = _derived([home.get(name, _NOTHING), piped[0]])
            else:
                scope.variables[name] = piped[0]
        return piped[0]

    def _operand(self, operand: Operand, action: Action, scope: _Scope) -> Value:
        if isinstance(operand, Constant):
            return Value(text=operand.text)
        if isinstance(operand, FunctionName):
            return _NOTHING
        if isinstance(operand.base, str):
            base = scope.variables.get(operand.base, _NOTHING) if operand.base else scope.dot
            return self._select(base, operand.keys, action, scope)
        value = self._select(
            self._pipeline(operand.base, action, scope), operand.keys, action, scope
        )
        # `(.Values.a).b` is how a template says that it may be missing.
        return value._replace(prints=frozenset()) if operand.keys else value

    def _select(self, base: Value, keys: Path, action: Action, scope: _Scope) -> Value:
        if not keys:
            return base
        if base.entries:
            base, keys = Value(dict(base.entries).get(keys[0])), keys[1:]
        if base.path is None:
            return _derived([base])
        path = base.path + keys
        if path[:2] == ("Values", "AsMap"):
            path = ("Values", *path[2:])
        if path[:1] != ("Values",):
            return Value(path)
        if not (missing := self._known.missing(path[1:])):
            # Whoever clears a default to reach a fallback is expected to supply that.
            return Value(path, false_if_set=self._known.is_filled(path[1:]))
        use = Use(scope.template.file, action.number, path[1:], missing)
        return Value(path, prints=frozenset([use]), asks=frozenset([missing]), true_if_set=True)

    def _call(self, name: str, arguments: list[Value], action: Action, scope: _Scope) -> Value:
        result = _derived(arguments, printed=name in _PASS_THROUGH)
        if name == "fail":
            self._failures += 1
        if not arguments:
            return result
        first, last = arguments[0], arguments[-1]
        if name in ("index", "get", "hasKey") and (keys := _texts(arguments[1:])):
            value = self._select(first, keys, action, scope)
            return value if name == "index" else value._replace(prints=frozenset())
        if name == "dig" and (keys := _texts(arguments[:-2])):
            return _derived([self._select(last, keys, action, scope)])
        if name == "include":
            return self._include(arguments)
        if name == "dict":
            pairs = zip(arguments[::2], arguments[1::2], strict=False)
            known = [(k.text, v.path) for k, v in pairs if k.text and v.path is not None]
            # A helper that is handed an undefined value usually tests it.
            return Value(entries=tuple(known if not result.asks else ()), asks=result.asks)
        if name in _TYPE_TESTS and last.path and last.path[0] == "Values" and last.path[1:]:
            # One branch is for users who give the value another shape, with other keys.
            return _derived([result, Value(asks=frozenset([last.path[1:]]))])
        if name == "required":
            self.provided |= {("Values", *path) for path in last.asks}
        elif name == "set" and first.path is not None:
            self.provided.add(first.path + _texts(arguments[1:2]))
        elif name in _MERGES and first.path is not None:
            self.provided.add(first.path)
        return _with_truth(name, arguments, result)

    def _include(self, arguments: list[Value]) -> Value:
        name, context = arguments[0].text or "", arguments[-1]
        if name not in self._defines:
            if context.path == () and any(word in name.lower() for word in _LOADER_WORDS):
                self.provided.add(())
            return _derived(arguments)
        # The context is reduced to where it points, so that each is followed once.
        key = name, Value(None if context.asks else context.path, entries=context.entries)
        if key not in self._included and self._contexts[name] < _MOST_CONTEXTS:
            self._contexts[name] += 1
            self._included[key] = _NOTHING  # what a template that includes itself gets
            self._included[key] = self._run(*self._defines[name], key[1])
        return self._included.get(key, _NOTHING)


def _derived(sources: Sequence[Value], printed: bool = False) -> Value:
    """A value that depends on others in some way."""
    if not (unsure := [source for source in sources if source.asks]):
        return _NOTHING
    return Value(
        prints=frozenset().union(*(source.prints for source in unsure if printed)),
        asks=frozenset().union(*(source.asks for source in unsure)),
        true_if_set=True,
        false_if_set=True,
    )


def _with_truth(function: str, arguments: list[Value], result: Value) -> Value:
    when_true = [argument.true_if_set for argument in arguments]
    when_false = [argument.false_if_set for argument in arguments]
    if function in ("not", "empty"):
        return result._replace(true_if_set=when_false[0], false_if_set=when_true[0])
    if function == "and":
        return result._replace(true_if_set=any(when_true), false_if_set=all(when_false))
    if function == "or":
        return result._replace(true_if_set=all(when_true), false_if_set=any(when_false))
    if function == "eq":
        return result._replace(false_if_set=any(a.false_if_set for a in arguments if a.asks))
    return result


def _texts(values: Sequence[Value]) -> Path:
    """The strings, if all of them are constants."""
    texts = tuple(value.text for value in values if value.text is not None)
    return texts if len(texts) == len(values) else ()
