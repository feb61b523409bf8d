"""The nodes of a schema, found by position: a property may itself be named `description`."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from crddoc.readers.yaml import Keys

Schema = dict[str, Any]
R = TypeVar("R")

# Keywords that hold one node, and how a schema path spells the step.
ELEMENTS = {"items": "[]", "additionalProperties": "{}"}

_MOST_REMEMBERED = 5000


def subschemas(node: Schema) -> Iterator[tuple[Keys, Schema]]:
    """The nodes directly below a node, each with the keys that lead to it."""
    if isinstance(properties := node.get("properties"), dict):
        for name, child in properties.items():
            if isinstance(child, dict):
                yield ("properties", name), child
    for keyword in ELEMENTS:
        if isinstance(child := node.get(keyword), dict):
            yield (keyword,), child


def with_subschemas(node: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """A copy of a node, with a function applied to each node directly below it."""
    copy = dict(node)
    if isinstance(properties := node.get("properties"), dict):
        copy["properties"] = dict(properties)
    for step, child in subschemas(node):
        holder = copy["properties"] if step[1:] else copy
        holder[str(step[-1])] = change(child)
    return copy


def walk(node: Schema, keys: Keys = ()) -> Iterator[tuple[Keys, Schema]]:
    """A node and everything below it, parents first."""
    pending = [(keys, node)]
    while pending:
        keys, node = pending.pop()
        yield keys, node
        pending.extend(reversed([(keys + step, child) for step, child in subschemas(node)]))


def count_nodes(root: object) -> int:
    """How many nodes `walk` would give, at a fraction of its cost."""
    nodes = [root] if isinstance(root, dict) else []
    for node in nodes:
        if isinstance(properties := node.get("properties"), dict):
            nodes += [child for child in properties.values() if isinstance(child, dict)]
        elif isinstance(child := node.get("items") or node.get("additionalProperties"), dict):
            nodes.append(child)
    return len(nodes)


def schema_path(keys: Keys) -> str:
    """Keys from a schema's root as `.spec.rules[].name`, `.spec.labels{}` or `.`."""
    steps = iter(keys)
    parts = [f".{next(steps)}" if key == "properties" else ELEMENTS[str(key)] for key in steps]
    return "".join(parts) or "."


def once_for_each_block(work: Callable[[Any], R]) -> Callable[[Any], R]:
    """Remembers results by identity. The loader gives one object for `properties` that repeat."""
    known: dict[int, tuple[Any, R]] = {}  # the block is kept, so that no other can take its id

    def result(block: Any) -> R:
        if id(block) not in known:
            if len(known) > _MOST_REMEMBERED:
                known.clear()
            known[id(block)] = block, work(block)
        return known[id(block)][1]

    return result
