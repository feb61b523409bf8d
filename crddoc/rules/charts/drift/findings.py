"""Turns the differences in a chart's generated files into one finding for each cause."""

from collections.abc import Hashable, Iterator, Sequence

from crddoc.findings import Finding
from crddoc.readers.helm.values import Values
from crddoc.readers.yaml import key_path
from crddoc.rules.charts.generators.output import ParamGenerator, keys_of, names_above
from crddoc.rules.stale import (
    LEFT_OVER,
    StalePart,
    by_cause,
    stale_advice,
    stale_finding,
    stale_message,
)

_NOUNS = {"enum": "list of allowed values", "required": "list of required fields"}


def findings(
    stale: Sequence[StalePart], values: Values, home: str, remedy: str
) -> Iterator[Finding]:
    for parts in by_cause(_outermost(stale), _cause):
        advice = stale_advice(parts, remedy)
        name, aspect, texts = parts[0].original.label, parts[0].aspect, parts[0].texts
        files = (part.place.file.removeprefix(home and home + "/") for part in parts)
        message = stale_message(name, _NOUNS.get(aspect, aspect), files)
        finding = stale_finding(parts, message, (aspect, name, *(texts or ())), advice)
        yield finding._replace(line=_nearest_line(name, values)) if aspect == LEFT_OVER else finding


def _outermost(stale: Sequence[StalePart]) -> Iterator[StalePart]:
    """A field is missing, or left over, along with the parameter that holds it."""
    reported = {(part.aspect, part.original.label, part.place.file) for part in stale}
    for part in stale:
        holders = names_above(part.original.label) if part.texts is None else []
        if not any((part.aspect, holder, part.place.file) in reported for holder in holders):
            yield part


def _cause(part: StalePart) -> Hashable:
    """The field of a type has one comment, however many parameters have that type."""
    line, name = part.original.line, part.original.label
    return line, part.aspect, name.rpartition(".")[2] if line else name


def refusals(
    generator: ParamGenerator, values: Values, stale: list[StalePart]
) -> Iterator[Finding]:
    """Values and annotations that lack each other. The generator stops at them."""
    reported = {part.original.label for part in stale if part.texts is None}
    advice = f"{generator.name} refuses to run until values and annotations match."
    for keys in generator.undeclared():
        name = key_path(keys)[1:]
        if name not in reported:
            message = f"{name} has no annotation, so it is missing from README.md"
            line = values.positions.line(keys)
            yield Finding(values.file, line, message, ("undeclared", name), advice=advice)
    for name, line in generator.valueless():
        message = f"@param {name} is left over: it names no single value"
        yield Finding(values.file, line, message, ("valueless", name), advice=advice)


def without_repairs_if_refused(
    generator: ParamGenerator, stale: list[StalePart]
) -> list[StalePart]:
    """What the generator would write is not known until the values and annotations match."""
    is_refused = bool(stale) and (any(generator.undeclared()) or any(generator.valueless()))
    return [part._replace(edits=()) for part in stale] if is_refused else stale


def _nearest_line(name: str, values: Values) -> int:
    """The line of the closest key that is still there."""
    keys = keys_of(name)
    return values.positions.line(keys) if values.positions.trail(keys) else 1
