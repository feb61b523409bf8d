"""Finds an `if` or `with` on a mistyped path, which leaves a value of the chart with no effect.

A test of an undefined value is usual, as a setting to opt in to. So it counts only where the chart
has a value of nearly that path, which no template reads.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from crddoc.readers.helm import mentions
from crddoc.readers.helm.mentions import ValuePath
from crddoc.readers.helm.templates import Template
from crddoc.rules.charts.undefined.known import KnownValues


class WrongGuard(NamedTuple):
    file: str
    line: int
    tested: ValuePath
    meant: ValuePath


def wrong_guards(templates: list[Template], known: KnownValues) -> Iterator[WrongGuard]:
    reading = _Reading(templates, known)
    for template in templates:
        for number, tested in _tested_values(template):
            missing = known.missing(tested)
            twins = known.twins(tested, missing) if missing else []
            unread = [twin for twin in twins if not reading.may_read(twin)]
            if unread and not known.is_commented_out(missing):
                yield WrongGuard(template.file, template.line(number), tested, unread[0])


def _tested_values(template: Template) -> Iterator[tuple[int, ValuePath]]:
    for number, (keyword, expression) in enumerate(template.parts):
        if keyword.endswith(("if", "with", "range")) and ".Values" in expression:
            yield from ((number, path) for path in mentions.undefaulted_values(expression))


class _Reading:
    """Which values the templates may read. Whatever cannot be followed reads them all."""

    def __init__(self, templates: list[Template], known: KnownValues) -> None:
        self._templates = templates
        self._known = known

    def may_read(self, path: ValuePath) -> bool:
        is_within_taken = any(path[:length] in self._taken for length in range(len(path)))
        return is_within_taken or path in self._reached or self._calls_library

    @cached_property
    def _taken(self) -> set[ValuePath]:
        """The values that are used whole. A bare `if` reads nothing below its value."""
        parts = (part for template in self._templates for part in template.parts)
        used = (text for keyword, text in parts if not (keyword.endswith("if") and " " not in text))
        return set(_paths_in("\n".join([*used, self._known.values_text])))

    @cached_property
    def _reached(self) -> set[ValuePath]:
        """The values that are named, and those on the way to them."""
        texts = [template.text for template in self._templates]
        paths = _paths_in("\n".join([*texts, self._known.values_text]))
        return {path[: length + 1] for path in paths for length in range(len(path))}

    @cached_property
    def _calls_library(self) -> bool:
        """Whether text from elsewhere is rendered: another chart's template, or a file."""
        defined = {name for template in self._templates for name in template.defines}
        found = (each for one in self._templates for each in mentions.references(one.text))
        return any(
            kind == "file" or (kind == "helper" and name not in defined) for kind, name in found
        )


def _paths_in(text: str) -> list[ValuePath]:
    names = (name for kind, name in mentions.references(text) if kind == "value")
    return [mentions.value_path(name) or () for name in names]
