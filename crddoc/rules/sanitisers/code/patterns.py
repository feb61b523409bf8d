"""The functions and methods from outside the repository that a sanitiser is known to call.

`PATTERNS` is the table. Each function here says what one kind of call does, and gives its result.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from crddoc.rules.sanitisers.code.globs import globs_of
from crddoc.rules.sanitisers.code.recorder import Recorder
from crddoc.rules.sanitisers.code.values import (
    Computed,
    Condition,
    Fresh,
    InputPart,
    Selection,
    Slice,
    Value,
    as_condition,
    entries_of,
    is_one_of,
    joined,
    names_in,
    parts_in,
    text_or_star,
)
from crddoc.rules.sanitisers.steps import ELEMENT, Name

# Maps whose keys are data. In any other part of an unstructured object, a key is a field.
_MAPS_OF_DATA = ("annotations", "labels", "matchlabels", "data", "stringdata", "binarydata")
# What a function can change when it is handed it. Other fields are taken to be passed by value.
_SHARED_PARTS = (ELEMENT, "spec", "status", "objectmeta", "template", *_MAPS_OF_DATA)


class LibraryCall(NamedTuple):
    name: str  # `slices.Contains`, or `.Contains` for a method
    arguments: list[Value]  # for a method, the receiver comes first
    recorder: Recorder
    apply: Callable[[Value, list[Value]], Value]  # calls a function of the repository's
    position: int  # in its file
    is_spread: bool  # its last argument ends in `...`

    def argument(self, index: int) -> Value:
        return self.arguments[index] if index < len(self.arguments) else None


Pattern = Callable[[LibraryCall], Value]
InputPattern = Callable[[LibraryCall, InputPart], Value]


def _on_input(pattern: InputPattern) -> Pattern:
    """A pattern that only fits where its first argument is a part of the input."""

    def fit(call: LibraryCall) -> Value:
        subject = call.argument(0)
        return pattern(call, subject) if isinstance(subject, InputPart) else _unknown(call)

    return fit


def _unknown(call: LibraryCall) -> Value:
    """Any other call. A function among its arguments is read as if it ran on each element."""
    parts = parts_in(*call.arguments)
    for argument in call.arguments:
        call.apply(argument, [part.below(ELEMENT) for part in parts[:1]])
    return Computed(parts)


def may_change(part: InputPart) -> bool:
    return not part.path or part.path[-1].lower() in _SHARED_PARTS


def _first_argument(call: LibraryCall) -> Value:
    return call.argument(0)


@_on_input
def _clone(call: LibraryCall, part: InputPart) -> Value:
    return part._replace(clone=call.position)


def _fill(call: LibraryCall) -> Value:
    """`in.DeepCopyInto(&out)`, `json.Unmarshal(data, &out)` or `pod, err := pods.Get(name)`."""
    source = call.argument(0)
    is_copy = call.name == ".DeepCopyInto"
    content = source if is_copy and isinstance(source, InputPart) else InputPart()
    for argument in call.arguments[1:]:
        if isinstance(argument, Fresh):
            argument.filled_with = content
    return content


def _get(call: LibraryCall) -> Value:
    subject, key = call.argument(0), call.argument(1)
    if isinstance(subject, InputPart) and subject.path and len(call.arguments) == 2:
        return at_key(subject, key)
    return _fill(call)


def at_key(part: InputPart, key: Value) -> InputPart:
    """`part[key]`."""
    if names := names_in(key):
        return part.below(names[0].text)._replace(keys=tuple(names))
    is_loop_key = isinstance(key, InputPart) and key.is_loop_key
    return part.below(ELEMENT)._replace(is_loop_key=is_loop_key, passed_at=part.passed_at)


def _nested(part: InputPart, keys: list[Value]) -> InputPart:
    for key in keys:
        holds_data = bool(part.path) and part.path[-1].lower() in _MAPS_OF_DATA
        if isinstance(key, Name) and key.form == "key" and not holds_data:
            key = key._replace(form="field")
        part = at_key(part, key)
    return part


@_on_input
def _get_nested(call: LibraryCall, part: InputPart) -> Value:
    return _nested(part, call.arguments[1:])


@_on_input
def _remove_nested(call: LibraryCall, part: InputPart) -> Value:
    target = _nested(part, call.arguments[1:])
    if target.is_element:
        call.recorder.delete(target._replace(path=target.path[:-1]), None)
    else:
        call.recorder.clear(target)
    return None


@_on_input
def _set_nested(call: LibraryCall, part: InputPart) -> Value:
    call.recorder.assign(_nested(part, call.arguments[2:]), call.argument(1))
    return None


@_on_input
def _getter(call: LibraryCall, part: InputPart) -> Value:
    field = call.name.removeprefix(".Get")
    return part.below(field)


@_on_input
def _setter(call: LibraryCall, part: InputPart) -> Value:
    call.recorder.assign(part.below(call.name.removeprefix(".Set")), call.argument(1))
    return None


def _within(field: str, pattern: Pattern) -> Pattern:
    """A pattern that acts on one field of its first argument."""

    @_on_input
    def fit(call: LibraryCall, part: InputPart) -> Value:
        return pattern(call._replace(arguments=[part.below(field), *call.arguments[1:]]))

    return fit


@_on_input
def _clear(call: LibraryCall, part: InputPart) -> Value:
    call.recorder.clear(part)
    return None


@_on_input
def _delete(call: LibraryCall, part: InputPart) -> Value:
    call.recorder.delete(part, call.argument(1))
    return None


@_on_input
def _set_key(call: LibraryCall, part: InputPart) -> Value:
    call.recorder.assign(at_key(part, call.argument(1)), None)
    return None


def _append(call: LibraryCall, first_value: int = 1) -> Value:
    base, values, recorder = call.argument(0), call.arguments[first_value:], call.recorder
    if isinstance(base, Slice):  # `append(s[:i], s[i+1:]...)`
        recorder.drop_elements(base.part, joined([base.bounds, recorder.condition]))
        return base.part
    if isinstance(base, InputPart):
        recorder.add(base, values or [None])
        return base
    fresh = base if isinstance(base, Fresh) else Fresh()
    first = call.argument(first_value)
    if fresh.is_empty and isinstance(first, InputPart) and call.is_spread:
        return first._replace(clone=call.position)  # `append([]T{}, s...)`
    if recorder.select(fresh, first):
        return fresh
    fresh.entries += values
    if fresh.selection:
        recorder.add(InputPart(fresh.selection.source), values or [None])
    return fresh


def _filter(call: LibraryCall, keeps: bool, in_place: bool = False) -> Value:
    subject = call.argument(0)
    if isinstance(subject, Fresh) and subject.selection:  # one filter after another
        call.recorder.deliver(subject)
        subject = InputPart(subject.selection.source)
    if not isinstance(subject, InputPart):
        return subject
    condition = _condition_on_each(call, subject)
    dropped = condition.negated() if keeps else condition
    if not in_place:
        return Fresh(selection=Selection(subject.path, [dropped.negated()]))
    call.recorder.drop_elements(subject, dropped)
    return subject


def _condition_on_each(call: LibraryCall, collection: InputPart) -> Condition:
    element = collection.below(ELEMENT)
    call.recorder.loop_sites[collection.path] = site = call.recorder.site
    first = element._replace(is_loop_key=call.name.startswith("maps."))
    return as_condition(call.apply(call.argument(1), [first, element]), site)


def _search(call: LibraryCall) -> Value:
    """`slices.ContainsFunc` or `slices.IndexFunc`, of the input or of a list of names."""
    subject, site = call.argument(0), call.recorder.site
    if isinstance(subject, InputPart):
        return _condition_on_each(call, subject)
    entries = entries_of(subject) if isinstance(subject, Fresh) else []
    results = [call.apply(call.argument(1), [entry]) for entry in entries or [None]]
    return joined([as_condition(result, site) for result in results])


@_on_input
def _delete_range(call: LibraryCall, part: InputPart) -> Value:
    bounds = as_condition(call.argument(1), call.recorder.site)
    call.recorder.drop_elements(part, joined([bounds, call.recorder.condition]))
    return part


def _contains(call: LibraryCall) -> Value:
    """Whether a list, set or regular expression has a value, or the input has a name."""
    holder, wanted = call.argument(0), call.argument(1)
    if isinstance(holder, InputPart) and isinstance(wanted, Name):
        return is_one_of(holder.below(ELEMENT), wanted, call.recorder.site)
    return is_one_of(wanted, holder, call.recorder.site)


def _matches(call: LibraryCall, pattern: str) -> Value:
    return is_one_of(call.argument(0), call.argument(1), call.recorder.site, pattern)


def _equal_fold(call: LibraryCall) -> Value:
    first, second = call.argument(0), call.argument(1)
    subject, name = (second, first) if isinstance(first, Name) else (first, second)
    return is_one_of(_in_any_case(subject), name, call.recorder.site)


def _in_any_case(value: Value) -> Value:
    return value._replace(ignores_case=True) if isinstance(value, InputPart | Name) else value


def _new_set(call: LibraryCall) -> Value:
    return Fresh([name for argument in call.arguments for name in names_in(argument)])


def _insert(call: LibraryCall) -> Value:
    if not isinstance(members := call.argument(0), Fresh):
        return _unknown(call)
    members.entries += call.arguments[1:]
    return members


def _regular_expression(call: LibraryCall) -> Value:
    if not isinstance(source := call.argument(0), Name):
        return None
    ignores_case = source.text.startswith("(?i)")
    globs = globs_of(source.text.removeprefix("(?i)"))
    return Fresh([Name(glob, "key", ignores_case=ignores_case) for glob in globs])


def _format(call: LibraryCall) -> Value:
    if not isinstance(template := call.argument(0), Name):
        return None
    pieces = map(text_or_star, call.arguments[1:])
    text = re.sub(r"%[-+#.\d]*[a-zA-Z]", lambda _: next(pieces, "*"), template.text)
    return Name(text, "key") if text.strip("*") else Computed(parts_in(*call.arguments))


def _marshal(call: LibraryCall) -> Value:
    call.recorder.deliver(call.argument(0))
    return None


# By the end of a call's name, so that an import under another name fits too.
PATTERNS: dict[str, Pattern] = {
    # Reaching the input and copying it
    r"\.(DeepCopy|DeepCopyObject|DeepCopyJSON|Clone)": _clone,
    r"\.(DeepCopyInto|Unmarshal\w*|Decode|FromUnstructured|Convert|List)": _fill,
    r"^\.Get": _get,
    r"\.(Accessor|ToUnstructured|UnstructuredContent|GetObjectMeta|Encode)": _first_argument,
    r"^(len|string|u?int\d*|any)|strings\.(Cut|Trim\w*|Split\w*)": _first_argument,
    r"\.Nested\w+": _get_nested,
    r"^\.Get[A-Z]\w*": _getter,
    r"^\.Query": _within("RawQuery", _first_argument),
    r"^(make|new)": lambda call: Fresh(),
    r"\.Marshal\w*": _marshal,
    # Fields and keys
    r"^clear": _clear,
    r"^delete|^\.(Del|Delete|Remove)|\.RemoveStatusCondition": _delete,
    r"^\.(Set|Add)|maps\.Copy": _set_key,
    r"\.RemoveNestedField": _remove_nested,
    r"\.SetNested\w+": _set_nested,
    r"\.SetMetaDataAnnotation": _within("Annotations", _set_key),
    r"\.SetMetaDataLabel": _within("Labels", _set_key),
    r"\.RemoveFinalizer": _within("Finalizers", _delete),
    r"\.AddFinalizer": _within("Finalizers", _append),
    r"^\.Set[A-Z]\w*": _setter,
    # Elements
    r"^append": _append,
    r"slices\.Insert": partial(_append, first_value=2),
    r"slices\.Delete": _delete_range,
    r"maps\.DeleteFunc": partial(_filter, keeps=False, in_place=True),
    r"slices\.DeleteFunc|lo\.Reject": partial(_filter, keeps=False),
    r"lo\.Filter": partial(_filter, keeps=True),
    # Tests for a name
    r"strings\.(HasPrefix|CutPrefix)": partial(_matches, pattern="{}*"),
    r"strings\.(HasSuffix|CutSuffix)": partial(_matches, pattern="*{}"),
    r"strings\.Contains": partial(_matches, pattern="*{}*"),
    r"strings\.EqualFold": _equal_fold,
    r"strings\.(ToLower|ToUpper)": lambda call: _in_any_case(call.argument(0)),
    r"\.(ContainsFunc|IndexFunc)": _search,
    r"\.(Contains|Has|MatchString|Match)|slices\.Index": _contains,
    # Names and lists of them
    r"sets\.New\w*": _new_set,
    r"^\.Insert": _insert,
    r"regexp\.(MustCompile|Compile)": _regular_expression,
    r"fmt\.Sprintf": _format,
    # Calls that only read
    r"^print(ln)?|(fmt|k?log|slog|errors)\.\w+": lambda call: None,
    r"\.(Debug|Info|Warn|Error|Event|Log|Print)\w*": lambda call: None,
}


def result_of(call: LibraryCall) -> Value:
    for names, pattern in PATTERNS.items():
        if re.search(f"(?:{names})$", call.name):
            return pattern(call)
    return _unknown(call)
