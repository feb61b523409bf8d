"""A chart's directory, and the small files that describe it."""

from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from crddoc.errors import MissingFileError, ReadError
from crddoc.files.tree import Tree, ancestors, join, parent
from crddoc.readers.yaml import dig, load, load_json

MANIFEST = "Chart.yaml"
SCHEMA = "values.schema.json"


class Chart(NamedTuple):
    directory: str
    values: str  # the path of values.yaml, or "" if the chart has none
    vendored: bool  # it lies in the `charts` directory of another chart

    def file(self, name: str) -> str:
        return join(self.directory, name)


def is_chart(tree: Tree, directory: str) -> bool:
    return tree.is_file(join(directory, MANIFEST))


def chart_around(tree: Tree, path: str) -> str | None:
    """The directory of the innermost chart that holds a file."""
    return next((each for each in ancestors(parent(path)) if is_chart(tree, each)), None)


def chart_name(tree: Tree, directory: str) -> str:
    """Empty if the manifest has none, or cannot be read."""
    path = join(directory, MANIFEST)
    try:
        return str(dig(load(tree.text(path), path), "name") or "")
    except ReadError:
        return ""


def read_bytes(tree: Tree, path: str) -> bytes:
    """For `Tree.memo`: both chart rules go through every template."""
    return tree.read(path)


def optional_text(tree: Tree, path: str) -> str:
    try:
        return tree.text(path).replace("\r", "\n")
    except MissingFileError:
        return ""


def read_schema(tree: Tree, path: str) -> Any:
    text = optional_text(tree, path)
    return load_json(text, path) if text.strip() else None


def dependencies(tree: Tree, chart: Chart) -> list[dict[str, Any]]:
    found = []
    for path in map(chart.file, (MANIFEST, "requirements.yaml")):
        text = optional_text(tree, path)
        listed = dig(load(text, path), "dependencies") if "dependencies" in text else None
        if isinstance(listed, list):
            found += [item for item in listed if isinstance(item, dict)]
    return found


def values_key(dependency: dict[str, Any]) -> str:
    """The key under which a chart's values hold those of a subchart."""
    return str(dependency.get("alias") or dependency.get("name"))


def is_ignored(tree: Tree, ignore_file: str, path: str) -> bool:
    """Whether a file in the format of `.helmignore` leaves out a path below its directory."""
    steps = path[len(parent(ignore_file)) :].lstrip("/").split("/")
    lines = map(str.strip, optional_text(tree, ignore_file).split("\n"))
    patterns = [line for line in lines if line and not line.startswith(("#", "!"))]
    return any(_matches(pattern, steps) for pattern in patterns)


def _matches(pattern: str, steps: list[str]) -> bool:
    parts = pattern.strip("/").split("/")
    names = steps[:-1] if pattern.endswith("/") else steps
    if "/" not in pattern.rstrip("/"):
        return any(fnmatchcase(name, parts[0]) for name in names)
    return len(parts) <= len(names) and all(map(fnmatchcase, names, parts))
