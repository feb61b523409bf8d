"""Tells which generator a values.yaml is written for, and what that would make of it."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from crddoc.errors import ReadError
from crddoc.files.tree import Tree
from crddoc.readers.helm.values import Values
from crddoc.readers.yaml import Keys
from crddoc.rules.charts.generators.output import GeneratedSchema, Parameter

_FIRST_COZY_SYNTAX = re.compile(r"# *+@(?:param|field) ++[\w.]++ ++\{[^\s{}]++\}")


class Generator(NamedTuple):
    """One of the two that read `@param`. Its functions may be called only if it has no errors."""

    name: str
    columns: tuple[str, ...]
    errors: list[ReadError]
    rows: Callable[[], list[Parameter]]
    schema: Callable[[], GeneratedSchema]
    undeclared: Callable[[], Iterable[Keys]]
    valueless: Callable[[], Iterable[tuple[str, int]]] = tuple  # names, with their lines
    ignored: Sequence[ReadError] = ()  # malformed, but the generator carries on


def has_first_cozy_syntax(values: Values) -> bool:
    """Whether most parameters read `@param name {type}`, as before cozyvalues-gen v1."""
    return len(_FIRST_COZY_SYNTAX.findall(values.text)) * 2 > values.text.count("@param")


def param_generator(tree: Tree, values: Values) -> Generator | None:
    if not any(tag in values.text for tag in ("@param", "@field", "@typedef", "@enum")):
        return None
    from crddoc.rules.charts.generators import bitnami, cozy, cozy_annotations

    if cozy_annotations.is_annotated(values):
        typed = tree.memo(cozy_annotations.read_annotations, values.file)
        return Generator(
            "cozyvalues-gen",
            cozy.COLUMNS,
            typed.errors,
            lambda: cozy.rows(typed, values.data),
            lambda: cozy.schema(typed, values.data),
            lambda: cozy.undeclared(typed, values.data),
        )
    if bitnami.is_annotated(values):
        plain = bitnami.parse_annotations(values)
        return Generator(
            "readme-generator",
            bitnami.COLUMNS,
            plain.errors,
            lambda: bitnami.rows(plain),
            lambda: bitnami.schema(plain),
            lambda: bitnami.undeclared(plain),
            lambda: bitnami.valueless(plain),
            plain.ignored,
        )
    return None
