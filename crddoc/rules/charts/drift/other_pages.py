"""Finds the tables that helm-docs writes to other files than a chart's README."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from crddoc.errors import ReadError
from crddoc.files.tree import parent
from crddoc.project import Project
from crddoc.readers.build.files import build_text, is_build_file
from crddoc.readers.helm.charts import Chart, optional_text
from crddoc.readers.helm.values import read_values
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.discover import Charts
from crddoc.rules.charts.drift.pages import Page, ParameterTable, parse_page
from crddoc.rules.charts.generators.output import keys_of
from crddoc.rules.frozen_docs import why_frozen

README = "README.md"

_TOOL = lazy_regex(r"helm[-_]?docs", re.IGNORECASE)
# The end of a page's path, after any variable or `../`.
_PAGE = lazy_regex(r"(?<![\w$-])(?:[\w-][\w.-]*+/)*+[\w-][\w.-]*\.(?:mdx?|markdown)\b(?!\.)")


class OtherPages:
    """A page counts if a build file that runs helm-docs names it, as its output or as a copy."""

    def __init__(self, project: Project, charts: Charts) -> None:
        self._project = project
        self._charts = charts

    def of(self, chart: Chart) -> list[Page]:
        return self._by_chart.get(chart, [])

    def are_in(self, paths: Iterable[str]) -> bool:
        return any(path in self._paths for path in paths if _PAGE.search(path))

    @cached_property
    def _by_chart(self) -> dict[Chart, list[Page]]:
        """One page may have the tables of several charts."""
        found: dict[Chart, list[Page]] = {}
        for path in self._paths:
            with suppress(ReadError):  # what is not text is not helm-docs' output
                page = parse_page(optional_text(self._project.tree, path), path)
                owners = [self._owner(table, path) for table in page.tables]
                for chart in filter(None, dict.fromkeys(owners)):
                    tables = [
                        t for t, owner in zip(page.tables, owners, strict=True) if owner == chart
                    ]
                    found.setdefault(chart, []).append(page._replace(tables=tables))
        return found

    @cached_property
    def _paths(self) -> list[str]:
        project = self._project
        builds = (build_text(project.tree, path) for path in project.paths if is_build_file(path))
        named = {name for text in builds if _TOOL.search(text) for name in _PAGE.findall(text)}
        endings = tuple("/" + name for name in named - {README})
        readmes = {chart.file(README) for chart in self._charts.all}
        paths = (path for path in project.paths if ("/" + path).endswith(endings))
        return [p for p in paths if p not in readmes and not why_frozen(p, project.scope)]

    def _owner(self, table: ParameterTable, path: str) -> Chart | None:
        """The chart that the page lies in, or else the one with the most of the table's values."""
        charts = [chart for chart in self._charts.own if chart.values]
        around = [chart for chart in charts if chart.directory == parent(path)]
        ranked = [
            (self._known_rows(table, chart), _is_named_in(chart, path), chart)
            for chart in around or charts
        ]
        top = max((each[:2] for each in ranked), default=None)
        best = [each for each in ranked if each[:2] == top]
        is_clear = len(best) == 1 and best[0][0] * 2 >= len(table.rows) > 0
        return best[0][2] if is_clear else None

    def _known_rows(self, table: ParameterTable, chart: Chart) -> int:
        try:
            positions = self._project.tree.memo(read_values, chart.values).positions
        except ReadError:
            return 0  # reported with its chart
        paths = [keys_of(row.name) for row in table.rows]
        return sum(len(positions.trail(keys)) == len(keys) > 0 for keys in paths)


def _is_named_in(chart: Chart, path: str) -> bool:
    return chart.directory.rpartition("/")[2] in re.split("[/.]", path)
