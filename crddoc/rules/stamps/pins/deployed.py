"""The images and charts that the repository deploys."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from crddoc.errors import MissingFileError, ReadError
from crddoc.files.tree import Tree, ancestors, is_within, join, parent
from crddoc.project import Project
from crddoc.readers.helm.charts import MANIFEST
from crddoc.readers.prose import key_of
from crddoc.readers.yaml import children, dig, load
from crddoc.rules.charts.discover import Charts
from crddoc.rules.stamps.names.known import GENERIC
from crddoc.rules.stamps.pins.images import Found, Image
from crddoc.rules.stamps.pins.imported import Home, Modules
from crddoc.rules.stamps.pins.manifests import read_manifest
from crddoc.rules.stamps.pins.model import Pin, PinningFiles, Rank, is_test_file
from crddoc.rules.stamps.pins.sources import read_constants, read_dockerfile

_CONSTANT_FILES = ("version", "default", "image", "const")
_CHART_FIELD = re.compile(r"""(?m)^["']?(name|appVersion)["']? *+: *+["']?+([^\s"'#,]*+)""")
_VALUES = "values.yaml"
_CRD_DIRECTORIES = ("/crd/", "/crds/", "-crds/")
_GENERATED_CRD = re.compile(r"[a-z][a-z0-9-]*+(?:\.[a-z][a-z0-9-]*+){2,}_[a-z0-9]++(?<=s)\.yaml")


Listed = list[tuple[str, Image]]  # each image with its file


class Deployed(NamedTuple):
    pins: list[Pin]
    names: dict[str, str]  # the name of each third party's image or chart, by its key
    kinds: dict[str, str]  # the name of the image that serves each kind in a bundle
    unreadable: list[ReadError]


class _Chart(NamedTuple):
    name: str
    app_version: str
    line: int
    dependencies: list[str]


class Deployment:
    def __init__(self, project: Project, files: PinningFiles, modules: Modules) -> None:
        self._project = project
        self._files = files
        self._modules = modules

    @cached_property
    def found(self) -> Deployed:
        return _read_deployment(self._project, self._files.paths, self._modules.own_homes)


def _read_deployment(project: Project, paths: list[str], homes: set[Home]) -> Deployed:
    found = Deployed([], {}, {}, [])
    charts: dict[str, _Chart] = {}
    listed: Listed = []
    bundled: dict[str, list[tuple[str, str]]] = {}
    # A subchart's templates take their images from its values.
    subcharts = {chart.file("templates") for chart in Charts(project).all if chart.vendored}
    for path in paths:
        if path.partition("/templates/")[0] + "/templates" in subcharts:
            continue
        try:
            if path.rpartition("/")[2] == MANIFEST:
                charts[parent(path)] = project.tree.memo(_read_chart, path)
            elif (reader := _reader_of(path)) and not is_test_file(path):
                read = project.tree.memo(reader, path)
                bundled[path] = read.kinds
                listed += [(path, image) for image in read.images]
                found.pins.extend(
                    Pin(name, version, path, line, Rank.DECLARED)
                    for name, version, line in read.settings
                )
        except MissingFileError:
            continue
        except ReadError as error:
            found.unreadable.append(error)
    pins = _without_own(
        homes, list(_image_pins(_after_parent_charts(_after_kustomize(listed), charts), charts))
    )
    found.pins.extend([*pins, *_chart_pins(charts, pins)])
    found.names.update((key_of(pin.name), pin.name) for pin in pins)
    found.names.update((key_of(name), name) for name in _foreign_charts(charts))
    found.kinds.update(_servers(bundled, pins))
    return found


def _servers(
    bundled: dict[str, list[tuple[str, str]]], pins: list[Pin]
) -> Iterator[tuple[str, str]]:
    """Each kind with the image in its file that is named after its group, or is the only one."""
    names: dict[str, set[str]] = {}
    for pin in pins:
        names.setdefault(pin.file, set()).add(pin.name)
    for path, images in names.items():
        for group, kind in bundled.get(path, ()):
            named = {name for name in images if name.startswith(group.partition(".")[0])} or images
            if kind and len(named) == 1:
                yield kind, min(named)


def _reader_of(path: str) -> Callable[[Tree, str], Found] | None:
    name = path.rpartition("/")[2].lower()
    if name.endswith((".yaml", ".yml")):
        in_crds = any(map(f"/{path}".__contains__, _CRD_DIRECTORIES))
        return None if in_crds or _GENERATED_CRD.fullmatch(name) else read_manifest
    if name.endswith(".go"):
        return read_constants if name.startswith(_CONSTANT_FILES) else None
    if "dockerfile" in name or "containerfile" in name:
        return None if name.endswith((".md", "ignore", ".patch")) else read_dockerfile
    return None


def _read_chart(tree: Tree, path: str) -> _Chart:
    text = tree.text(path)
    fields = {match[1]: match for match in _CHART_FIELD.finditer(text)}
    name, version = (fields[key][2] if key in fields else "" for key in ("name", "appVersion"))
    line = 1 + text.count("\n", 0, fields["appVersion"].start()) if version else 1
    listed = dig(load(text, path), "dependencies") if "dependencies" in text else None
    needed = [str(dig(item, "name") or "") for item in children(listed)]
    return _Chart(name, "" if version in ("null", "~") else version, line, needed)


def _after_kustomize(listed: Listed) -> Listed:
    """Without the references that a kustomization beside or above them rewrites."""
    rewriters: dict[str, set[str]] = {}
    for path, image in listed:
        if image.replaces:
            rewriters.setdefault(image.replaces, set()).add(parent(path))
    return [
        (path, image)
        for path, image in listed
        if image.replaces
        or image.name not in rewriters
        or (
            image.tag not in ("", "latest")
            and "base" not in path.split("/")
            and rewriters[image.name].isdisjoint(ancestors(path))
        )
    ]


def _after_parent_charts(listed: Listed, charts: dict[str, _Chart]) -> Listed:
    """With a subchart's images as the values of the chart that holds it override them."""
    overrides = {(path, image.keys): image for path, image in listed if image.tag}
    kept = []
    for path, image in listed:
        directory = parent(path)
        holder = join(parent(parent(directory)), _VALUES)
        is_subchart = directory in charts and parent(directory).endswith("charts")
        if is_subchart and (new := overrides.get((holder, (charts[directory].name, *image.keys)))):
            path, image = holder, new._replace(name=new.name or image.name)
        if image.name:
            kept.append((path, image))
    return kept


def _image_pins(listed: Listed, charts: dict[str, _Chart]) -> Iterator[Pin]:
    for path, image in listed:
        *owners, name = image.name.split("/")
        if name in GENERIC and owners and "." not in owners[-1]:
            name = owners[-1]
        rank = Rank.DECLARED if path.endswith(".go") else Rank.DEPLOYED
        chart = charts.get(parent(path))
        if image.tag or not chart:
            if image.tag or "values" not in path.rpartition("/")[2]:
                yield Pin(name, image.tag or "latest", path, image.line, rank, image.name)
        elif chart.app_version:
            manifest = join(parent(path), MANIFEST)
            yield Pin(name, chart.app_version, manifest, chart.line, rank, image.name)


def _without_own(homes: set[Home], pins: list[Pin]) -> list[Pin]:
    """An image that the repository builds carries the repository's version, whatever is in it."""
    prefixes = [f"/{home.owner}/{home.name}/".lower() for home in homes]
    owners = [end.lower() for home in homes for end in (f"/{home.owner}/", f"-{home.name}/")]
    ours = {pin for pin in pins if any(owner in f"/{pin.source}" for owner in owners)}
    releases = {pin.version for pin in ours if any(pin.name == home.name for home in homes)}
    sharing = Counter(version for version, _ in {(pin.version, pin.name) for pin in ours})
    releases |= {version for version, count in sharing.items() if count > 2}
    return [
        pin
        for pin in pins
        if pin not in ours
        or not (pin.version in releases or any(at in f"/{pin.source}/" for at in prefixes))
    ]


def _chart_pins(charts: dict[str, _Chart], image_pins: list[Pin]) -> Iterator[Pin]:
    """A chart's appVersion, unless the chart or the one that wraps it gives the image a tag."""
    tagged: dict[str, list[str]] = {}
    for pin in image_pins:
        tagged.setdefault(key_of(pin.name), []).append(pin.file)
    for directory, chart in charts.items():
        outermost = [at for at in ancestors(directory) if at in charts][-1]
        files = tagged.get(key_of(chart.name), [])
        if chart.app_version not in ("", "0.0.0") and not any(
            is_within(f, outermost) for f in files
        ):
            manifest = join(directory, MANIFEST)
            yield Pin(chart.name, chart.app_version, manifest, chart.line, Rank.DEPLOYED)


def _foreign_charts(charts: dict[str, _Chart]) -> Iterator[str]:
    for directory, chart in charts.items():
        yield from chart.dependencies
        if (
            directory
            and parent(directory).endswith("charts")
            and parent(parent(directory)) in charts
        ):
            yield chart.name
