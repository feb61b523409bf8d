"""Finds the charts of a repository, from the list of its files alone."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator

from crddoc.errors import ReadError
from crddoc.files.tree import ancestors, join, parent
from crddoc.findings import Outcome, Skip, Tally, skip_unreadable
from crddoc.project import Project
from crddoc.readers.helm.charts import MANIFEST, Chart

_TEST_DIRECTORIES = frozenset(["testdata", "test", "tests", "fixtures"])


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


def files_of(project: Project, chart: Chart) -> list[str]:
    """The files below a chart, relative to it."""
    paths, prefix = project.paths, chart.directory and chart.directory + "/"
    end = bisect_left(paths, chart.directory + "0") if prefix else len(paths)  # "0" follows "/"
    return [path[len(prefix) :] for path in paths[bisect_left(paths, prefix) : end]]


def check_charts(
    project: Project, check: Callable[[Project, Chart], Iterable[Outcome]]
) -> Iterator[Outcome]:
    """Check each chart, so that a broken one does not stop the others."""
    charts = project.shared(own_charts)
    for chart in set(project.shared(all_charts)).difference(charts):
        yield Skip(chart.file(MANIFEST), "a vendored subchart")
    for chart in charts:
        outcomes: list[Outcome] = []
        try:
            outcomes.extend(check(project, chart))
        except ReadError as error:
            outcomes.append(error)
        # A test's chart may be broken on purpose.
        is_fixture = not _TEST_DIRECTORIES.isdisjoint(
            chart.directory[len(project.scope) :].split("/")
        )
        for outcome in outcomes:
            if is_fixture and isinstance(outcome, ReadError):
                yield skip_unreadable(outcome)
            else:
                yield outcome
    if charts:
        yield Tally("charts", len(charts))
