"""Compares a generated schema with a committed one."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from crddoc.edits import ReplaceText
from crddoc.files.tree import Tree
from crddoc.findings import Place
from crddoc.readers.helm.charts import SCHEMA, Chart, read_schema
from crddoc.readers.yaml import dig
from crddoc.readers.yaml.positions import positions_if_yaml
from crddoc.rules.charts.generators.output import TITLE, GeneratedSchema, NodeSource, plain_text
from crddoc.rules.stale import LEFT_OVER, MISSING, Original, StalePart
from crddoc.schema.compare import ABSENT, FIELD, Difference, differences, same_value
from crddoc.schema.walk import Schema


class EmbeddedSchema(NamedTuple):
    """A schema that a manifest holds as a string."""

    file: str
    line: int
    names: tuple[str, ...]  # of the resource and of its file
    schema: Schema
    text: str  # the string's value


def is_generated(schema: Any) -> bool:
    return dig(schema, "title") == TITLE and "$schema" not in schema


def stale_schemas(
    tree: Tree, chart: Chart, generated: GeneratedSchema, copies: list[EmbeddedSchema]
) -> Iterator[StalePart]:
    """In the chart's own schema, and in each copy of it."""
    path = chart.file(SCHEMA)
    committed = tree.memo(read_schema, path)
    found = _differences(committed, generated)
    if found:
        positions = positions_if_yaml(tree.text(path))
        edits = _repairs(tree, path, tree.text(path), 1, found, generated)
        for item in found:
            place = Place(path, positions.line((*item.keys, item.keyword)), item.path)
            yield _stale_part(item, generated, chart, place)._replace(edits=edits)
    for copy in copies:
        in_copy = found if copy.schema == committed else _differences(copy.schema, generated)
        edits = _repairs(tree, copy.file, copy.text, copy.line, in_copy, generated)
        for item in in_copy:
            place = Place(copy.file, copy.line, item.path)
            yield _stale_part(item, generated, chart, place)._replace(edits=edits)


def _repairs(
    tree: Tree, path: str, text: str, line: int, found: list[Difference], generated: GeneratedSchema
) -> tuple[ReplaceText, ...]:
    """One edit for all that is stale in a schema that starts on a line, if it stands as it is."""
    if not found:
        return ()
    from crddoc.rules.charts.repair.schemas import repaired_schema

    source, old = tree.text(path), text.strip()
    line_start = len(source) - len(source.split("\n", line - 1)[-1])
    start = source.find(old, line_start)
    new = repaired_schema(old, found, generated) if start >= 0 else ""
    if source[start - 1 : start] == "'":
        new = new.replace("'", "''")
    would_add_action = "/templates/" in "/" + path and new.count("{{") > old.count("{{")
    if not new or would_add_action:
        return ()
    return (ReplaceText(path, source, start, start + len(old), new, "the values schema"),)


def _stale_part(
    difference: Difference, generated: GeneratedSchema, chart: Chart, place: Place
) -> StalePart:
    name = difference.path[1:].replace("[]", "[i]").replace("{}", "[name]")
    if difference.keyword == FIELD and difference.new is ABSENT:
        return StalePart(Original(chart.values, 0, name), LEFT_OVER, place)
    original = Original(chart.values, generated.origins[difference.keys].line, name)
    if difference.keyword == FIELD:
        return StalePart(original, MISSING, place)
    texts = _shown(difference.old), _shown(difference.new)
    return StalePart(original, difference.keyword, place, texts)


def _shown(value: object) -> str:
    """A list is shown as words, so that the difference marks single items."""
    if value is ABSENT:
        return ""
    items = value if isinstance(value, list) and value else [value]
    return " ".join(map(plain_text, items))


def _differences(committed: Schema, generated: GeneratedSchema) -> list[Difference]:
    return [
        part
        for difference in differences(committed, generated.root)
        if _counts(difference, generated)
        for part in _described_parts(difference)
        if not _may_be_missing(part, generated)
    ]


def _may_be_missing(difference: Difference, generated: GeneratedSchema) -> bool:
    is_missing = difference.keyword == FIELD and difference.old is ABSENT
    return is_missing and generated.origins[difference.keys].optional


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
    """Whether running the generator would surely make a difference."""
    keys, keyword, old, new = difference[:4]
    if keyword == FIELD:
        holder = generated.origins.get(keys[:-2], NodeSource(0))
        return new is not ABSENT or not (keys in generated.tolerated or holder.opaque)
    if keyword == "default":
        return not any(_same_default(old, default) for default in generated.origins[keys].defaults)
    if keyword == "type" and new is ABSENT:
        return bool(generated.origins[keys].uncompared)  # it has become a quantity
    if counts := _COUNTS.get(keyword):
        return counts(difference)
    return new is not ABSENT  # a script may add any other keyword afterwards


def _is_reworded(difference: Difference) -> bool:
    old, new = difference.old, difference.new
    if isinstance(old, str) and isinstance(new, str):
        return old.split() != new.split()
    return new is not ABSENT or bool(difference.keys)


def _changes_requirement(difference: Difference) -> bool:
    """A field that is missing or left over is reported as that."""
    nodes = difference.old_node, difference.new_node
    old_fields, new_fields = (set(names_under(node, "properties")) for node in nodes)
    before, after = (set(names_under(node, "required")) for node in nodes)
    return bool((before ^ after) & old_fields & new_fields)


def _changes_allowed_values(difference: Difference) -> bool:
    return difference.new is not ABSENT and not _same_default(difference.old, difference.new)


_COUNTS: dict[str, Callable[[Difference], bool]] = {
    "description": _is_reworded,
    "required": _changes_requirement,
    "enum": _changes_allowed_values,
    "properties": lambda difference: False,  # empty on one side, and absent on the other
}


def names_under(node: Schema, keyword: str) -> Iterator[str]:
    return map(str, node[keyword] if isinstance(node.get(keyword), dict | list) else ())


def _same_default(committed: Any, value: Any) -> bool:
    """Whether two defaults agree. Through Go markers, one may lose its quotes or its brackets."""
    match committed, value:
        case _, None:
            return committed in (ABSENT, None, "<nil>", "nil")
        case dict(), dict():
            has_same_keys = value.keys() == committed.keys()
            return has_same_keys and all(_same_default(committed[key], value[key]) for key in value)
        case list(), list():
            return len(value) == len(committed) and all(map(_same_default, committed, value))
    return committed is not ABSENT and _same_but_for_form(committed, value)


def _same_but_for_form(committed: Any, value: Any) -> bool:
    are_both_empty = value in ([], {}) and committed in ([], {})
    has_same_text = plain_text(committed) == plain_text(value)
    return are_both_empty or has_same_text or same_value(committed, value)
