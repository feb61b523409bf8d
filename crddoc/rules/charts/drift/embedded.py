"""Finds copies of a chart's schema that manifests hold as strings, and the chart of each."""

from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from functools import cached_property
from posixpath import basename
from typing import Any

from crddoc.errors import MissingFileError, ReadError
from crddoc.files.tree import Tree, decode
from crddoc.findings import Skip, skip_unreadable
from crddoc.project import Project
from crddoc.readers.crd.discover import documents
from crddoc.readers.helm.charts import MANIFEST, SCHEMA, Chart, read_bytes, read_schema
from crddoc.readers.helm.masking import mask_actions
from crddoc.readers.yaml import children, dig, load, load_json
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.discover import Charts
from crddoc.rules.charts.drift.schemas import EmbeddedSchema, is_generated, names_under
from crddoc.rules.charts.generators.output import TITLE
from crddoc.schema.walk import Schema

_MANIFESTS = (".yaml", ".yml")
_LEAST_LIKENESS = 0.6  # to a chart that the copy is not named after
_TITLE_ENTRY = lazy_regex(rb'"title\\?"\s*+:\s*+\\?"' + TITLE.encode())


class EmbeddedSchemas:
    def __init__(self, project: Project, charts: Charts) -> None:
        self._project = project
        self._charts = charts

    def of(self, chart: Chart) -> list[EmbeddedSchema]:
        return self._by_chart.get(chart, [])

    def are_in(self, paths: Iterable[str]) -> bool:
        """Whether any of some files may hold one."""
        tree = self._project.tree
        manifests = [path for path in paths if path.endswith(_MANIFESTS) and tree.is_file(path)]
        return any(_TITLE_ENTRY.search(tree.read(path)) for path in manifests)

    @cached_property
    def skipped(self) -> list[Skip]:
        unreadable = [skip_unreadable(each) for each in self._found if isinstance(each, ReadError)]
        reason = "it holds a values schema that is like no chart's"
        return unreadable + [Skip(copy.file, reason) for copy in self._by_chart.get(None, [])]

    @cached_property
    def _by_chart(self) -> dict[Chart | None, list[EmbeddedSchema]]:
        bound: dict[Chart | None, list[EmbeddedSchema]] = {}
        for copy in self._found:
            if not isinstance(copy, ReadError):
                bound.setdefault(self.owner(copy.schema, copy.names), []).append(copy)
        return bound

    def owner(self, schema: Schema, names: tuple[str, ...]) -> Chart | None:
        """The chart that a copy is named after, or else the one most like it."""
        schemas = self._generated_schemas
        named = [chart for chart in schemas if basename(chart.directory) in names]
        scored = ((_likeness(schema, schemas[each]), each) for each in named or schemas)
        score, chart = max(scored, default=(0, None))
        return chart if score > (0 if named else _LEAST_LIKENESS) else None

    @cached_property
    def _generated_schemas(self) -> dict[Chart, Schema]:
        schemas = {}
        for chart in self._charts.own:
            with suppress(ReadError):  # reported with its chart
                schemas[chart] = self._project.tree.memo(read_schema, chart.file(SCHEMA))
        return {chart: schema for chart, schema in schemas.items() if is_generated(schema)}

    @cached_property
    def _found(self) -> list[EmbeddedSchema | ReadError]:
        foreign = tuple(chart.directory + "/" for chart in self._charts.left_out)
        manifests = [path for path in self._project.paths if path.endswith(_MANIFESTS)]
        found: list[EmbeddedSchema | ReadError] = []
        for path in manifests:
            if path.endswith(MANIFEST) or path.startswith(foreign):
                continue
            try:
                found += self._project.tree.memo(_read_copies, path)
            except MissingFileError:
                continue
            except ReadError as error:
                found.append(error)
        return found


def _read_copies(tree: Tree, path: str) -> list[EmbeddedSchema]:
    is_template = "/templates/" in path
    if TITLE.encode() not in (tree.memo(read_bytes, path) if is_template else tree.read(path)):
        return []
    stem = basename(path).partition(".")[0]
    return [
        copy
        for document in documents(path, tree.source(path))
        if _TITLE_ENTRY.search(document.source)
        for copy in _copies_in(decode(document.source, path), path, document.first_line, stem)
    ]


def _copies_in(document: str, path: str, line: int, stem: str) -> Iterator[EmbeddedSchema]:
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
                names = str(dig(data, "metadata", "name")), stem
                yield EmbeddedSchema(path, here, names, schema, text)


def _strings(value: Any) -> Iterator[str]:
    pending = [value]
    while pending:
        if isinstance(item := pending.pop(), str):
            yield item
        else:
            pending += reversed([*children(item)])


def _likeness(first: Schema, second: Schema) -> float:
    """How far the top-level names agree, and, counting half as much, their descriptions."""
    ours, theirs = _descriptions(first), _descriptions(second)
    return (2 * _overlap(ours.keys(), theirs.keys()) + _overlap(ours.items(), theirs.items())) / 3


def _descriptions(schema: Schema) -> dict[str, str]:
    """By the name of each top-level property."""
    names = names_under(schema, "properties")
    return {name: str(dig(schema, "properties", name, "description")) for name in names}


def _overlap(first: Set[object], second: Set[object]) -> float:
    return len(first & second) / len(first | second) if first or second else 1
