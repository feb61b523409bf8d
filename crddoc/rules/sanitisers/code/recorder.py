"""Turns what the code does to its input, and the conditions around that, into steps."""

from collections.abc import Sequence

from crddoc.rules.sanitisers.code.values import (
    Condition,
    Fresh,
    InputPart,
    Selection,
    Slice,
    Test,
    Value,
    is_zero,
    joined,
    names_in,
)
from crddoc.rules.sanitisers.steps import (
    ELEMENT,
    Action,
    CodeLine,
    FieldPath,
    Name,
    Step,
    Trace,
    Unread,
    last_field,
)

# The fields by which an element is known. A test of another field counts only if it is alone.
_NAMING_FIELDS = ("Name", "Key", "Type", "MountPath")


class Recorder:
    def __init__(self, site: CodeLine) -> None:
        self.trace = Trace([], [], set(), set(), set(), set())
        self.site = site  # the line that is being read
        self.guards: list[Condition] = []  # of the branches that hold that line
        self.earlier_exits: list[tuple[str, Condition]] = []  # none was taken; each has its label
        self.helpers: list[str] = []
        self.loop_sites: dict[FieldPath, CodeLine] = {}  # by collection
        self.last_kept_under: Condition | None = None
        self._refills: dict[FieldPath, tuple[InputPart, Fresh]] = {}  # emptied, then filled again
        self._steps_by_clone: dict[int, list[Step]] = {}

    @property
    def condition(self) -> Condition:
        """All that holds on the line that is being read."""
        return joined([*self.guards, *(condition for _, condition in self.earlier_exits)])

    def finish(self) -> Trace:
        for target, refill in self._refills.values():
            if refill.selection:
                self._withdraw([step for step in self.trace.steps if _clears(step, target)])
                self.write_back(refill.selection, target)
        # "Replace it, or else add it" is one step.
        replaced = {step.identity for step in self.trace.steps if step.action == "set"}
        additions = [step for step in self.trace.steps if step.action == "add"]
        self._withdraw([step for step in additions if step.identity in replaced])
        return self.trace

    def give_up(self, what: str) -> None:
        self.trace.unread.append(Unread(self.site, what))

    def assign(self, target: InputPart, value: Value) -> None:
        """`target = value`."""
        if target.is_element:
            self._assign_element(target, value)
        elif isinstance(value, InputPart):
            self._assign_part(target, value)
        elif isinstance(value, Slice):
            if target.path not in self._refills:
                self.drop_elements(target, Condition())
        elif is_zero(value):
            self.clear(target)
        elif isinstance(value, Fresh):
            self._assign_fresh(target, value)
        elif not self._sets_named_element(target):
            self.trace.other_names.update(name.text for name in names_in(value))
            self._record_field("set", target)

    def clear(self, target: InputPart) -> None:
        if self._is_known_to_be_empty(target):
            self.trace.other_names.add(last_field(target.path))
        elif not self._sets_named_element(target):
            self._refill(target)
            self._record_field("drop", target)

    def delete(self, collection: InputPart, key: Value) -> None:
        """`delete(collection, key)`."""
        if names := names_in(key):
            self.clear(collection.below(names[0].text)._replace(keys=tuple(names)))
        else:
            self.drop_elements(collection, self.condition)

    def add(self, collection: InputPart, values: Sequence[Value]) -> None:
        """`append(collection, values...)`."""
        if collection.path in self._refills and self.select(self._refill(collection), values[0]):
            return
        names = [name for value in values for name in _names_of_element(value)]
        flags = [name for name in names if name.text.startswith("-")]
        for name in flags or names:  # what follows a flag is its value
            self._record("add", name, collection)
        if not names:
            self._record_field("add", collection)

    def select(self, fresh: Fresh, value: Value) -> bool:
        """Put a value in a fresh collection. False if it is no element, nor stands in for one."""
        is_element = isinstance(value, InputPart) and value.is_element
        innermost = joined(self.guards[-1:]).tests
        subjects = [value] if is_element else [test.subject for test in innermost]
        sources = [part.collection for part in subjects if isinstance(part, InputPart)]
        if not sources or sources[0] is None:
            return False
        selection = fresh.selection = fresh.selection or Selection(sources[0])
        (selection.kept_when if is_element else selection.replaced_when).append(self.condition)
        self.last_kept_under = self.guards[-1] if self.guards else None
        return True

    def deliver(self, value: Value) -> None:
        """Take a value as the sanitiser's result."""
        if isinstance(value, Slice):
            self.drop_elements(value.part, Condition())
        if not isinstance(value, Fresh):
            return
        if value.selection:
            self.write_back(value.selection, InputPart(value.selection.source))
        fields, value.fields = value.fields, {}  # a value may hold itself
        for name, content in fields.items():
            if isinstance(content, InputPart) and last_field(content.path) in (name, ""):
                self.trace.copied_fields.add(name)
            self.deliver(content)
        value.fields = fields

    def write_back(self, selection: Selection, target: InputPart) -> None:
        """Take a selection as the new content of a collection."""
        kept = [_tests_of(selection.source, one) for one in selection.kept_when]
        replaced = [_tests_of(selection.source, one) for one in selection.replaced_when]
        for tests in replaced:
            self._record_names("set", [test for test in _naming(tests) if test.holds], target)
        if not all(kept):
            return  # some line keeps every element
        tests = [test for one in (*kept, *replaced) for test in one]
        # An element that is kept both when a test holds and when it fails is not dropped by it.
        deciding = [test for test in tests if test._replace(holds=not test.holds) not in tests]
        if deciding:
            self._drop_by(Condition(tuple(deciding)).negated().tests, target, selection.source)

    def drop_elements(self, collection: InputPart, condition: Condition) -> None:
        """Drop the elements that meet a condition."""
        self._drop_by(_tests_of(collection.path, condition), collection, collection.path)

    def _drop_by(self, tests: Sequence[Test], collection: InputPart, source: FieldPath) -> None:
        dropped = [test for test in _naming(tests) if test.holds]
        spared = [test for test in _naming(tests) if not test.holds]
        if dropped:  # the spared ones are then exceptions to a pattern
            self._record_names("drop", dropped, collection)
        elif spared:
            self._record_names("keep", spared, collection)
        else:
            fields_read = [field for test in tests for field in test.subject.path[len(source) :]]
            sites = [
                test.site if test.asks_if_empty else self.loop_sites.get(source) for test in tests
            ]
            site = next(iter(sites), None)
            self._record_field("filter", collection._replace(passed_at=site), fields_read)

    def _assign_element(self, target: InputPart, value: Value) -> None:
        collection = target._replace(path=target.path[:-1])
        is_refill = collection.path in self._refills
        is_own_element = isinstance(value, InputPart) and _same_field(target, value)
        if is_own_element and target.is_loop_key and not is_refill:
            return  # it goes back where it came from
        may_be_kept = is_own_element or (is_refill and not isinstance(value, InputPart))
        if may_be_kept and self.select(self._refill(collection), value):
            return
        if not self._sets_named_element(target):
            self._record_field("set", collection)

    def _assign_part(self, target: InputPart, value: InputPart) -> None:
        is_rewrapped = not value.path  # the whole input, put back in a tombstone or an event
        if is_rewrapped or _same_field(target, value):
            return
        is_own_clone = value.clone not in (0, target.clone)
        if is_own_clone and value.path[:-1] == target.path[:-1]:
            # A copy of the field next to it, whose edits only serve to build this value.
            self._withdraw(self._steps_by_clone.get(value.clone, []))
        self.trace.other_names.add(last_field(value.path))
        self._record_field("set", target)

    def _assign_fresh(self, target: InputPart, fresh: Fresh) -> None:
        elements = [entry for entry in fresh.entries if isinstance(entry, InputPart)]
        if fresh.selection and _same_field(target, InputPart(fresh.selection.source)):
            self.write_back(fresh.selection, target)
        elif any(_same_field(target, element) for element in elements):
            self._record_field("filter", target)
        else:
            self.deliver(Fresh(fields=fresh.fields))
            self._record_field("set", target, list(fresh.fields))

    def _sets_named_element(self, target: InputPart) -> bool:
        """Record a new value for an element that a test has picked out by name, if it is one."""
        is_value = target.is_element or target.path[-2:] == (ELEMENT, "Value")
        if not is_value or target.collection is None:
            return False
        tests = _naming(_tests_of(target.collection, self.condition))
        picked = [test for test in tests if test.holds]
        self._record_names("set", picked, target._replace(path=target.collection))
        return bool(picked)

    def _is_known_to_be_empty(self, target: InputPart) -> bool:
        """Whether the line only runs when the target, or all that is tested of it, is empty."""
        depth = len(target.path)
        tests = [test for test in joined(self.guards).tests if test.asks_if_empty and test.holds]
        return any(test.subject.path[:depth] == target.path for test in tests)

    def _refill(self, collection: InputPart) -> Fresh:
        return self._refills.setdefault(collection.path, (collection, Fresh()))[1]

    def _record_names(self, action: Action, tests: list[Test], collection: InputPart) -> None:
        for test in tests:
            if test.name:
                self._record(action, test.name, collection, test.site)

    def _record_field(self, action: Action, target: InputPart, details: Sequence[str] = ()) -> None:
        """Record a step that is known by the last field or key of its target."""
        path = list(target.path)
        while path and path[-1] == ELEMENT:
            path.pop()
        if not path:
            self.give_up("it changes something that has no name")
            return
        holder = target._replace(path=tuple(path[:-1]))
        for name in target.keys or [Name(path[-1], "field")]:
            self._record(action, name, holder, target.passed_at, details)

    def _record(
        self,
        action: Action,
        name: Name,
        holder: InputPart,
        site: CodeLine | None = None,
        details: Sequence[str] = (),
    ) -> None:
        site = name.passed_at or site or self.site
        name = name._replace(text=_without_value(name.text), passed_at=None)
        helpers, details = tuple(self.helpers[1:]), tuple(sorted({*details} - {ELEMENT}))
        step = Step(action, name, holder.path, site, holder.kind, helpers, details)
        if step not in self.trace.steps:
            self.trace.steps.append(step)
            self._steps_by_clone.setdefault(holder.clone, []).append(step)

    def _withdraw(self, steps: Sequence[Step]) -> None:
        self.trace.other_names.update(step.name.text for step in steps)
        self.trace.steps[:] = [step for step in self.trace.steps if step not in steps]


def _tests_of(collection: FieldPath, condition: Condition) -> list[Test]:
    return [test for test in condition.tests if test.subject.collection == collection]


def _naming(tests: Sequence[Test]) -> list[Test]:
    """The tests that say which element is meant."""
    named = [test for test in tests if test.name]
    by_key = [test for test in named if test.subject.is_loop_key]
    by_field = [test for test in named if test.subject.path[-1] in _NAMING_FIELDS]
    return by_key or by_field or named


def _names_of_element(value: Value) -> list[Name]:
    if isinstance(value, Fresh) and value.fields:
        return [name for field in _NAMING_FIELDS for name in names_in(value.fields.get(field))][:1]
    return names_in(value)


def _without_value(text: str) -> str:
    """`--port=80`, `--port*` and `PATH=/bin` are known by what comes before the value."""
    name = text.partition("=")[0] or text
    return name.rstrip("*") if name.startswith("-") else name


def _same_field(first: InputPart, second: InputPart) -> bool:
    return last_field(first.path).lower() == last_field(second.path).lower()


def _clears(step: Step, target: InputPart) -> bool:
    return step.action == "drop" and (*step.path, step.name.text) == target.path
