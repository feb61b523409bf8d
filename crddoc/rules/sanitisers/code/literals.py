"""Composite literals, and the names under which constants and lists are declared."""

from collections.abc import Callable

from tree_sitter import Node

from crddoc.rules.sanitisers.code.chance import NEVER
from crddoc.rules.sanitisers.code.declarations import (
    children,
    field,
    struct_fields,
    text,
    type_name,
)
from crddoc.rules.sanitisers.code.symbols import Symbols
from crddoc.rules.sanitisers.code.values import Made, Text, Value, within


def build(
    kind: Node | None, body: Node | None, evaluate: Callable[[Node], Value], symbols: Symbols
) -> Made:
    made = Made(type_name(kind))
    if kind and kind.type == "type_identifier":
        kind = symbols.definition(text(kind))
    inner = kind and (field(kind, "element") or field(kind, "value"))
    is_map = bool(kind and kind.type == "map_type")
    types = struct_fields(kind)
    positions = iter(types)
    for element in children(body):
        key, content = children(element) if element.type == "keyed_element" else (None, element)
        elided = next((one for one in children(content) if one.type == "literal_value"), None)
        value = build(inner, elided, evaluate, symbols) if elided else evaluate(content)
        label = text(key) if key else next(positions, "")
        if not label:
            made.elements.append(value)
        elif not is_map and label.isidentifier():
            made.fields[label] = value
        elif key and isinstance(name := evaluate(key), Text):
            made.fields[name.name.text], made.keys[name.name.text] = value, name
        else:
            made.is_open = True
    if any(isinstance(value, Text) for value in made.fields.values()):  # a row of a table of rules
        made.fields = {name: NEVER for name in types if text(types[name]) == "bool"} | made.fields
    return made


def named(value: Value, name: str) -> Value:
    """A value that remembers the constant or list that holds it, for a text may name that."""
    if isinstance(value, Text):
        return value._replace(name=value.name._replace(constant=name))

    def grouped(item: Text) -> Text:
        return item._replace(name=item.name._replace(group=name))

    for made in within(value):
        if isinstance(made, Made):
            made.elements = [grouped(e) if isinstance(e, Text) else e for e in made.elements]
            made.keys = {key: grouped(item) for key, item in made.keys.items()}
    return value
