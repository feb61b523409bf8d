"""Finds copies of a chart's schema that manifests hold as strings, and the chart of each."""

import re
from collections.abc import Iterator, Set
from typing import Any, NamedTuple

from crddoc.errors import MissingFileError, ReadError
from crddoc.files.tree import Tree, decode
from crddoc.findings import Skip, skip_unreadable
from crddoc.project import Project
from crddoc.readers.crd.discover import documents
from crddoc.readers.helm.charts import MANIFEST, SCHEMA, Chart, read_bytes, read_schema
from crddoc.readers.helm.masking import mask_actions
from crddoc.readers.yaml import children, dig, load, load_json
from crddoc.rules.charts.discover import all_charts, own_charts
from crddoc.rules.charts.drift.schemas import Copy, is_generated, names_under
from crddoc.rules.charts.generators.output import TITLE
from crddoc.schema.walk import Schema

_LEAST_LIKENESS = 0.6
_TITLE_ENTRY = re.compile(rb'"title\\?"\s*+:\s*+\\?"' + TITLE.encode())


class Copies(NamedTuple):
    by_chart: dict[Chart, list[Copy]]
    skipped: list[Skip]


def bind_copies(project: Project) -> Copies:
    """Each copy belongs to the chart that it is named after, or else to the one most like it."""
    schemas = {}
    for chart in project.shared(own_charts):
        try:
            if is_generated(schema := project.tree.memo(read_schema, chart.file(SCHEMA))):
                schemas[chart] = schema
        except ReadError:
            continue  # reported with its chart
    bound: dict[Chart, list[Copy]] = {}
    skipped = []
    for copy in _find_copies(project):
        if isinstance(copy, ReadError):
            skipped.append(skip_unreadable(copy))
            continue
        named = [chart for chart in schemas if chart.directory.rpartition("/")[2] in copy.names]
        scores = [(_likeness(copy.schema, schemas[c]), c) for c in named or schemas]
        score, chart = max(scores)
        if score > (0 if named else _LEAST_LIKENESS):
            bound.setdefault(chart, []).append(copy)
        else:
            skipped.append(Skip(copy.file, "it holds a values schema that is like no chart's"))
    return Copies(bound, skipped)


def _find_copies(project: Project) -> list[Copy | ReadError]:
    vendored = set(project.shared(all_charts)).difference(project.shared(own_charts))
    foreign = tuple(chart.directory + "/" for chart in vendored)
    found: list[Copy | ReadError] = []
    for path in project.paths:
        is_yaml = path.endswith((".yaml", ".yml")) and not path.endswith(MANIFEST)
        if is_yaml and not path.startswith(foreign):
            try:
                found += project.tree.memo(_read_copies, path)
            except MissingFileError:
                continue
            except ReadError as error:
                found.append(error)
    return found


def _read_copies(tree: Tree, path: str) -> list[Copy]:
    is_template = "/templates/" in path
    if TITLE.encode() not in (tree.memo(read_bytes, path) if is_template else tree.read(path)):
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
            try:
                schema = load_json(text, path)
            except ReadError as error:
                raise ReadError(path, here, error.cause) from None
            if is_generated(schema):
                yield Copy(path, here, (str(dig(data, "metadata", "name")), stem), schema)


def _strings(value: Any) -> Iterator[str]:
    pending = [value]
    while pending:
        if isinstance(item := pending.pop(), str):
            yield item
        else:
            pending += reversed([*children(item)])


def _likeness(first: Schema, second: Schema) -> float:
    """How far the top-level names agree, and, counting half as much, their descriptions."""
    ours, theirs = (
        {
            (name, str(dig(one, "properties", name, "description")))
            for name in names_under(one, "properties")
        }
        for one in (first, second)
    )
    return (2 * _overlap({*dict(ours)}, {*dict(theirs)}) + _overlap(ours, theirs)) / 3


def _overlap(first: Set[object], second: Set[object]) -> float:
    return len(first & second) / len(first | second) if first or second else 1
