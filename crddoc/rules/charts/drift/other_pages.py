"""Finds the tables that helm-docs writes to other files than a chart's README."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from posixpath import basename

from crddoc.errors import ReadError
from crddoc.files.tree import Tree, parent
from crddoc.project import Project
from crddoc.readers.build.files import is_build_file, script_lines, script_text
from crddoc.readers.helm.charts import Chart, optional_text
from crddoc.readers.helm.values import read_values
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.discover import Charts
from crddoc.rules.charts.drift.pages import Page, ParameterTable, parse_page
from crddoc.rules.charts.generators.output import keys_of
from crddoc.rules.frozen_docs import why_frozen

README = "README.md"

_TOOL = lazy_regex(r"helm[-_]?docs")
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
        pages = (path for path in paths if path != README and _PAGE.search(path))
        return any(path in self._paths for path in pages)

    @cached_property
    def _by_chart(self) -> dict[Chart, list[Page]]:
        """One page may have the tables of several charts."""
        found: dict[Chart, list[Page]] = {}
        for path in self._paths:
            with suppress(ReadError):  # what is not text is not helm-docs' output
                page = parse_page(optional_text(self._project.tree, path), path)
                for chart, tables in self._tables_by_chart(page).items():
                    found.setdefault(chart, []).append(page._replace(tables=tables))
        return found

    def _tables_by_chart(self, page: Page) -> dict[Chart, list[ParameterTable]]:
        found: dict[Chart, list[ParameterTable]] = {}
        for table in page.tables:
            if chart := self._owner(table, page.file):
                found.setdefault(chart, []).append(table)
        return found

    @cached_property
    def _paths(self) -> list[str]:
        """The pages that the build names, other than the charts' READMEs and frozen ones."""
        project = self._project
        endings = tuple("/" + name for name in self._named_by_build() - {README})
        readmes = {chart.file(README) for chart in self._charts.all}
        named = (path for path in project.paths if endings and ("/" + path).endswith(endings))
        others = (path for path in named if path not in readmes)
        return [path for path in others if not why_frozen(path, project.scope)]

    def _named_by_build(self) -> set[str]:
        project = self._project
        builds = filter(is_build_file, project.paths)
        return {name for path in builds for name in project.tree.memo(_pages_named_in, path)}

    def _owner(self, table: ParameterTable, path: str) -> Chart | None:
        """The chart that the page lies in, or else the one with the most of the table's values."""
        charts = [chart for chart in self._charts.own if chart.values]
        around = [chart for chart in charts if chart.directory == parent(path)]
        fits = {
            chart: (self._known_rows(table, chart), _is_named_in(chart, path))
            for chart in around or charts
        }
        known_rows, _ = best_fit = max(fits.values(), default=(0, False))
        best = [chart for chart, fit in fits.items() if fit == best_fit]
        knows_half = known_rows > 0 and known_rows * 2 >= len(table.rows)
        return best[0] if knows_half and len(best) == 1 else None

    def _known_rows(self, table: ParameterTable, chart: Chart) -> int:
        try:
            values = self._project.tree.memo(read_values, chart.values)
            return sum(values.has(keys_of(row.name)) for row in table.rows)
        except ReadError:
            return 0  # reported with its chart


def _pages_named_in(tree: Tree, build_file: str) -> list[str]:
    if not _TOOL.search(script_text(tree, build_file).lower()):
        return []
    return _PAGE.findall("\n".join(script_lines(tree, build_file)))


def _is_named_in(chart: Chart, path: str) -> bool:
    return basename(chart.directory) in re.split("[/.]", path)
