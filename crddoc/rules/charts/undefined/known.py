"""Which paths a chart has, according to its values, their annotations and its schema."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from crddoc.errors import ReadError
from crddoc.files.tree import Tree, join
from crddoc.readers.helm.charts import SCHEMA, Chart, dependencies, read_schema, values_key
from crddoc.readers.helm.mentions import ValuePath
from crddoc.readers.helm.values import read_values
from crddoc.readers.yaml import dig
from crddoc.rules.charts.discover import Charts
from crddoc.rules.charts.generators import cozy_annotations

# Every source is turned into nested dictionaries. One that has this key accepts any other.
_ANY = "\0"
_OPEN: dict[str, Any] = {_ANY: None}
_OPENING_KEYWORDS = frozenset(
    ["patternProperties", "x-kubernetes-preserve-unknown-fields", "$ref", "allOf", "anyOf", "oneOf"]
)
# Bitnami's tags, the first syntax of cozyvalues-gen, and helm-docs' `# a.b -- text`.
_NAMED = re.compile(
    r"#[ \t]*+(?:@(?:param|extra|skip)[ \t]++([\w.-]++)([ \t]*+(?:\[[\w, ]{0,40}object|\{))?"
    r"|([\w.-]++)[ \t]++--)"
)
# Kubernetes leaves the keys of these to the user, whatever the defaults hold.
_FREE_FORM = ("labels", "annotations", "nodeselector")
_OTHER_VALUES = re.compile(r"(?:values.+|.+values)\.ya?ml")


class KnownValues:
    def __init__(self, tree: Tree, charts: Charts, chart: Chart) -> None:
        self._tree = tree
        self._charts = charts
        self._chart = chart
        self._files = charts.files_of(chart)
        self._values = tree.memo(read_values, chart.file("values.yaml"))
        self._missing: dict[ValuePath, ValuePath] = {}

    def missing(self, path: ValuePath) -> ValuePath:
        """The path up to the first key that the chart lacks, or () if it may well be there."""
        if path not in self._missing:
            self._missing[path] = self._first_missing(path)
        return self._missing[path]

    def _first_missing(self, path: ValuePath) -> ValuePath:
        # Any parent chart can set a global, and keys like `_cluster` come from an installer.
        if not path or path[0] == "global" or path[0].startswith("_"):
            return ()
        if _has_path(self._values.data, path):
            return ()
        maps = self._sources
        for depth, key in enumerate(path):
            if not any(key in each for each in maps):
                is_closed = self._is_closed(path[:depth], maps)
                return path[: depth + 1] if is_closed else ()
            maps = _below(maps, key)
        return ()

    def _is_closed(self, path: ValuePath, maps: list[dict[str, Any]]) -> bool:
        """Whether a value has no keys but those in its maps. An empty one may take any."""
        if any(_ANY in each for each in maps):
            return False
        if not path:
            return bool(maps)
        default = dig(self._values.data, *path)
        if isinstance(default, dict) and path[-1].lower().endswith(_FREE_FORM):
            return False
        return any(maps) or (bool(default) and isinstance(default, str | int | float))

    def is_filled(self, path: ValuePath) -> bool:
        """Whether the default is a string, list or mapping that is not empty."""
        value = dig(self._values.data, *path)
        return bool(value) and isinstance(value, str | list | dict)

    def has_fields(self, path: ValuePath) -> bool:
        """Whether something could be missing below a path."""
        return bool(self.missing((*path, "")))

    def is_commented_out(self, path: ValuePath) -> bool:
        """Whether values.yaml shows the last key in a comment, as a setting to opt in to."""
        trail = self._values.positions.trail(path[:-1])
        if not trail:
            indent, lines = " ?", self._values.lines
        else:
            key, value = trail[-1]
            indent, lines = " *+", self._values.lines[key.start_mark.line : value.end_mark.line + 1]
        pattern = re.compile(rf"{indent if trail else ''}#++{indent}{re.escape(path[-1])}:")
        return any(map(pattern.match, lines))

    def near(self, path: ValuePath, missing: ValuePath) -> list[ValuePath]:
        """Paths that may be meant: a misspelt key put right, or the same key somewhere else."""
        from difflib import get_close_matches

        maps = self._sources
        for key in missing[:-1]:
            maps = _below(maps, key)
        siblings = {key for each in maps for key in each}
        respelt = [
            (*missing[:-1], key, *path[len(missing) :])
            for key in get_close_matches(missing[-1], sorted(siblings), n=2, cutoff=0.75)
        ]
        moved = [
            other
            for other in self._by_last_key.get(path[-1].lower(), ())
            if missing != path or {*other[:-1]} <= {*path} or {*path[:-1]} <= {*other}
        ]
        moved.sort(key=lambda other: (-len({*other} & {*path}), len(other)))
        return list(dict.fromkeys([p for p in respelt if not self.missing(p)] + moved))[:3]

    @cached_property
    def _by_last_key(self) -> dict[str, list[ValuePath]]:
        index: dict[str, list[ValuePath]] = {}
        pending: list[tuple[ValuePath, Any]] = [((), source) for source in self._sources]
        for path, node in pending:
            for key, child in node.items() if isinstance(node, dict) else ():
                index.setdefault(key.lower(), []).append((*path, key))
                pending.append(((*path, key), child))
        return index

    @cached_property
    def _sources(self) -> list[dict[str, Any]]:
        schema = self._tree.memo(read_schema, self._chart.file(SCHEMA))
        sources = [self._values.data, _from_schema(schema, at_root=True), self._from_comments()]
        if cozy_annotations.is_annotated(self._values):
            found = self._tree.memo(cozy_annotations.read_annotations, self._values.file)
            sources.append(_OPEN if found.errors else _from_members(found.parameters, found))
        if not any(sources) and not self._chart.values:
            return []  # all of its values come from somewhere else
        sources += [*self._from_parent(), *self._from_subcharts(), *self._from_other_values()]
        return [source for source in sources if isinstance(source, dict)]

    def _from_comments(self) -> dict[str, Any]:
        named: dict[str, Any] = {}
        for tagged, is_object, keyed in _NAMED.findall(self._values.text):
            node = named
            for key in (tagged or keyed).split("."):
                node = node.setdefault(key, {})
            if is_object:
                node[_ANY] = {}
        return named

    def _from_parent(self) -> Iterator[Any]:
        """The values that the chart around a subchart gives it."""
        home, _, name = self._chart.directory.rpartition("/")
        for outer in self._charts.all if self._chart.vendored else ():
            if join(outer.directory, "charts") == home:
                given = self._tree.memo(read_values, outer.file("values.yaml")).data
                aliases = [
                    dependency.get("alias") for dependency in dependencies(self._tree, outer)
                ]
                yield from (given.get(str(key)) for key in (name, *aliases))

    def _from_subcharts(self) -> Iterator[dict[str, Any]]:
        for name in {file.split("/")[1] for file in self._files if file.startswith("charts/")}:
            yield {re.sub(r"-v?\d.*\.tgz$", "", name): _OPEN}
        for dependency in dependencies(self._tree, self._chart):
            yield {values_key(dependency): _OPEN}
            imports = dependency.get("import-values")
            if isinstance(imports, list):
                yield from (_open_at(str(dig(item, "parent") or "")) for item in imports)

    def _from_other_values(self) -> Iterator[dict[str, Any]]:
        for file in self._files:
            if "/" not in file and _OTHER_VALUES.fullmatch(file):
                try:
                    yield self._tree.memo(read_values, self._chart.file(file)).data
                except ReadError:
                    continue  # often a template for some other tool; Helm never reads it unasked


def _open_at(dotted_path: str) -> dict[str, Any]:
    source = _OPEN
    for key in filter(None, reversed(dotted_path.split("."))):
        source = {key: source}
    return source


def _has_path(node: Any, path: ValuePath) -> bool:
    for key in path:
        if not (isinstance(node, dict) and key in node):
            return False
        node = node[key]
    return True


def _below(maps: list[dict[str, Any]], key: str) -> list[dict[str, Any]]:
    return [
        child for each in maps if isinstance(child := each.get(key, _ANY in each and _OPEN), dict)
    ]


def _from_schema(node: Any, at_root: bool = False) -> dict[str, Any]:
    properties = dig(node, "properties")
    listed = properties.items() if isinstance(properties, dict) else ()
    found = {name: _from_schema(child) for name, child in listed}
    # At the root, `additionalProperties: true` only spells out the default.
    takes_more = dig(node, "additionalProperties") not in (None, False, at_root)
    if takes_more or (isinstance(node, dict) and not _OPENING_KEYWORDS.isdisjoint(node)):
        found[_ANY] = {}
    return found


def _from_members(
    members: dict[str, cozy_annotations.Member], found: cozy_annotations.TypedValues
) -> dict[str, Any]:
    return {
        name: _from_members(found.structs[member.base], found)
        if member.base in found.structs and not member.containers
        else _OPEN
        for name, member in members.items()
    }
