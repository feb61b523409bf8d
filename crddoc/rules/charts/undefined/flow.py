"""Follows values through a chart's templates, to find the undefined ones that get printed.

Nothing is rendered. Every branch is taken, and whatever cannot be followed is taken to be fine.
"""

from collections import ChainMap, Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from crddoc.readers.helm.mentions import ValuePath
from crddoc.readers.helm.pipelines import Constant, FunctionName, Operand, Pipeline, parse_pipeline
from crddoc.readers.helm.templates import Action, Actions, Template
from crddoc.rules.charts.undefined.known import KnownValues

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
_DEEPEST = 100  # blocks, pipelines and includes within each other
_MOST_CONTEXTS = 64  # for one named template


class UndefinedUse(NamedTuple):
    """A place where an undefined value is printed."""

    file: str
    number: int  # of the action
    path: ValuePath
    missing: ValuePath  # the start of the path, up to the first key that is not there


class Evaluated(NamedTuple):
    """What is known about the result of an expression or a block."""

    path: ValuePath | None = None  # from the top context, so `.Values.a` is ("Values", "a")
    text: str | None = None
    entries: tuple[tuple[str, ValuePath], ...] = ()  # of a `dict`
    prints: frozenset[UndefinedUse] = frozenset()
    asks: frozenset[ValuePath] = frozenset()  # the undefined values that it depends on
    # Whether it may take an undefined value to be set for this to be true, and to be false.
    true_if_set: bool = False
    false_if_set: bool = False


_NOTHING = Evaluated()


class _Scope(NamedTuple):
    template: Template
    dot: Evaluated
    variables: ChainMap[str, Evaluated]


class Flow:
    def __init__(self, templates: Iterable[Template], known: KnownValues) -> None:
        self._known = known
        self._defines = {name: (t, body) for t in templates for name, body in t.defines.items()}
        self._included: dict[tuple[str, Evaluated], Evaluated] = {}
        self._contexts: Counter[str] = Counter()
        self._depth = 0
        self._failures = 0
        self._provided: set[ValuePath] = set()

    def prints(self, template: Template) -> frozenset[UndefinedUse]:
        return self._run(template, template.body, Evaluated(path=())).prints

    def is_provided(self, path: ValuePath) -> bool:
        """Whether the templates followed so far write to a value, or refuse to do without it."""
        full = ("Values", *path)
        return any(full[:length] in self._provided for length in range(len(full) + 1))

    def _run(self, template: Template, body: Actions, dot: Evaluated) -> Evaluated:
        return self._body(body, _Scope(template, dot, ChainMap({"$": dot})))

    def _body(self, body: Actions, scope: _Scope) -> Evaluated:
        if self._depth > _DEEPEST:
            return _NOTHING
        self._depth += 1
        results = [self._action(action, scope) for action in scope.template.actions(body)]
        self._depth -= 1
        return _derived(results, printed=True)

    def _action(self, action: Action, scope: _Scope) -> Evaluated:
        if action.is_test:
            return self._block(scope.template.branches(action), scope)
        pipeline = parse_pipeline(action.expression)
        if action.keyword:
            first, *rest = pipeline.commands
            name, context = first[0], Pipeline([first[1:] or [Constant(None)], *rest])
            arguments = [self._operand(name, action, scope), self._pipeline(context, action, scope)]
            return self._include(arguments)
        value = self._pipeline(pipeline, action, scope)
        if pipeline.variables or (value.prints and scope.template.is_in_comment(action.number)):
            return Evaluated(asks=value.asks)
        return value

    def _block(self, branches: Iterable[tuple[Action, Actions]], scope: _Scope) -> Evaluated:
        scope = scope._replace(variables=scope.variables.new_child())
        asked: set[ValuePath] = set()
        results = []
        ruled_out = False  # an earlier branch is taken unless something undefined is set
        for action, body in branches:
            test, dot = self._test(action, scope)
            asked |= test.asks
            failures = self._failures
            result = self._body(body, _Scope(scope.template, dot, scope.variables.new_child()))
            if self._failures > failures and (test.false_if_set or action.keyword == "else"):
                self._provided |= {("Values", *path) for path in asked}
            guarded = ruled_out or test.true_if_set
            kept = () if guarded else (use for use in result.prints if use.missing not in asked)
            results.append(Evaluated(prints=frozenset(kept), asks=result.asks | test.asks))
            ruled_out |= test.false_if_set
        return _derived(results, printed=True)

    def _test(self, action: Action, scope: _Scope) -> tuple[Evaluated, Evaluated]:
        """What a branch tests, and the dot inside it."""
        if action.keyword == "else":
            return _NOTHING, scope.dot
        pipeline = parse_pipeline(action.expression)
        test = self._pipeline(pipeline, action, scope)
        if action.keyword == "range":
            scope.variables.update(dict.fromkeys(pipeline.variables, _NOTHING))
            return test, _NOTHING
        if action.keyword == "with":
            return test, Evaluated(test.path, entries=test.entries)
        return test, scope.dot

    def _pipeline(self, pipeline: Pipeline, action: Action, scope: _Scope) -> Evaluated:
        if self._depth > _DEEPEST:
            return _NOTHING
        self._depth += 1
        piped: list[Evaluated] = []
        for head, *rest in pipeline.commands:
            arguments = [self._operand(operand, action, scope) for operand in rest] + piped
            if isinstance(head, FunctionName):
                piped = [self._call(head.name, arguments, action, scope)]
            else:
                piped = [_derived(arguments) if arguments else self._operand(head, action, scope)]
        self._depth -= 1
        _assign(pipeline, piped[0], scope.variables)
        return piped[0]

    def _operand(self, operand: Operand, action: Action, scope: _Scope) -> Evaluated:
        if isinstance(operand, Constant):
            return Evaluated(text=operand.text)
        if isinstance(operand, FunctionName):
            return _NOTHING
        if isinstance(operand.base, str):
            base = scope.variables.get(operand.base, _NOTHING) if operand.base else scope.dot
            return self._select(base, operand.keys, action, scope)
        inner = self._pipeline(operand.base, action, scope)
        value = self._select(inner, operand.keys, action, scope)
        # `(.Values.a).b` is how a template says that it may be missing.
        return _unprinted(value) if operand.keys else value

    def _select(self, base: Evaluated, keys: ValuePath, action: Action, scope: _Scope) -> Evaluated:
        if not keys:
            return base
        if base.entries:
            base, keys = Evaluated(dict(base.entries).get(keys[0])), keys[1:]
        if base.path is None:
            return _derived([base])
        path = base.path + keys
        if path[:2] == ("Values", "AsMap"):
            path = ("Values", *path[2:])
        if path[:1] != ("Values",):
            return Evaluated(path)
        if not (missing := self._known.missing(path[1:])):
            # Whoever clears a default to reach a fallback is expected to supply that.
            return Evaluated(path, false_if_set=self._known.is_filled(path[1:]))
        use = UndefinedUse(scope.template.file, action.number, path[1:], missing)
        return Evaluated(path, prints=frozenset([use]), asks=frozenset([missing]), true_if_set=True)

    def _call(
        self, name: str, arguments: list[Evaluated], action: Action, scope: _Scope
    ) -> Evaluated:
        if name == "fail":
            self._failures += 1
        if not arguments:
            return _NOTHING
        if name == "include":
            return self._include(arguments)
        if name == "dict":
            return _dictionary(arguments)
        if name in _TYPE_TESTS:
            return _type_test(arguments)
        container, keys = _looked_up(name, arguments)
        if keys:
            value = self._select(container, keys, action, scope)
            return _LOOKUPS[name](value)
        self._note_provided(name, arguments)
        return _with_truth(name, arguments, _derived(arguments, printed=name in _PASS_THROUGH))

    def _note_provided(self, function: str, arguments: list[Evaluated]) -> None:
        target = arguments[0].path
        if function == "required":
            self._provided |= {("Values", *path) for path in arguments[-1].asks}
        elif function == "set" and target is not None:
            self._provided.add(target + _texts(arguments[1:2]))
        elif function in _MERGES and target is not None:
            self._provided.add(target)

    def _include(self, arguments: list[Evaluated]) -> Evaluated:
        name, context = arguments[0].text or "", arguments[-1]
        if name not in self._defines:
            if context.path == () and any(word in name.lower() for word in _LOADER_WORDS):
                self._provided.add(())
            return _derived(arguments)
        # The context is reduced to where it points, so that each is followed once.
        key = name, Evaluated(None if context.asks else context.path, entries=context.entries)
        if key not in self._included and self._contexts[name] < _MOST_CONTEXTS:
            self._contexts[name] += 1
            self._included[key] = _NOTHING  # what a template that includes itself gets
            self._included[key] = self._run(*self._defines[name], key[1])
        return self._included.get(key, _NOTHING)


def _derived(sources: Sequence[Evaluated], printed: bool = False) -> Evaluated:
    """A value that depends on others in some way."""
    if not (unsure := [source for source in sources if source.asks]):
        return _NOTHING
    return Evaluated(
        prints=frozenset().union(*(source.prints for source in unsure if printed)),
        asks=frozenset().union(*(source.asks for source in unsure)),
        true_if_set=True,
        false_if_set=True,
    )


def _assign(pipeline: Pipeline, value: Evaluated, variables: ChainMap[str, Evaluated]) -> None:
    for name in pipeline.variables:
        if pipeline.reassigns:
            home = next((scope for scope in variables.maps if name in scope), variables)
            home[name] = _derived([home.get(name, _NOTHING), value])
        else:
            variables[name] = value


def _looked_up(function: str, arguments: list[Evaluated]) -> tuple[Evaluated, ValuePath]:
    """The container and the keys of a lookup. No keys if it is none, or they are not constant."""
    if function == "dig":
        return arguments[-1], _texts(arguments[:-2])
    return arguments[0], _texts(arguments[1:]) if function in _LOOKUPS else ()


def _unprinted(value: Evaluated) -> Evaluated:
    return value._replace(prints=frozenset())


# What each lookup makes of the value that it finds. Only `index` prints a missing one.
_LOOKUPS: dict[str, Callable[[Evaluated], Evaluated]] = {
    "index": lambda value: value,
    "get": _unprinted,
    "hasKey": _unprinted,
    "dig": lambda value: _derived([value]),
}


def _dictionary(arguments: list[Evaluated]) -> Evaluated:
    if asks := _derived(arguments).asks:
        return Evaluated(asks=asks)  # a helper that is handed an undefined value usually tests it
    pairs = zip(arguments[::2], arguments[1::2], strict=False)
    entries = [
        (key.text, value.path) for key, value in pairs if key.text and value.path is not None
    ]
    return Evaluated(entries=tuple(entries))


def _type_test(arguments: list[Evaluated]) -> Evaluated:
    """One branch is for users who give the value another shape, with other keys."""
    root, *keys = arguments[-1].path or ("",)
    if root == "Values" and keys:
        return _derived([*arguments, Evaluated(asks=frozenset([tuple(keys)]))])
    return _derived(arguments)


def _with_truth(function: str, arguments: list[Evaluated], result: Evaluated) -> Evaluated:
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


def _texts(values: Sequence[Evaluated]) -> ValuePath:
    """The strings, if all of them are constants."""
    texts = tuple(value.text for value in values if value.text is not None)
    return texts if len(texts) == len(values) else ()
