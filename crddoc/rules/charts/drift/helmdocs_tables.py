"""Finds the tables that helm-docs wrote, and compares them with the comments."""

import re

from crddoc.project import Project
from crddoc.readers.helm.charts import Chart, dependencies, values_key
from crddoc.readers.helm.values import Values
from crddoc.rules.charts.drift import helmdocs_layout
from crddoc.rules.charts.drift.mismatch import Mismatch
from crddoc.rules.charts.drift.rows import Comparison, compare_rows, flattened, mismatches
from crddoc.rules.charts.drift.tables import Row, Table
from crddoc.rules.charts.generators import helmdocs

_FOOTER = re.compile(r"\[helm-docs v1\.(\d{1,3})\.")


def table_mismatches(
    project: Project, chart: Chart, values: Values, tables: list[Table], text: str
) -> list[Mismatch] | None:
    """None if helm-docs wrote none of the tables."""
    layout = helmdocs_layout.read_layout(project, chart)
    # Rows that a template spells out are part of its prose.
    prose = flattened(layout.text)
    tables = [
        table._replace(rows=rows)
        for table in tables
        if layout.has_own_loop or table.columns == helmdocs.COLUMNS
        if (rows := [row for row in table.rows if flattened(row.text) not in prose])
    ]
    if not tables or helmdocs_layout.is_left_alone(project, chart):
        return None
    if layout.has_own_loop:
        names = {parameter.name for parameter in helmdocs.rows(values, helmdocs.RELEASES[0])}
        shapes = {t.columns for t in tables if any(row.name in names for row in t.rows)}
        tables = [table for table in tables if table.columns in shapes]
    # With --document-dependency-values, the subcharts' rows are there too.
    subcharts = set(map(values_key, dependencies(project.tree, chart)))
    theirs = tuple(f"{name}." for name in (*subcharts, "global")) if subcharts else ()
    comparison = _compare_with_best_release(values, [row for t in tables for row in t.rows], text)
    left_over = [row for row in comparison.left_over if not row.name.startswith(theirs)]
    comparison = comparison._replace(left_over=left_over)
    has_template = project.tree.is_file(chart.file("README.md.gotmpl")) and layout.has_table
    is_signed = not layout.has_own_loop and (has_template or _FOOTER.search(text))
    if not tables or not (comparison.mostly_agrees or is_signed):
        return None
    missing = helmdocs_layout.really_missing(project, layout, comparison)
    comparison = comparison._replace(missing=missing)
    trusted = helmdocs_layout.trusted_cells(layout, comparison)
    return list(mismatches(comparison, chart.file("README.md"), tables[0].line, trusted))


def _compare_with_best_release(values: Values, rows: list[Row], text: str) -> Comparison:
    """Few READMEs name the release that wrote them, so it is the one that explains the most."""
    footer = _FOOTER.search(text)
    oldest = int(footer[1]) if footer else 0
    comparisons = []
    for release in helmdocs.RELEASES:
        comparisons.append(compare_rows(helmdocs.rows(values, release), rows, text))
        if release <= oldest or not comparisons[-1].faults:
            break
    return min(comparisons, key=lambda comparison: comparison.faults)
