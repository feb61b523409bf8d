"""Bitnami's `## @param name [modifiers] text`, and the table and schema written from it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from crddoc.errors import ReadError
from crddoc.readers.helm.values import Values, core_value
from crddoc.readers.yaml import Keys
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.generators.output import (
    TITLE,
    GeneratedSchema,
    NodeSource,
    Parameter,
    compact_json,
    names_above,
    plain_text,
)
from crddoc.schema.walk import Schema

_ANNOTATION = lazy_regex(r"\s*+(##?)\s*+@(param|extra|skip|section)\s*+(\S*+)\s*+(.*)")
_EMPTY = {"array": "[]", "object": "{}", "string": '""'}
_TYPES = {str: "string", bool: "boolean", int: "number", float: "number", list: "array"}
_KEYWORD_ORDER = ("title", "type", "description", "default", "nullable", "items", "properties")


class _Tag(NamedTuple):
    """One annotation."""

    kind: str  # "param", "extra" or "skip"
    name: str
    line: int
    modifiers: list[str]
    description: str
    section: int  # how many `@section` stand above it


class _Leaf(NamedTuple):
    """A value that needs an annotation."""

    keys: Keys
    value: Any


def is_annotated(values: Values) -> bool:
    return "@param" in values.text and any(
        match and match[2] == "param" for match in map(_ANNOTATION.match, values.lines)
    )


class ReadmeGenerator:
    name = "readme-generator"
    columns: tuple[str, ...] = ("name", "description", "value")

    def __init__(self, values: Values) -> None:
        self._leaves = dict(_leaves(values.positions.root, "", ()))
        tags = list(_tags(values))
        self._tags = [tag for tag in tags if tag.name]
        self._params = [tag for tag in self._tags if tag.kind == "param"]
        self.ignored = [
            ReadError(values.file, tag.line, f"@{tag.kind} names no parameter")
            for tag in tags
            if not tag.name
        ]
        self.errors = [error for tag in self._params for error in _bad_modifiers(tag, values.file)]

    def rows(self) -> list[Parameter]:
        return [_row(tag, self._leaves.get(tag.name)) for tag in self._tags if tag.kind != "skip"]

    def undeclared(self) -> Iterator[Keys]:
        named = {tag.name for tag in self._params}
        covering = {tag.name for tag in self._tags if tag.kind == "skip"}
        covering |= {tag.name.rpartition("[")[0] or tag.name for tag in self._tags if tag.modifiers}
        for name, leaf in self._leaves.items():
            if name not in named and covering.isdisjoint([*names_above(name), name]):
                yield leaf.keys

    def valueless(self) -> Iterator[tuple[str, int]]:
        skipped = {tag.name for tag in self._tags if tag.kind == "skip" or tag.modifiers}
        for tag in self._params:
            if tag.name not in skipped and tag.name not in self._leaves:
                yield tag.name, tag.line

    def schema(self) -> GeneratedSchema:
        root: Schema = {"title": TITLE, "type": "object", "properties": {}}
        generated = GeneratedSchema(root, {(): NodeSource(1)}, _KEYWORD_ORDER)
        written = set()
        for tag in self._params:
            leaf = self._leaves.get(tag.name)
            if leaf and _has_property(tag, leaf):
                _add_property(generated, tag, leaf)
                written.add(tag.name)
        return generated._replace(tolerated=self._tolerated(written))

    def _tolerated(self, written: set[str]) -> frozenset[Keys]:
        """What becomes of lists, skipped values and objects with a modifier varies by release."""
        paths = [leaf.keys for name, leaf in self._leaves.items() if name not in written]
        paths += [tuple(tag.name.split(".")) for tag in self._tags if tag.name not in written]
        return frozenset(keys for path in paths for keys in _property_keys(path))


def _tags(values: Values) -> Iterator[_Tag]:
    numbered = enumerate(map(_ANNOTATION.match, values.lines), 1)
    matches = [(line, match) for line, match in numbered if match]
    # The comment mark can be configured, and `#` is the usual other choice.
    mark = max((match[1] for _, match in matches if match[2] == "param"), default="##")
    section = 0
    for line, match in matches:
        kind, name, text = match.group(2, 3, 4)
        if match[1] != mark:
            continue
        if kind == "section":
            section += 1
            continue
        modifiers, description = _modifiers_and_text(text)
        yield _Tag(kind, name, line, modifiers if kind == "param" else [], description, section)


def _modifiers_and_text(text: str) -> tuple[list[str], str]:
    if not (text.startswith("[") and "]" in text):
        return [], text.strip()
    written, _, text = text[1:].partition("]")
    return [word.strip() for word in written.split(",") if word], text.strip()


def _bad_modifiers(tag: _Tag, file: str) -> Iterator[ReadError]:
    for word in tag.modifiers:
        if word not in (*_EMPTY, "nullable") and "default:" not in word:
            cause = f"unknown modifier {word!r}: use array, object, string, nullable or default:"
            yield ReadError(file, tag.line, cause)


def _leaves(node: yaml.Node, name: str, keys: Keys) -> Iterator[tuple[str, _Leaf]]:
    if isinstance(node, yaml.MappingNode) and node.value:
        for key, child in node.value:
            below = f"{name}.{key.value}" if name else key.value
            yield from _leaves(child, below, (*keys, key.value))
    elif isinstance(node, yaml.SequenceNode) and not all(map(_is_string, node.value)):
        for index, item in enumerate(node.value):
            yield from _leaves(item, f"{name}[{index}]", (*keys, index))
    elif name:
        yield name, _Leaf(keys, _value(node))


def _is_string(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and isinstance(core_value(node), str)


def _value(node: yaml.Node) -> Any:
    """Unlike Go's, this generator's YAML takes 0644 for a decimal number."""
    value = core_value(node)
    return int(node.value) if type(value) is int and node.value.isdecimal() else value


def _row(tag: _Tag, leaf: _Leaf | None) -> Parameter:
    default = [""] if tag.kind == "extra" else _shown_default(tag, leaf)
    row = Parameter(tag.name, tag.line, [tag.description], default, section=str(tag.section))
    return row._replace(optional=not tag.section)


def _shown_default(tag: _Tag, leaf: _Leaf | None) -> list[str]:
    if not leaf and not tag.modifiers:
        return []
    actual = _shown(leaf.value if leaf else None)
    if (override := _override(tag)) is None:
        return [actual]
    # Releases before 2.6 put the empty value in even when `nullable` comes last.
    keeps_value = tag.modifiers[-1] == "nullable" and override in _EMPTY.values()
    return [actual, override] if keeps_value else [override or '""']


def _shown(value: Any) -> str:
    if value is None:
        return "nil"
    if isinstance(value, list):
        return compact_json(value, sort_keys=False)
    return plain_text(value) or '""'


def _override(tag: _Tag) -> str | None:
    """The default that the modifiers put in place of the value."""
    texts = [
        _EMPTY.get(word, word.partition("default:")[2].lstrip())
        for word in tag.modifiers
        if word != "nullable"
    ]
    return texts[-1] if texts else None


def _has_property(tag: _Tag, leaf: _Leaf) -> bool:
    has_dotted_key = any("." in str(key) for key in leaf.keys)
    is_item = tag.name.endswith("]") or "][" in tag.name
    return not (has_dotted_key or is_item or "object" in tag.modifiers)


def _add_property(generated: GeneratedSchema, tag: _Tag, leaf: _Leaf) -> None:
    node = generated.root
    keys: Keys = ()
    for key in leaf.keys:
        if isinstance(key, int):
            node, keys = _items(generated, node, keys, tag), (*keys, "items")
        else:
            node = node.setdefault("properties", {}).setdefault(key, {"type": "object"})
            keys += ("properties", key)
            generated.origins.setdefault(keys, NodeSource(tag.line))
    kinds = [word for word in tag.modifiers if word in _EMPTY]
    node["type"] = kinds[-1] if kinds else _TYPES.get(type(leaf.value), "object")
    node["description"] = tag.description
    defaults = [leaf.value, *filter(None, [_override(tag)])]
    default = defaults[0 if tag.modifiers[-1:] == ["nullable"] else -1]
    uncompared = _uncompared(tag, node["type"], default)
    if not any(isinstance(key, int) for key in leaf.keys):
        node["default"] = default
    generated.origins[keys] = NodeSource(tag.line, defaults, uncompared=uncompared)


def _items(generated: GeneratedSchema, node: Schema, keys: Keys, tag: _Tag) -> Schema:
    """A list of objects takes the description of its first field. Early releases left it out."""
    if "items" not in node:
        node |= {"type": "array", "description": tag.description, "items": {"type": "object"}}
        generated.origins[keys] = NodeSource(tag.line, optional=True)
        generated.origins[*keys, "items"] = NodeSource(tag.line, opaque=True)
    items: Schema = node["items"]
    return items


def _uncompared(tag: _Tag, kind: str, default: Any) -> Schema:
    keywords: Schema = {"nullable": True} if "nullable" in tag.modifiers else {}
    if kind == "array":
        keywords["items"] = {"type": "string"} if default else {}
    return keywords


def _property_keys(path: Keys) -> Iterator[Keys]:
    """Where each step of a value's path stands in the schema."""
    keys: Keys = ()
    for key in path:
        keys += ("properties", key)
        yield keys
