"""Which pins speak for a component, and which release they name."""

from collections.abc import Callable, Collection
from functools import cache
from typing import NamedTuple

from crddoc.files.tree import ancestors, is_within
from crddoc.project import Project
from crddoc.readers.prose import key_of
from crddoc.readers.versions import PRECISIONS, Numbers, release_numbers, without_flavour
from crddoc.rules.stamps.known import FIRST_NUMBER_RELEASES, KUBERNETES, Component, Nature
from crddoc.rules.stamps.pins.charts import ChartPins
from crddoc.rules.stamps.pins.configured import configured_pins
from crddoc.rules.stamps.pins.images import ImagePins
from crddoc.rules.stamps.pins.modules import ModulePins
from crddoc.rules.stamps.pins.pin import Pin
from crddoc.rules.stamps.pins.variables import VariablePins

Source = Callable[[Collection[str]], list[Pin]]


class Pinned(NamedTuple):
    """The pins that speak for one component."""

    pins: list[Pin]
    depth: int  # how many numbers of a version count

    @property
    def releases(self) -> set[Numbers]:
        return {release_numbers(pin.version)[: self.depth] for pin in self.pins}

    @property
    def release(self) -> Numbers:
        """The one release that all the pins name. Nothing, if they float or conflict."""
        longest = max(self.releases, key=len, default=())
        agree = all(release and longest[: len(release)] == release for release in self.releases)
        return longest if agree else ()

    @property
    def newest(self) -> Pin:
        return max(self.pins, key=lambda pin: release_numbers(pin.version))


class Pins:
    def __init__(
        self,
        project: Project,
        images: ImagePins,
        variables: VariablePins,
        modules: ModulePins,
        charts: ChartPins,
    ) -> None:
        self._project = project
        self._modules = modules
        # The nearer a source is to what runs, the earlier it stands.
        self._sources: list[Source] = [
            images.of,
            variables.declared,
            modules.of,
            charts.dependencies,
            variables.in_submodules,
            variables.in_build,
            variables.in_tool_lists,
        ]
        # Kubernetes is the user's to run, and an image or a chart of that name is something else.
        self._kubernetes_sources: list[Source] = [modules.of, variables.in_build]
        self.of = cache(self._of)

    def _of(self, component: Component) -> Pinned:
        """Raises ReadError if the configuration names a pin that is not there."""
        settings = self._project.config.settings
        precision = settings.stamps.precision
        if precision == "minor" and not FIRST_NUMBER_RELEASES.isdisjoint(component.keys):
            precision = "major"
        for index, table in enumerate(settings.component):
            if key_of(table.name) in component.keys:
                precision = table.precision or precision
                if table.pin_file:
                    return _pinned(configured_pins(self._project, index), precision)
        return _pinned(self._found(component), precision)

    def _found(self, component: Component) -> list[Pin]:
        if component.nature is Nature.SERVICE:
            return []
        is_kubernetes = KUBERNETES.keys[0] in component.keys
        pins = self._nearest(
            self._kubernetes_sources if is_kubernetes else self._sources, component
        )
        if not pins and component.family == KUBERNETES.keys[0]:
            return self._found(KUBERNETES)
        return pins

    def _nearest(self, sources: list[Source], component: Component) -> list[Pin]:
        """Of the first source with pins in the checked directory, or else in one above it."""
        for directory in ancestors(self._project.scope):
            for source in sources:
                pins = [pin for pin in source(component.keys) if is_within(pin.file, directory)]
                if pins:
                    return _of_outermost_module(pins) if source == self._modules.of else pins
        return []


def _of_outermost_module(pins: list[Pin]) -> list[Pin]:
    """The main module's requirements are what is built. Inner ones hold tools and API types."""
    depth = min(pin.file.count("/") for pin in pins)
    return [pin for pin in pins if pin.file.count("/") == depth]


def _pinned(pins: list[Pin], precision: str) -> Pinned:
    places = {(pin.file, pin.line): pin for pin in pins}
    plain = [
        pin._replace(version=without_flavour(pin.version)) for _, pin in sorted(places.items())
    ]
    return Pinned(plain, PRECISIONS[precision])
