"""A chart's values.yaml."""

import re
from functools import cached_property
from typing import Any

import yaml

from crddoc.errors import ReadError
from crddoc.files.tree import Tree
from crddoc.readers.helm.charts import optional_text
from crddoc.readers.yaml import Keys, Positions, load, plain_scalar

_CORE_BOOLEANS = ("true", "false")


class Values:
    """Each reading of the file is made only when it is asked for."""

    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.file = file

    @cached_property
    def lines(self) -> list[str]:
        return re.split("[\n\x85\u2028\u2029]", self.text)  # as YAML counts them

    @cached_property
    def data(self) -> dict[str, Any]:
        data = load(self.text, self.file)
        if not isinstance(data, dict | None):
            raise ReadError(self.file, 1, "the values must be a mapping")
        return data or {}

    @cached_property
    def positions(self) -> Positions:
        return Positions(self.text if self.data else "")

    def has(self, keys: Keys) -> bool:
        """Whether the file spells out a value at these keys."""
        return bool(keys) and len(self.positions.trail(keys)) == len(keys)


def read_values(tree: Tree, path: str) -> Values:
    return Values(optional_text(tree, path), path)


def core_value(node: yaml.Node) -> Any:
    """A node as YAML 1.2 reads it, like the generators: `yes` and `off` are strings."""
    if isinstance(node, yaml.MappingNode):
        return {key.value: core_value(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return [core_value(item) for item in node.value]
    if getattr(node, "style", None):
        return node.value
    value = plain_scalar(node.value)
    is_word = isinstance(value, bool) and node.value.lower() not in _CORE_BOOLEANS
    return node.value if is_word else value
