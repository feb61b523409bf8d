"""Compares a generated schema with values.schema.json and with copies of it in manifests."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from crddoc.charts.discover import all_charts, own_charts
from crddoc.charts.model import GeneratedSchema, Origin, plain_text
from crddoc.charts.values import parse_json
from crddoc.crds.discover import documents
from crddoc.crds.helm import mask_actions
from crddoc.errors import MissingFileError, ReadError
from crddoc.files.tree import Tree, decode
from crddoc.project import Project
from crddoc.schema.compare import ABSENT, FIELD, Difference, differences, same_value
from crddoc.schema.walk import Schema
from crddoc.yamldata import Keys, dig, load

TITLE = "Chart Values"  # both generators give their schema this title

# These count whichever side lacks them. A script may add any other keyword afterwards.
_ALWAYS_WRITTEN = ("description", "default", "required")
_TITLE_ENTRY = re.compile(rb'"title\\?"\s*+:\s*+\\?"' + TITLE.encode())


class Copy(NamedTuple):
    """A schema that a manifest holds as a string."""

    file: str
    line: int
    names: tuple[str, ...]  # of the resource and of its file
    schema: Schema


def is_generated(schema: Any) -> bool:
    return dig(schema, "title") == TITLE and "$schema" not in schema


def schema_differences(committed: Schema, generated: GeneratedSchema) -> list[Difference]:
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
        shared = set(_names(difference.old_node, "properties"))
        shared &= set(_names(difference.new_node, "properties"))
        before, after = (set(_names(node, keyword)) for node in difference[4:])
        return bool((before ^ after) & shared)
    if keyword == "enum":
        return new is not ABSENT and not _same_default(old, new)
    if keyword == "properties":
        return False  # empty on one side, and absent on the other
    return new is not ABSENT or (keyword in _ALWAYS_WRITTEN and bool(keys))


def _names(node: Schema, keyword: str) -> Iterator[str]:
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


def find_copies(project: Project) -> list[Copy | ReadError]:
    checked = project.shared(own_charts)
    foreign = tuple(
        c.directory + "/" for c in project.shared(all_charts) if c.vendored and c not in checked
    )
    found: list[Copy | ReadError] = []
    for path in project.paths:
        if path.endswith((".yaml", ".yml")) and not path.startswith(foreign):
            try:
                found += project.tree.memo(_read_copies, path)
            except MissingFileError:
                continue
            except ReadError as error:
                found.append(error)
    return found


def _read_copies(tree: Tree, path: str) -> list[Copy]:
    if TITLE.encode() not in tree.read(path):
        return []
    stem = path.rpartition("/")[2].partition(".")[0]
    return [
        copy
        for document in documents(path, tree.source(path))
        if _TITLE_ENTRY.search(document.source)
        for copy in _copies_in(decode(document.source, path), path, document.first_line, stem)
    ]


def _copies_in(document: str, path: str, line: int, stem: str) -> Iterator[Copy]:
    try:
        data = load(document, path, line)
    except ReadError:
        data = load(mask_actions(document)[0], path, line)
    position = -1
    for text in _strings(data):
        if TITLE in text and text.lstrip().startswith("{"):
            position = document.find(TITLE, position + 1)
            here = line + document.count("\n", 0, position)
            schema = parse_json(text, path, here - text.count("\n", 0, text.index(TITLE)))
            if is_generated(schema):
                yield Copy(path, here, (str(dig(data, "metadata", "name")), stem), schema)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def likeness(first: Schema, second: Schema) -> float:
    """The share of top-level names and descriptions that two schemas have in common."""

    def traits(schema: Schema) -> set[Keys]:
        names = list(_names(schema, "properties"))
        described = {(name, str(dig(schema, "properties", name, "description"))) for name in names}
        return {(name,) for name in names} | described

    ours, theirs = traits(first), traits(second)
    return len(ours & theirs) / len(ours | theirs) if ours or theirs else 0
