"""Finds the tables that helm-docs wrote, and compares them with the comments."""

from crddoc.files.tree import Tree, ancestors, join
from crddoc.readers.helm.charts import MANIFEST, Chart, dependencies, is_ignored, values_key
from crddoc.readers.helm.values import Values
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.drift.helmdocs_layout import Layout, Layouts
from crddoc.rules.charts.drift.pages import Page, ParameterTable
from crddoc.rules.charts.drift.rows import RowComparison, compare_rows, flattened
from crddoc.rules.charts.generators import helmdocs

_FOOTER = lazy_regex(r"\[helm-docs v1\.(\d{1,3})\.")


def compare_helmdocs_tables(
    tree: Tree, layouts: Layouts, chart: Chart, values: Values, page: Page
) -> RowComparison | None:
    """None if helm-docs wrote none of the tables."""
    layout = layouts.of(chart)
    tables = _generated_tables(page, layout, values)
    if not tables or _is_left_alone(tree, chart):
        return None
    comparison = _compare_with_best_release(values, page._replace(tables=tables))
    comparison = _without_subcharts(comparison, tree, chart)
    if not (comparison.mostly_agrees or _is_signed(tree, chart, layout, page)):
        return None
    return layouts.without_own_doing(layout, comparison._replace(may_be_sorted=True))


def _generated_tables(page: Page, layout: Layout, values: Values) -> list[ParameterTable]:
    tables = _without_prose_rows(page.tables, layout)
    if not (tables and layout.has_own_loop):
        return [each for each in tables if each.table.columns == helmdocs.COLUMNS]
    names = {parameter.name for parameter in helmdocs.rows(values, helmdocs.RELEASES[0])}
    columns = {each.table.columns for each in tables if any(row.name in names for row in each.rows)}
    return [each for each in tables if each.table.columns in columns]


def _without_prose_rows(tables: list[ParameterTable], layout: Layout) -> list[ParameterTable]:
    """Rows that a template spells out are part of its prose."""
    prose = flattened(layout.text)
    kept = []
    for table in tables:
        if rows := [row for row in table.rows if flattened(row.span.text) not in prose]:
            kept.append(table._replace(rows=rows))
    return kept


def _is_left_alone(tree: Tree, chart: Chart) -> bool:
    ignore_files = (join(directory, ".helmdocsignore") for directory in ancestors(chart.directory))
    return any(is_ignored(tree, file, chart.file(MANIFEST)) for file in ignore_files)


def _compare_with_best_release(values: Values, page: Page) -> RowComparison:
    """Few READMEs name the release that wrote them, so it is the one that explains the most."""
    footer = _FOOTER.search(page.text)
    oldest = int(footer[1]) if footer else 0
    comparisons = []
    for release in helmdocs.RELEASES:
        comparisons.append(compare_rows(helmdocs.rows(values, release), page))
        if release <= oldest or not comparisons[-1].faults:
            break
    likeliest_first = reversed(comparisons) if footer else comparisons
    return min(likeliest_first, key=lambda comparison: comparison.faults)


def _without_subcharts(comparison: RowComparison, tree: Tree, chart: Chart) -> RowComparison:
    """With --document-dependency-values, the subcharts' rows are there too."""
    subcharts = list(map(values_key, dependencies(tree, chart)))
    if not subcharts:
        return comparison
    theirs = tuple(f"{name}." for name in (*subcharts, "global"))
    left_over = [row for row in comparison.left_over if not row.name.startswith(theirs)]
    return comparison._replace(left_over=left_over)


def _is_signed(tree: Tree, chart: Chart, layout: Layout, page: Page) -> bool:
    """Whether a template or the footer shows that the table is helm-docs' stock one."""
    if layout.has_own_loop:
        return False
    has_template = layout.has_table and tree.is_file(chart.file("README.md.gotmpl"))
    return has_template or _FOOTER.search(page.text) is not None
