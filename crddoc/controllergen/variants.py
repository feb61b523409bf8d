"""Where the generator's own output differs from run to run, every form that it takes is right."""

from typing import Any

from crddoc.controllergen.definition import definition
from crddoc.controllergen.generate import GeneratedCrd
from crddoc.controllergen.nodes import Node
from crddoc.controllergen.remarks import Influence
from crddoc.readers.crd.model import Body
from crddoc.readers.yaml import Keys, as_list, dig
from crddoc.schema.walk import ELEMENTS, Schema


def closest_form(generated: GeneratedCrd, committed: Any) -> GeneratedCrd:
    """Of the CRDs that the generator may write from the same Go, the one most like a copy."""
    versions = generated.body["spec"]["versions"]
    if Influence.CHANCE in generated.remarks:
        versions = [_closest_version(version, committed) for version in versions]
    elif len(generated.kinds) == 1:
        return generated
    # The generator applies the markers of one version after another, in any order.
    kinds = list(generated.kinds)
    orders = [kinds[start:] + kinds[:start] for start in range(len(kinds))]
    bodies = [definition(order, versions, generated.options) for order in orders]
    body = max(bodies, key=lambda body: _agreement(body, committed))
    return GeneratedCrd(body, kinds, generated.options, generated.remarks)


def _agreement(body: Body, committed: Any) -> int:
    """How many names, labels and annotations two CRDs have in common."""
    places = [("spec", "names"), ("metadata", "labels"), ("metadata", "annotations")]
    keys: list[Keys] = [(*place, key) for place in places for key in dig(body, *place) or ()]
    keys += [("spec", "scope"), ("spec", "names")]
    return sum(dig(body, *key) == dig(committed, *key) for key in keys)


def _closest_version(version: Body, committed: Any) -> Body:
    for theirs in as_list(dig(committed, "spec", "versions")):
        if dig(theirs, "name") == version["name"]:
            schemas = (dig(entry, "schema", "openAPIV3Schema") for entry in (version, theirs))
            return version | {"schema": {"openAPIV3Schema": _closest_node(*schemas)}}
    return version


def _closest_node(node: Node, committed: Any) -> Node:
    if not isinstance(committed, dict) or node == committed:
        return node
    node = _cut_alike(node, committed)
    changes: Schema = {
        keyword: committed[keyword]
        for keyword in node.doubts.shuffled
        if _is_reordering(node.get(keyword), committed.get(keyword))
    }
    for keyword in ELEMENTS:
        if isinstance(node.get(keyword), Node):
            changes[keyword] = _closest_node(node[keyword], committed.get(keyword))
    if "properties" in node:
        changes["properties"] = {
            name: _closest_node(child, dig(committed, "properties", name))
            for name, child in node["properties"].items()
        }
    return node.with_keywords(changes)


def _cut_alike(node: Node, committed: Schema) -> Node:
    """A type in a cycle, whole or cut as the copy has it."""
    if node.doubts.other_form is None or _shape(node) == _shape(committed):
        return node
    other = node.doubts.other_form()
    return other if _shape(other) == _shape(committed) else node


def _shape(schema: Schema) -> list[bool]:
    return [keyword in schema for keyword in ("type", "properties", *ELEMENTS)]


def _is_reordering(ours: Any, theirs: Any) -> bool:
    if not (isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs)):
        return False
    return all(ours.count(item) == theirs.count(item) for item in ours)
