"""Finds the charts of a repository, from the list of its files alone."""

from collections.abc import Iterator
from typing import NamedTuple

from crddoc.files.tree import ancestors, join, parent
from crddoc.findings import Skip
from crddoc.project import Project

MANIFEST = "Chart.yaml"


class Chart(NamedTuple):
    directory: str
    values: str  # the path of values.yaml, or "" if the chart has none
    vendored: bool  # it lies in the `charts` directory of another chart

    def file(self, name: str) -> str:
        return join(self.directory, name)


def all_charts(project: Project) -> list[Chart]:
    manifests = [path for path in project.paths if path.endswith(MANIFEST)]
    directories = {parent(path) for path in manifests if path == join(parent(path), MANIFEST)}
    homes = {join(directory, "charts") for directory in directories}
    listed = {path for path in project.paths if path.endswith("values.yaml")} if directories else ()
    return [
        Chart(
            directory,
            values if (values := join(directory, "values.yaml")) in listed else "",
            vendored=not homes.isdisjoint(ancestors(directory)[1:]),
        )
        for directory in sorted(directories)
    ]


def own_charts(project: Project) -> list[Chart]:
    """The charts to check: vendored ones only if the configuration asks for them."""
    everything = project.config.settings.charts.vendored
    return [chart for chart in project.shared(all_charts) if everything or not chart.vendored]


def vendored_skips(project: Project) -> Iterator[Skip]:
    if not project.config.settings.charts.vendored:
        for chart in project.shared(all_charts):
            if chart.vendored:
                yield Skip(chart.file(MANIFEST), "a vendored subchart")
