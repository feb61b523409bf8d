"""The versions in `Chart.yaml`: of the chart's own software, and of the charts that it needs."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from crddoc.files.tree import Tree, join, parent
from crddoc.readers.helm.charts import MANIFEST
from crddoc.readers.prose import key_of
from crddoc.regexes import lazy_regex
from crddoc.rules.stamps.known import NUMBERED_APART
from crddoc.rules.stamps.pins.manifests import NO_SCALAR, mappings
from crddoc.rules.stamps.pins.pin import Pin, PinningFiles

_NAME = lazy_regex(rb"""name["']? *+: *+["']?+([\w.-]++)""")
_RANGE_SIGNS = "^~>= "


class ChartVersions(NamedTuple):
    app: Pin  # under the chart's name; the version may be empty
    dependencies: list[Pin]


class ChartPins:
    def __init__(self, files: PinningFiles) -> None:
        self._files = files

    @cached_property
    def _names_by_file(self) -> dict[str, list[str]]:
        paths = self._files.named(lambda name: name == MANIFEST)
        return dict(self._files.read(_search_names, paths))

    @cached_property
    def directories(self) -> set[str]:
        return set(map(parent, self._names_by_file))

    def holder_of(self, directory: str) -> str | None:
        """The chart in whose `charts` directory a chart is vendored."""
        holder = parent(parent(directory))
        is_vendored = parent(directory) == join(holder, "charts") and directory in self.directories
        return holder if is_vendored and holder in self.directories else None

    @property
    def names(self) -> list[str]:
        """Those of the vendored and the required charts."""
        vendored = [path for path in self.directories if self.holder_of(path) is not None]
        with_several = [path for path, names in self._names_by_file.items() if len(names) > 1]
        own = [path for path in with_several if parent(path) not in vendored]
        required = [pin.name for _, chart in self._read(own) for pin in chart.dependencies]
        return [*required, *(path.rpartition("/")[2] for path in vendored)]

    def app_of(self, directory: str) -> Pin | None:
        return next((chart.app for _, chart in self._read([join(directory, MANIFEST)])), None)

    def apps(self, keys: Collection[str]) -> list[Pin]:
        apps = [chart.app for chart in self._naming(keys) if key_of(chart.app.name) in keys]
        return [pin for pin in apps if pin.version not in ("", "0.0.0")]

    def dependencies(self, keys: Collection[str]) -> list[Pin]:
        if not NUMBERED_APART.isdisjoint(keys):
            return []
        pins = (pin for chart in self._naming(keys) for pin in chart.dependencies)
        return [pin for pin in pins if pin.version and key_of(pin.name) in keys]

    def _naming(self, keys: Collection[str]) -> list[ChartVersions]:
        paths = [
            path
            for path, names in self._names_by_file.items()
            if any(name in keys for name in names)
        ]
        return [chart for _, chart in self._read(paths)]

    def _read(self, paths: list[str]) -> Iterator[tuple[str, ChartVersions]]:
        return self._files.read(_read_chart, paths)


def _search_names(tree: Tree, path: str) -> list[str]:
    """The key of every name in the file, found without parsing it."""
    return [key_of(name.decode()) for name in _NAME.findall(tree.source(path))]


def _read_chart(tree: Tree, path: str) -> ChartVersions:
    app, dependencies = Pin("", "", path, 1), []
    for keys, scalars in mappings(tree.text(path), path).items():
        name = scalars.get("name", NO_SCALAR).text
        if not keys:
            version, line = scalars.get("appVersion", NO_SCALAR)
            app = Pin(name, version, path, line)
        elif keys[0] == "dependencies" and len(keys) == 2:
            version, line = scalars.get("version", NO_SCALAR)
            lowest = version.lstrip(_RANGE_SIGNS).partition(" ")[0]
            dependencies.append(Pin(name, lowest, path, line, is_indirect=True))
    return ChartVersions(app, dependencies)
