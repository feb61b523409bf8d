"""The few operations that a sanitiser's expressions come down to."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from crddoc.rules.sanitisers.code.recorder import Recorder
from crddoc.rules.sanitisers.code.values import Condition, Test, Value, computed, fresh
from crddoc.rules.sanitisers.globs import LONGEST_NAME, globs_of
from crddoc.rules.sanitisers.steps import Name


def equal(recorder: Recorder, left: Value, right: Value, glob: str = "{}") -> Value:
    """`left == right`, where a list stands for any of its names, and the glob wraps each."""
    if left.tests:  # is a boolean false, or has a search found nothing?
        return left if right.truth else _negate(recorder, left)
    subject, other = (left.part, right) if left.part else (right.part, left)
    if subject and other.is_zero:
        return Value(tests=Condition({Test(subject, Name(""), recorder.site, True): True}))
    if not (subject and other.names):
        return computed(left, right)
    tests = Condition()
    for name in other.names:
        text = name.text if name.form == "symbol" else glob.format(name.text)
        tests[Test(subject, name._replace(text=text), recorder.site)] = True
    return Value(tests=tests)


def _negate(recorder: Recorder, value: Value) -> Value:
    truth = None if value.truth is None else not value.truth
    return Value(truth=truth, tests=value.condition.negated)


def index(recorder: Recorder, holder: Value, key: Value) -> Value:
    """`holder[key]`, or `holder.key`."""
    if holder.part:  # a piece of a string that was split stands for the string
        return holder if holder.part.is_altered else Value(holder.part.at(*key.names))
    # Of a list or a map, it may be any value. Whether a map has the key is a test for its names.
    values = [entry for value in holder.values for entry in value.entries or [value]]
    return Value(tests=equal(recorder, holder, key).tests, entries=values or holder.entries)


def cut(recorder: Recorder, holder: Value, end: Value) -> Value:
    """`holder[start:end]`, where the end may be what a search found."""
    if end.is_zero:
        return fresh()
    return recorder.without(holder.part, end.tests) if holder.part else holder


def _append(recorder: Recorder, base: Value, *values: Value) -> Value:
    if base.part and not base.is_fresh:
        recorder.append(base.part, values)
        return base
    base.is_fresh = True
    if not recorder.select(base, values[0]):
        base.entries += values
    if base.part and base.entries:  # they go in beside the input's own elements
        recorder.append(base.part, base.entries)
        base.entries = []
    return base


def _delete(recorder: Recorder, holder: Value, *keys: Value) -> Value:
    """With several keys, the last one is deleted from what the others lead to."""
    for key in keys:
        holder = index(recorder, holder, key)
    if holder.part and holder.part.is_element:
        collection = holder.part._replace(path=holder.part.path[:-1])
        recorder.deliver(recorder.without(collection, Condition()))
    elif holder.part:
        recorder.assign(holder.part, fresh())
    return Value()


def _fill(recorder: Recorder, source: Value, *targets: Value) -> Value:
    for target in targets:
        if target.is_fresh:
            target.part, target.is_fresh = source.part, False
    return source


def _format(recorder: Recorder, template: Value, *values: Value) -> Value:
    """`fmt.Sprintf`, with `*` for each value that is not known."""
    texts = map(_text, values)
    text = re.sub(r"%[-+#.\d]*[a-zA-Z]", lambda _: next(texts, "*"), _text(template))
    return Value(name=Name(text.replace("**", "*"))) if text.strip("*") else computed(*values)


def _text(value: Value) -> str:
    return value.name.text[:LONGEST_NAME] if value.name and value.name.form == "key" else "*"


def _marked(value: Value, **marks: Any) -> Value:
    return replace(value, part=value.part._replace(**marks)) if value.part else value


# Each takes the recorder, and then its operands. What any other operator gives is `computed`.
OPERATORS: dict[str, Callable[..., Value]] = {
    "x == y": equal,
    "x != y": lambda recorder, x, y: _negate(recorder, equal(recorder, x, y)),
    "x < y": lambda recorder, x, y: _negate(recorder, x),
    "x + y": lambda recorder, x, y: _format(recorder, Value(name=Name("%s%s")), x, y),
    "!x": _negate,
    "&x": lambda recorder, x: x,
    "*x": lambda recorder, x: _marked(x, copied_at=recorder.site),
    "x[y]": index,
}
# The same for the calls that stand in the meanings of `library`.
PRIMITIVES: dict[str, Callable[..., Value]] = {
    "append": _append,
    "delete": _delete,
    "matches": lambda recorder, x, y, glob: equal(recorder, x, y, _text(glob)),
    "fill": _fill,
    "format": _format,
    "compile": lambda recorder, x: fresh(*(Value(name=Name(glob)) for glob in globs_of(_text(x)))),
    "altered": lambda recorder, x: _marked(x, is_altered=True),
}
