"""Finds the tables that were written from `@param` comments, and compares them with those."""

import re

from crddoc.files.tree import Tree
from crddoc.readers.build.files import script_lines
from crddoc.readers.helm.charts import Chart
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.drift.pages import Page
from crddoc.rules.charts.drift.rows import RowComparison, compare_rows
from crddoc.rules.charts.generators.output import ParamGenerator

_FEW = 5  # so many parameters may all be new, however short the table is
_GENERATOR_ARGUMENTS = lazy_regex(r"(?:cozyvalues-gen|readme-generator)(.*)")
_MAY_NAME_README = lazy_regex(r" -r| --readme|\$")
_PARAMETERS_HEADING = lazy_regex(r"^(##++) Parameters", re.MULTILINE)


def parameters_section(page: Page, generator: ParamGenerator) -> Page:
    """The page with only the tables that the generator would overwrite."""
    tables = [each for each in page.tables if each.table.columns == generator.columns]
    heading = _PARAMETERS_HEADING.search(page.text)
    if not heading:  # Bitnami's generator can be given another
        return page._replace(tables=tables if all(t.is_tightly_padded for t in tables) else [])
    # A default that spans lines may hold what looks like a heading, but not after a blank line.
    end = page.text.find(f"\n\n{heading[1]} ", heading.end())
    section = range(heading.end(), len(page.text) if end < 0 else end)
    return page._replace(tables=[each for each in tables if each.table.head.start in section])


def compare_param_tables(
    tree: Tree, chart: Chart, generator: ParamGenerator, section: Page, has_schema: bool
) -> RowComparison | None:
    """None for hand-written tables. A generated schema proves that the generator is in use."""
    if _is_kept_by_hand(tree, chart, section):
        return None
    comparison = compare_rows(generator.rows(), section)
    is_selection = len(comparison.missing) > max(len(comparison.pairings), _FEW)
    looks_generated = comparison.mostly_agrees and not is_selection
    return comparison if has_schema or looks_generated else None


def _is_kept_by_hand(tree: Tree, chart: Chart, section: Page) -> bool:
    """Whether the chart's own Makefile leaves the README out of what it generates."""
    makefile = "\n".join(script_lines(tree, chart.file("Makefile")))
    if commands := _GENERATOR_ARGUMENTS.findall(makefile):
        return not any(map(_MAY_NAME_README.search, commands))
    return bool(makefile) and not any(table.is_tightly_padded for table in section.tables)
