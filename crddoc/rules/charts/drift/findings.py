"""Turns the differences in a chart's generated files into one finding for each cause."""

import re
from collections.abc import Iterator, Sequence

from crddoc.findings import Finding
from crddoc.phrasing import listed
from crddoc.readers.helm.values import Values
from crddoc.readers.yaml import key_path
from crddoc.rules.charts.drift.mismatch import Mismatch
from crddoc.rules.charts.generators.choose import Generator

_STEP = re.compile(r'"([^"]*+)"|\[(\d++)\]|([^.\[\]]++)')
_NOUNS = {"enum": "list of allowed values", "required": "list of required fields"}


def findings(found: Sequence[Mismatch], values: Values, home: str, tool: str) -> Iterator[Finding]:
    absent = {(m.kind, m.name, m.place.file) for m in found if m.texts is None}
    causes: dict[tuple[int, str, str], list[Mismatch]] = {}
    for mismatch in found:
        name, line, kind, place, _ = mismatch
        # A field is missing, or left over, along with the parameter that holds it.
        above = (name[: mark.start()] for mark in re.finditer(r"[.\[]", name))
        if not any((kind, each, place.file) in absent for each in above):
            # The field of a type has one comment, however many parameters have that type.
            subject = name.rpartition(".")[2] if line else name
            causes.setdefault((line, kind, subject), []).append(mismatch)
    for (line, kind, _), mismatches in causes.items():
        name, _, _, _, texts = mismatches[0]
        places = tuple(dict.fromkeys(mismatch.place for mismatch in mismatches))
        files = listed(place.file.removeprefix(home and home + "/") for place in places)
        if kind == "missing":
            message = f"{name} is missing from {files}"
        elif kind == "left over":
            message, line = f"{name} is left over in {files}", _nearest_line(name, values)
        else:
            message = f"the {_NOUNS.get(kind, kind)} of {name} is out of date in {files}"
        advice = f"Run {tool} again, and commit what it writes."
        yield Finding(
            values.file, line, message, (kind, name, *(texts or ())), places, advice, texts
        )


def refusals(generator: Generator, values: Values, found: list[Mismatch]) -> Iterator[Finding]:
    """Values and annotations that lack each other. The generator stops at them."""
    reported = {mismatch.name for mismatch in found if mismatch.texts is None}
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


def _nearest_line(name: str, values: Values) -> int:
    """The line of the closest key that is still there."""
    steps = _STEP.findall(name)
    keys = tuple(int(index[:9]) if index else quoted or plain for quoted, index, plain in steps)
    return values.positions.line(keys) if values.positions.trail(keys) else 1
