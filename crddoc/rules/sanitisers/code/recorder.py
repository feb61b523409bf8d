"""Turns what the code does to its input, and the tests that lead there, into steps."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from crddoc.rules.sanitisers.code.source import Code
from crddoc.rules.sanitisers.code.values import NAMING_FIELDS, Condition, Part, Test, Value
from crddoc.rules.sanitisers.steps import ELEMENT, Action, CodeLine, FieldPath, Name, Step, Trace

# `--port=80`, `--port*` and `PATH=/bin` are known by what comes before the value.
_VALUE = re.compile(r"(?<=.)=.*|^(-[^=]*?)\*+$")


class Call(NamedTuple):
    """A function that is being read."""

    function: Code
    guards: list[Condition]  # of the branches that hold the present line
    exits: list[Condition]  # for each open loop, what holds after its `continue` statements
    results: list[tuple[Value, Condition]]  # of each `return`, with its guards


class Recorder:
    def __init__(self, function: Code) -> None:
        self.trace = Trace([], [], set(), {}, set())
        self.site = CodeLine(function.file, 0)  # the line that is being read
        self.calls: list[Call] = []
        self.loops: dict[FieldPath, CodeLine] = {}  # the last one over each collection
        self._steps: dict[Step, Part] = {}  # with the part that each one changes
        self._emptied: dict[FieldPath, Step] = {}  # the collections that were cleared or cut short
        self._refills: dict[FieldPath, Value] = defaultdict(Value)  # what is put back in each

    @property
    def facts(self) -> Condition:
        """All that holds on the line that is being read."""
        of_calls = ((*call.exits, *reversed(call.guards)) for call in reversed(self.calls))
        return Condition.of(*chain(*of_calls))

    def give_up(self, what: str) -> None:
        self.trace.unread.append(f"at {self.site.file}:{self.site.line} {what}")

    def finish(self) -> Trace:
        # A collection that is emptied and gets elements back is only filtered.
        for path, step in list(self._emptied.items()):
            if self._refills[path].part and step in self._steps:
                self.site = step.site
                self.assign(self._steps.pop(step), self._refills[path])
        # "Replace it, or else add it" is one step.
        replaced = {("add", step.identity) for step in self._steps if step.action == "set"}
        steps = [step for step in self._steps if (step.action, step.identity) not in replaced]
        return self.trace._replace(steps=steps)

    def assign(self, target: Part, value: Value) -> None:
        """`target = value`."""
        is_own = value.holds(target)
        if target.is_element and (is_own or target.collection in self._emptied):
            self.select(self._refills[target.path[:-1]], value, target)
        elif is_own:
            self.write_back(value, target)
        elif value.is_zero and self.facts.says_is_empty(target):
            self.trace.other_names.update(target.path)
        elif target.is_element or target.path[-2:] == (ELEMENT, "Value"):
            self._replace_element(target, self.facts)
        else:
            self._overwrite(target, value)

    def append(self, collection: Part, values: Sequence[Value]) -> None:
        path = collection.path
        if path in self._emptied and self.select(self._refills[path], values[0]):
            return
        names = list(chain(*map(_names_of_element, values)))
        flags = [name for name in names if name.text.startswith("-")]  # each has its value after it
        self._record("add", collection.at(*(flags or names)) if names else collection, path[-1:])

    def put(self, made: Value, key: Value, value: Value) -> None:
        """`made.key = value` or `made[key] = value`, where the code made that itself."""
        self.trace.other_names.update(name.text for name in key.names)
        if key.name and key.name.form == "field":
            made.fields[key.name.text] = value
        elif key.part and key.part.is_key:
            self.select(made, value, key.part)
        elif key.name or not self.select(made, value):
            made.entries.append(key)
            made.values.append(value)

    def without(self, collection: Part, found: Condition) -> Value:
        """A collection, less the element that the present line or a search has picked out."""
        picked = Condition.of({Test(collection.at()): True}, self.facts, found)
        return Value(collection, is_fresh=True, kept_when=[picked.negated])

    def select(self, selection: Value, value: Value, *keys: Part) -> bool:
        """Put a value in a collection. False if it is no element, nor stands in for one."""
        for part in (*keys, *value.sources, *(test.subject for test in self.facts.picking)):
            source = selection.part or Part(part.collection or (), (), part.kind)
            if part.collection == source.path:
                selection.part = source
                lines = selection.kept_when if value.holds(source) else selection.replaced_when
                lines += value.kept_when or [self.facts]
                return True
        return False

    def deliver(self, value: Value) -> None:
        """Take a value as the sanitiser's result."""
        if value.part:
            self.write_back(value, value.part)
        fields, value.fields = value.fields, {}  # a value may hold itself
        for name, content in fields.items():
            if content.part and content.part.path[-1:] in ((name,), ()):
                self.trace.copied_fields.add(("Spec", *content.part.path)[-1])
            self.deliver(content)
        value.fields = fields

    def write_back(self, selection: Value, target: Part) -> None:
        """Take some of a collection's elements as its new content."""
        source = (selection.part or target).path
        for condition in selection.replaced_when:
            self._replace_element(target._replace(path=(*source, ELEMENT)), condition)
        lines = [line.about(source) for line in selection.kept_when + selection.replaced_when]
        self.trace.other_names.update(target.path, map(_name, Condition.of(*lines)))
        if all(lines):  # or else some line keeps every element
            self._drop_others(lines, target, source)

    def _drop_others(self, lines: list[Condition], target: Part, source: FieldPath) -> None:
        """Record what becomes of the elements that none of the lines keeps."""
        picks = [line.picking for line in lines]
        spared = set(map(_name, chain(*picks)))
        # An element that is kept both when a test holds and when it fails is not dropped by it.
        outcomes = list(chain(*map(Condition.items, lines)))
        deciding = [test for test, holds in outcomes if (test, not holds) not in outcomes]
        if dropped := [test for test in Condition.of(*lines).naming if _name(test) not in spared]:
            self._record_each("drop", target, dropped)
        elif all(picks):
            self._record_each("keep", target, chain(*picks))
        elif deciding:
            read = chain(*(test.subject.path[len(source) :] for test in deciding))
            site = deciding[-1].site or self.loops.get(source)
            self._record("filter", target._replace(names=()), read, site)

    def _replace_element(self, target: Part, facts: Condition) -> None:
        collection = target._replace(path=target.collection or ())
        if picked := facts.about(collection.path).picking:
            self._record_each("set", collection, picked)
        else:
            self._record("set", target)

    def _overwrite(self, target: Part, value: Value) -> None:
        if (copy := value.part) and copy.copied_at not in (None, target.copied_at):
            # The edits to a copy of some other field only serve to build this value.
            for step, part in list(self._steps.items()):
                if part.copied_at == copy.copied_at and part.is_within(copy):
                    self.trace.other_names.add(step.name.text)
                    del self._steps[step]
        self.trace.other_names.update(*(source.path for source in value.sources))
        self.trace.other_names.update(name.text for name in value.names)
        self.deliver(Value(fields=value.fields))
        if any(entry.holds(target) for entry in value.entries):
            self._record("filter", target)
        else:
            self._record("drop" if value.is_zero else "set", target, value.fields)

    def _record_each(self, action: Action, collection: Part, tests: Iterable[Test]) -> None:
        for test in tests:
            self._record(action, collection.at(test.name), (), test.site)

    def _record(
        self, action: Action, part: Part, details: Iterable[str] = (), site: CodeLine | None = None
    ) -> None:
        """Record a step, which is known by the last field or key of the part that it changes."""
        path = tuple(step for step in part.path if step != ELEMENT)
        if not path:
            self.give_up("it changes something that has no name")
            return
        helpers = tuple(call.function["name"].text for call in self.calls[1:])
        details = tuple(sorted({*details} - {ELEMENT, "Value", *NAMING_FIELDS}))
        for name in part.names or [Name(path[-1], "field")]:
            self.trace.other_names.update(path[:-1], details, [name.group])
            own_site = name.passed_at or site or self.site
            name = name._replace(text=_VALUE.sub(r"\1", name.text), passed_at=None)
            step = Step(action, name, path[:-1], own_site, part.kind, helpers, details)
            self._steps[step] = part
            if action in ("drop", "filter"):
                self._emptied.setdefault(part.path, step)


def _name(test: Test) -> str:
    return test.name.text


def _names_of_element(value: Value) -> list[Name]:
    return next(filter(None, map(value.fields.get, NAMING_FIELDS)), value).names
