"""Compares a generated schema with a committed one."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from crddoc.files.tree import Tree
from crddoc.findings import Place
from crddoc.readers.helm.charts import SCHEMA, Chart, read_schema
from crddoc.readers.yaml import Positions, dig
from crddoc.rules.charts.drift.mismatch import Mismatch
from crddoc.rules.charts.generators.output import TITLE, GeneratedSchema, Origin, plain_text
from crddoc.schema.compare import ABSENT, FIELD, Difference, differences, same_value
from crddoc.schema.walk import Schema

# These count whichever side lacks them. A script may add any other keyword afterwards.
_ALWAYS_WRITTEN = ("description", "default", "required")


class Copy(NamedTuple):
    """A schema that a manifest holds as a string."""

    file: str
    line: int
    names: tuple[str, ...]  # of the resource and of its file
    schema: Schema


def is_generated(schema: Any) -> bool:
    return dig(schema, "title") == TITLE and "$schema" not in schema


def mismatches(
    tree: Tree, chart: Chart, generated: GeneratedSchema, copies: list[Copy]
) -> Iterator[Mismatch]:
    """In the chart's own schema, and in each copy of it."""
    path = chart.file(SCHEMA)
    committed = tree.memo(read_schema, path)
    found = _differences(committed, generated)
    positions = cache(lambda: Positions(tree.text(path)))
    for difference in found:
        line = positions().line((*difference.keys, difference.keyword))
        yield _mismatch(difference, generated, Place(path, line, difference.path))
    for copy in copies:
        in_copy = found
        if copy.schema != committed:
            in_copy = _differences(copy.schema, generated)
        for item in in_copy:
            yield _mismatch(item, generated, Place(copy.file, copy.line, item.path))


def _mismatch(difference: Difference, generated: GeneratedSchema, place: Place) -> Mismatch:
    name = difference.path[1:].replace("[]", "[i]").replace("{}", "[name]")
    if difference.keyword == FIELD and difference.new is ABSENT:
        return Mismatch(name, 0, "left over", place)
    line = generated.origins[difference.keys].line
    if difference.keyword == FIELD:
        return Mismatch(name, line, "missing", place)
    old, new = ("" if value is ABSENT else _shown(value) for value in difference[2:4])
    return Mismatch(name, line, difference.keyword, place, (old, new))


def _shown(value: object) -> str:
    """A list is shown as words, so that the difference marks single items."""
    items = value if isinstance(value, list) and value else [value]
    return " ".join(map(plain_text, items))


def _differences(committed: Schema, generated: GeneratedSchema) -> list[Difference]:
    return [
        part
        for difference in differences(committed, generated.root)
        if _counts(difference, generated)
        for part in _described_parts(difference)
    ]


def _described_parts(difference: Difference) -> Iterator[Difference]:
    """An object that only holds parameters is missing, or left over, as each of them."""
    side = "old" if difference.new is ABSENT else "new"
    node = getattr(difference, side)
    is_holder = difference.keyword == FIELD and isinstance(dig(node, "properties"), dict)
    if not is_holder or "description" in node or not node["properties"]:
        yield difference
        return
    for name, child in node["properties"].items():
        keys = (*difference.keys, "properties", name)
        yield from _described_parts(difference._replace(keys=keys, **{side: child}))


def _counts(difference: Difference, generated: GeneratedSchema) -> bool:
    keys, keyword, old, new = difference[:4]
    if keyword == FIELD:
        return new is not ABSENT or not (
            keys in generated.tolerated or generated.origins.get(keys[:-2], Origin(0)).opaque
        )
    origin = generated.origins[keys]
    if keyword == "default":
        return not any(_same_default(old, default) for default in origin.defaults)
    if keyword == "description" and isinstance(old, str) and isinstance(new, str):
        return old.split() != new.split()
    if keyword == "required":
        # A field that is missing or left over is reported as that.
        shared = set(names_under(difference.old_node, "properties"))
        shared &= set(names_under(difference.new_node, "properties"))
        before, after = (set(names_under(node, keyword)) for node in difference[4:])
        return bool((before ^ after) & shared)
    if keyword == "enum":
        return new is not ABSENT and not _same_default(old, new)
    if keyword == "properties":
        return False  # empty on one side, and absent on the other
    return new is not ABSENT or (keyword in _ALWAYS_WRITTEN and bool(keys))


def names_under(node: Schema, keyword: str) -> Iterator[str]:
    return map(str, node[keyword] if isinstance(node.get(keyword), dict | list) else ())


def _same_default(committed: Any, value: Any) -> bool:
    """On its way through Go markers, a default may lose its quotes or its kind of bracket."""
    if value is None:
        return committed in (ABSENT, None, "<nil>", "nil")
    if committed is ABSENT:
        return False
    if isinstance(value, dict) and isinstance(committed, dict):
        return value.keys() == committed.keys() and all(
            _same_default(committed[key], item) for key, item in value.items()
        )
    if isinstance(value, list) and isinstance(committed, list):
        return len(value) == len(committed) and all(map(_same_default, committed, value))
    if value in ([], {}) and committed in ([], {}):
        return True
    return same_value(committed, value) or plain_text(committed) == plain_text(value)
