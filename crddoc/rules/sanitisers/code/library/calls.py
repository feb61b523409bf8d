"""A call to a function whose code is not followed, and what to assume of an unknown one."""

import re
from collections.abc import Callable
from typing import NamedTuple

from crddoc.rules.sanitisers.code.access import Access
from crddoc.rules.sanitisers.code.recorder import Recorder
from crddoc.rules.sanitisers.code.state import State
from crddoc.rules.sanitisers.code.values import (
    Closure,
    Ref,
    Root,
    Text,
    Value,
    as_ref,
    within,
)
from crddoc.rules.sanitisers.steps import ELEMENT

_SCALARS = ("Name", "Namespace", "Kind", "UID")
# These look at their arguments and change nothing.
_ONLOOKER = re.compile(
    r"(?i)(?:[fs]?print|log|info|debug|warn|error|fatal|panic|trace|event|record|observe|with|"
    r"marshal|encode|write|validate|check|verify|is|has|lock|unlock|inc|sort|stable|"
    r"(?:create|update|patch|apply|close|done)$)"
)


class Call(NamedTuple):
    name: str
    arguments: list[Value]  # a method's receiver comes first
    is_method: bool = False
    spread: Value = None  # an argument with `...`, unless its elements are known

    def at(self, index: int) -> Value:
        return (
            self.arguments[index] if -len(self.arguments) <= index < len(self.arguments) else None
        )


class Tools(NamedTuple):
    state: State
    recorder: Recorder
    access: Access
    invoke: Callable[[Closure, list[Value]], Value]


Handler = Callable[[Tools, Call], Value]


class Table(list[tuple[re.Pattern[str], Handler]]):
    """What the functions with certain names do. The first match counts."""

    def add(self, names: str) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.append((re.compile(names), handler))
            return handler

        return register


def unknown(using: Tools, call: Call, is_statement: bool = False) -> Value:
    parts = (part for argument in call.arguments for part in within(argument))
    refs = [ref for ref in map(as_ref, parts) if ref]
    if is_statement and not _ONLOOKER.match(call.name):
        for ref in refs:
            if ref.field not in _SCALARS and not ref.is_key:
                using.recorder.pass_out(ref, call.name)
    for closure in call.arguments:
        if isinstance(closure, Closure):  # such as a retry, or a visitor of containers
            using.invoke(closure, [refs[0].child(ELEMENT, 0) if refs else None])
    if not call.is_method and len(call.arguments) == 1 and isinstance(call.at(0), Text):
        return call.at(0)  # a conversion, as likely as not
    condition = using.state.undecided(*call.arguments)
    result = Ref(Root(call.name, "call"), depth=using.state.depth)
    if condition.reads:
        result = result._replace(chosen=condition)
    if re.search("(?i)saniti[sz]|strip|clean|scrub|redact|filter|prune|omit|without", call.name):
        for ref in refs[:1]:
            using.recorder.pass_out(ref, call.name)
            return using.recorder.clone(ref) if not ref.path else result
    return result
