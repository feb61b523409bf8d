"""Bitnami's `## @param name [modifiers] text`, and the table and schema written from it."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from crddoc.errors import ReadError
from crddoc.readers.helm.values import Values, core_value
from crddoc.readers.yaml import Keys
from crddoc.rules.charts.generators.output import (
    TITLE,
    GeneratedSchema,
    Origin,
    Parameter,
    compact_json,
    plain_text,
)
from crddoc.schema.walk import Schema

COLUMNS = ("name", "description", "value")

_ANNOTATION = re.compile(r"\s*+(##?)\s*+@(param|extra|skip|section)\s*+(\S*+)\s*+(.*)")
_EMPTY = {"array": "[]", "object": "{}", "string": '""'}
_TYPES = {str: "string", bool: "boolean", int: "number", float: "number", list: "array"}


class Annotation(NamedTuple):
    tag: str
    name: str
    line: int
    modifiers: list[str]
    description: str
    in_section: bool


class Leaf(NamedTuple):
    keys: Keys
    value: Any


class Annotations(NamedTuple):
    listed: list[Annotation]
    leaves: dict[str, Leaf]  # the values that each need an annotation
    errors: list[ReadError]
    ignored: list[ReadError]


def is_annotated(values: Values) -> bool:
    return "@param" in values.text and any(
        match and match[2] == "param" for match in map(_ANNOTATION.match, values.lines)
    )


def parse_annotations(values: Values) -> Annotations:
    found = Annotations([], dict(_leaves(values.positions.root, "", ())), [], [])
    matches = [(n, m) for n, m in enumerate(map(_ANNOTATION.match, values.lines), 1) if m]
    # The comment mark can be configured, and `#` is the usual other choice.
    mark = max((match[1] for _, match in matches if match[2] == "param"), default="##")
    in_section = False
    for line, match in matches:
        tag, name, text = match.group(2, 3, 4)
        if match[1] != mark:
            continue
        if tag == "section":
            in_section = True
            continue
        modifiers = []
        if text.startswith("[") and "]" in text:
            written, _, text = text[1:].partition("]")
            modifiers = [word.strip() for word in written.split(",") if word and tag == "param"]
        if not name:
            found.ignored.append(ReadError(values.file, line, f"@{tag} names no parameter"))
            continue
        for word in modifiers:
            if word not in (*_EMPTY, "nullable") and "default:" not in word:
                cause = (
                    f"unknown modifier {word!r}: use array, object, string, nullable or default:"
                )
                found.errors.append(ReadError(values.file, line, cause))
        found.listed.append(Annotation(tag, name, line, modifiers, text.strip(), in_section))
    return found


def _leaves(node: yaml.Node, name: str, keys: Keys) -> Iterator[tuple[str, Leaf]]:
    if isinstance(node, yaml.MappingNode) and node.value:
        for key, child in node.value:
            yield from _leaves(
                child, f"{name}.{key.value}" if name else key.value, (*keys, key.value)
            )
    elif isinstance(node, yaml.SequenceNode) and not all(
        isinstance(item, yaml.ScalarNode) and isinstance(core_value(item), str)
        for item in node.value
    ):
        for index, item in enumerate(node.value):
            yield from _leaves(item, f"{name}[{index}]", (*keys, index))
    elif name:
        value = core_value(node)
        # Unlike Go's, this generator's YAML takes 0644 for a decimal number.
        is_octal = type(value) is int and node.value.isdecimal()
        yield name, Leaf(keys, int(node.value) if is_octal else value)


def rows(found: Annotations) -> list[Parameter]:
    return [
        Parameter(
            item.name,
            item.line,
            [item.description],
            _shown_default(item, found.leaves.get(item.name)),
            optional=not item.in_section,
        )
        for item in found.listed
        if item.tag != "skip"
    ]


def _shown_default(item: Annotation, leaf: Leaf | None) -> list[str]:
    if item.tag == "extra":
        return [""]
    if leaf is None or leaf.value is None:
        actual = "nil"
    else:
        actual = (
            compact_json(leaf.value, False) if type(leaf.value) is list else plain_text(leaf.value)
        )
    if (override := _override(item)) is None:
        return [actual or '""'] if leaf or item.modifiers else []
    # Releases before 2.6 put the empty value in even when `nullable` comes last.
    keeps_value = item.modifiers[-1] == "nullable" and override in _EMPTY.values()
    return [actual or '""', override] if keeps_value else [override or '""']


def _override(item: Annotation) -> str | None:
    """The default that the modifiers put in place of the value."""
    texts = [
        _EMPTY.get(word, word.partition("default:")[2].lstrip())
        for word in item.modifiers
        if word != "nullable"
    ]
    return texts[-1] if texts else None


def undeclared(found: Annotations) -> Iterator[Keys]:
    """The values that have no annotation, which the generator refuses."""
    named = {item.name for item in found.listed if item.tag == "param"}
    covering = {item.name for item in found.listed if item.tag == "skip"}
    covering |= {
        item.name.rpartition("[")[0] or item.name for item in found.listed if item.modifiers
    }
    for name, leaf in found.leaves.items():
        above = (name[: mark.start()] for mark in re.finditer(r"[.\[]|$", name))
        if name not in named and covering.isdisjoint(above):
            yield leaf.keys


def valueless(found: Annotations) -> Iterator[tuple[str, int]]:
    """The annotations that name no value, which the generator refuses too."""
    skipped = {item.name for item in found.listed if item.tag == "skip" or item.modifiers}
    for item in found.listed:
        if item.tag == "param" and item.name not in skipped and item.name not in found.leaves:
            yield item.name, item.line


def schema(found: Annotations) -> GeneratedSchema:
    root: Schema = {"title": TITLE, "type": "object", "properties": {}}
    origins: dict[Keys, Origin] = {(): Origin(1)}
    written = set()
    for item in found.listed:
        leaf = found.leaves.get(item.name)
        if item.tag != "param" or not leaf or "object" in item.modifiers:
            continue
        if any(isinstance(key, int) or "." in key for key in leaf.keys):
            continue
        keys: Keys = ()
        node = root
        for key in leaf.keys:
            keys += ("properties", key)
            node = node.setdefault("properties", {}).setdefault(key, {"type": "object"})
            origins.setdefault(keys, Origin(item.line))
        kinds = [word for word in item.modifiers if word in _EMPTY]
        node["type"] = kinds[-1] if kinds else _TYPES.get(type(leaf.value), "object")
        node["description"] = item.description
        defaults = [leaf.value, *filter(None, [_override(item)])]
        node["default"] = defaults[0 if item.modifiers[-1:] == ["nullable"] else -1]
        origins[keys] = Origin(item.line, defaults)
        written.add(item.name)
    # What becomes of lists, skipped values and objects with a modifier varies with the release.
    others = [leaf.keys for name, leaf in found.leaves.items() if name not in written]
    others += [tuple(item.name.split(".")) for item in found.listed if item.name not in written]
    tolerated = {
        tuple(step for key in path[:length] for step in ("properties", key))
        for path in others
        for length in range(1, len(path) + 1)
    }
    return GeneratedSchema(root, origins, frozenset(tolerated))
