"""A chart's values.yaml, and the other small files that describe the chart."""

import re
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

import yaml

from crddoc.errors import MissingFileError, ReadError
from crddoc.files.tree import Tree, parent
from crddoc.readers.yaml import Positions, dig, load, load_json, plain_scalar
from crddoc.rules.charts.discover import MANIFEST, Chart

SCHEMA = "values.schema.json"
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


def read_values(tree: Tree, path: str) -> Values:
    return Values(optional_text(tree, path), path)


def optional_text(tree: Tree, path: str) -> str:
    try:
        return tree.text(path).replace("\r", "\n")
    except MissingFileError:
        return ""


def read_schema(tree: Tree, path: str) -> Any:
    text = optional_text(tree, path)
    return load_json(text, path) if text.strip() else None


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


def dependencies(tree: Tree, chart: Chart) -> list[dict[str, Any]]:
    found = []
    for path in map(chart.file, (MANIFEST, "requirements.yaml")):
        if "dependencies" in (text := optional_text(tree, path)):
            listed = dig(load(text, path), "dependencies")
            found += (
                [item for item in listed if isinstance(item, dict)] if type(listed) is list else []
            )
    return found


def dependency_names(tree: Tree, chart: Chart) -> set[str]:
    """The keys under which the chart's values hold those of its declared subcharts."""
    return {str(item.get("alias") or item.get("name")) for item in dependencies(tree, chart)}


def is_ignored(tree: Tree, ignore_file: str, path: str) -> bool:
    """Whether a file in the format of `.helmignore` leaves out a path below its directory."""
    steps = path[len(parent(ignore_file)) :].lstrip("/").split("/")
    for line in map(str.strip, optional_text(tree, ignore_file).split("\n")):
        if line and not line.startswith(("#", "!")):
            parts = line.strip("/").split("/")
            names = steps[:-1] if line.endswith("/") else steps
            if "/" not in line.rstrip("/"):
                if any(fnmatchcase(name, parts[0]) for name in names):
                    return True
            elif len(parts) <= len(names) and all(map(fnmatchcase, names, parts)):
                return True
    return False
