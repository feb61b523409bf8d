"""Finds the Go files that cozyvalues-gen wrote, and the chart of each."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from posixpath import basename
from typing import TYPE_CHECKING

from crddoc.errors import ReadError
from crddoc.files.tree import parent
from crddoc.findings import Skip
from crddoc.project import Project
from crddoc.readers.helm.charts import Chart
from crddoc.rules.charts import VALUES_GEN_BANNER
from crddoc.rules.charts.drift.embedded import EmbeddedSchemas
from crddoc.rules.charts.generators.output import ParamGenerator
from crddoc.rules.frozen_docs import why_frozen
from crddoc.rules.stale import StalePart

if TYPE_CHECKING:
    from crddoc.rules.charts.drift.go_types import GoTypes


class GoFiles:
    def __init__(self, project: Project, schemas: EmbeddedSchemas) -> None:
        self._project = project
        self._schemas = schemas

    def stale_parts(self, chart: Chart, generator: ParamGenerator) -> Iterator[StalePart]:
        for go in self._by_chart.get(chart, ()):
            from crddoc.rules.charts.drift.go_types import GoComparison
            from crddoc.rules.charts.generators.cozy import CozyValuesGen

            if isinstance(generator, CozyValuesGen):
                yield from GoComparison(go, generator, chart.values).stale_parts()

    @property
    def skipped(self) -> list[Skip]:
        return [
            Skip(go.file, "its types are like no chart's") for go in self._by_chart.get(None, [])
        ]

    @cached_property
    def _by_chart(self) -> "dict[Chart | None, list[GoTypes]]":
        project = self._project
        found: dict[Chart | None, list[GoTypes]] = {}
        for path in project.go_files_containing(VALUES_GEN_BANNER):
            from crddoc.rules.charts.drift.go_types import ROOT, parse_go_types

            with suppress(ReadError):  # the rules for Go report it
                go = parse_go_types(project.tree.text(path), path)
                if ROOT in go.structs and not why_frozen(path, project.scope):
                    owner = self._schemas.owner(go.outline, (basename(parent(path)),))
                    found.setdefault(owner, []).append(go)
        return found
