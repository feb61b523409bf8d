"""Which paths a chart has, according to its values, their annotations and its schema."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from crddoc.errors import ReadError
from crddoc.files.tree import Tree, join
from crddoc.readers.helm.charts import SCHEMA, Chart, dependencies, read_schema, values_key
from crddoc.readers.helm.mentions import ValuePath
from crddoc.readers.helm.values import read_values
from crddoc.readers.yaml import dig
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.discover import Charts
from crddoc.rules.charts.generators import cozy_annotations
from crddoc.schema.keywords import PRESERVE_UNKNOWN

# Every source is turned into nested dictionaries. One that has this key accepts any other.
_ANY = "\0"
_OPEN: dict[str, Any] = {_ANY: None}
_OPENING_KEYWORDS = frozenset(
    ["patternProperties", PRESERVE_UNKNOWN, "$ref", "allOf", "anyOf", "oneOf"]
)
# Bitnami's tags, the first syntax of cozyvalues-gen, and helm-docs' `# a.b -- text`.
_NAMED = lazy_regex(
    r"#[ \t]*+(?:@(?:param|extra|skip)[ \t]++([\w.-]++)([ \t]*+(?:\[[\w, ]{0,40}object|\{))?"
    r"|([\w.-]++)[ \t]++--)"
)
# Kubernetes leaves the keys of these to the user, whatever the defaults hold.
_FREE_FORM = ("labels", "annotations", "nodeselector")
_OTHER_VALUES = lazy_regex(r"(?:values.+|.+values)\.ya?ml")
_COMMENTED_KEY = lazy_regex(r"(?P<before> *+)#++(?P<after> *+)(?P<key>[^\s:]++):")

_ALIKE = 0.75  # enough for a hint
_NEARLY_SAME = 0.85  # enough for a finding
_NEIGHBOURS = 25  # on each side of a key
_MOST_NAMESAKES = 200
_MOST_HINTS = 3


class _Keys:
    """The keys of one mapping. A slip leaves the start or the end of a key as it was."""

    def __init__(self, keys: set[str]) -> None:
        self._forwards = sorted(keys)
        self._backwards = sorted(key[::-1] for key in keys)

    def like(self, key: str, likeness: float) -> list[str]:
        from difflib import get_close_matches

        by_end = (other[::-1] for other in _around(key[::-1], self._backwards))
        neighbours = sorted({*_around(key, self._forwards), *by_end})
        return get_close_matches(key, neighbours, n=2, cutoff=likeness)


def _around(key: str, keys: list[str]) -> list[str]:
    place = bisect(keys, key)
    return keys[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS]


class KnownValues:
    def __init__(self, tree: Tree, charts: Charts, chart: Chart) -> None:
        self._tree = tree
        self._charts = charts
        self._chart = chart
        self._files = charts.files_of(chart)
        self._values = tree.memo(read_values, chart.file("values.yaml"))
        self._missing: dict[ValuePath, ValuePath] = {}
        self._keys_of = cache(self._find_keys)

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

    def is_commented_out(self, path: ValuePath) -> bool:
        """Whether values.yaml shows the last key in a comment, as a setting to opt in to."""
        comments = self._commented_keys.get(path[-1], [])
        trail = self._values.positions.trail(path[:-1]) if comments else []
        if not trail:
            return any(is_at_top for _, is_at_top in comments)
        key, value = trail[-1]
        return any(key.start_mark.line <= line <= value.end_mark.line for line, _ in comments)

    @cached_property
    def _commented_keys(self) -> dict[str, list[tuple[int, bool]]]:
        """The lines of each, and whether it stands there as a key at the top would."""
        found: dict[str, list[tuple[int, bool]]] = {}
        for line, comment in enumerate(map(_COMMENTED_KEY.match, self._values.lines)):
            if comment:
                is_at_top = not comment["before"] and len(comment["after"]) <= 1
                found.setdefault(comment["key"], []).append((line, is_at_top))
        return found

    @property
    def values_text(self) -> str:
        return self._values.text

    def near(self, path: ValuePath, missing: ValuePath) -> list[ValuePath]:
        """Paths that may be meant: a misspelt key put right, or the same key somewhere else."""
        moved = [
            other
            for other in self._namesakes(path)
            if missing != path or {*other[:-1]} <= {*path} or {*path[:-1]} <= {*other}
        ]
        moved.sort(key=lambda other: (-len({*other} & {*path}), len(other)))
        return list(dict.fromkeys(self._respelt(path, missing, _ALIKE) + moved))[:_MOST_HINTS]

    def twins(self, path: ValuePath, missing: ValuePath) -> list[ValuePath]:
        """The chart's own values whose path differs by a slip, or by one key more or less."""
        moved = [other for other in self._namesakes(path) if _is_one_key_apart(path, other)]
        subcharts = {key for source in self._from_subcharts() for key in source} | {"global"}
        return [
            other
            for other in self._respelt(path, missing, _NEARLY_SAME) + moved
            if _has_path(self._values.data, other) and other[0] not in subcharts
        ]

    def _namesakes(self, path: ValuePath) -> list[ValuePath]:
        return self._by_last_key.get(path[-1].lower(), [])[:_MOST_NAMESAKES]

    def _respelt(self, path: ValuePath, missing: ValuePath, likeness: float) -> list[ValuePath]:
        above, below = missing[:-1], path[len(missing) :]
        paths = [(*above, key, *below) for key in self._keys_of(above).like(missing[-1], likeness)]
        return [other for other in paths if not self.missing(other)]

    def _find_keys(self, path: ValuePath) -> "_Keys":
        maps = self._sources
        for key in path:
            maps = _below(maps, key)
        return _Keys({key for each in maps for key in each})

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


def _is_one_key_apart(first: ValuePath, second: ValuePath) -> bool:
    shorter, longer = sorted((first, second), key=len)
    return any(longer[:n] + longer[n + 1 :] == shorter for n in range(len(longer) - 1))


def _has_path(node: Any, path: ValuePath) -> bool:
    for key in path:
        if not (isinstance(node, dict) and key in node):
            return False
        node = node[key]
    return True


def _below(maps: list[dict[str, Any]], key: str) -> list[dict[str, Any]]:
    """The maps under a key. Below a map that accepts any key, anything may stand."""
    children = (each.get(key, _OPEN if _ANY in each else None) for each in maps)
    return [child for child in children if isinstance(child, dict)]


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
