"""Checks each chart's README and schemas against the comments in its values.yaml."""

import re
from collections.abc import Iterator

from crddoc.findings import Outcome, Skip, skip_unreadable
from crddoc.project import Project
from crddoc.readers.helm.charts import SCHEMA, Chart, optional_text, read_schema
from crddoc.readers.helm.values import read_values
from crddoc.rules.charts.drift import schemas
from crddoc.rules.charts.drift.findings import findings, refusals
from crddoc.rules.charts.drift.mismatch import Mismatch
from crddoc.rules.charts.drift.rows import compare_rows, mismatches
from crddoc.rules.charts.drift.tables import Table, read_tables
from crddoc.rules.charts.generators.choose import Generator, has_first_cozy_syntax, param_generator

_BY_HAND = "hand-written: not generated from the comments in values.yaml"
_FEW = 5  # so many parameters may all be new, however short the table is
_GENERATOR_COMMAND = re.compile(r"(?:cozyvalues-gen|readme-generator)(.*)")
_PARAMETERS_HEADING = re.compile(r"^(##++) Parameters", re.MULTILINE)


def check_documents(project: Project, chart: Chart) -> Iterator[Outcome]:
    if not chart.values:
        return
    tree = project.tree
    values = tree.memo(read_values, chart.values)
    if "@param" in values.text and has_first_cozy_syntax(values):
        yield Skip(chart.values, "its annotations are for a cozyvalues-gen older than v1")
        return
    readme = chart.file("README.md")
    text = optional_text(tree, readme)
    tables = read_tables(text) if "|" in text or "<table" in text else []
    generator = param_generator(tree, values)
    ours = _in_parameters_section(text, tables, generator.columns) if generator else []
    schema = tree.memo(read_schema, chart.file(SCHEMA))
    has_schema = generator is not None and schemas.is_generated(schema)
    if generator and generator.errors and (ours or has_schema):
        yield from generator.errors
        return
    if generator:  # where nothing is generated from them, annotations are only comments
        yield from map(skip_unreadable, [*generator.errors, *generator.ignored])

    found: list[Mismatch] = []
    tool = generator.name if generator else "helm-docs"
    if generator and has_schema:
        from crddoc.rules.charts.drift.embedded import bind_copies

        copies = project.shared(bind_copies)
        found += schemas.mismatches(tree, chart, generator.schema(), copies.by_chart.get(chart, []))
        yield from copies.skipped
    elif schema is not None:
        yield Skip(chart.file(SCHEMA), _BY_HAND)
    in_table = None
    if generator and ours:
        if not _is_kept_by_hand(project, chart, ours):
            in_table = _param_table(generator, ours, readme, text, proven=has_schema)
        if in_table is not None:
            yield from refusals(generator, values, in_table + found)
    elif tables:
        from crddoc.rules.charts.drift.helmdocs_tables import table_mismatches

        in_table = table_mismatches(project, chart, values, tables, text)
        tool = "helm-docs" if in_table else tool
    if tables and in_table is None:
        yield Skip(readme, _BY_HAND)
    elif not tables and text and (generator or "# -- " in values.text):
        yield Skip(readme, "it has no table of parameters")
    yield from findings((in_table or []) + found, values, chart.directory, tool)


def _in_parameters_section(text: str, tables: list[Table], columns: tuple[str, ...]) -> list[Table]:
    tables = [table for table in tables if table.columns == columns]
    if not tables or not (heading := _PARAMETERS_HEADING.search(text)):
        # Bitnami's generator can be given another heading.
        return tables if all(table.is_tightly_padded for table in tables) else []
    # A default that spans lines may hold what looks like a heading, but not after a blank line.
    end = text.find(f"\n\n{heading[1]} ", heading.end())
    first, last = (text.count("\n", 0, at) for at in (heading.end(), len(text) if end < 0 else end))
    return [table for table in tables if first < table.line <= last]


def _is_kept_by_hand(project: Project, chart: Chart, tables: list[Table]) -> bool:
    """Whether the chart's own Makefile leaves the README out of what it generates."""
    makefile = optional_text(project.tree, chart.file("Makefile")).replace("\\\n", " ")
    if commands := _GENERATOR_COMMAND.findall(makefile):
        return not any(" -r" in line or " --readme" in line or "$" in line for line in commands)
    return bool(makefile) and not any(table.is_tightly_padded for table in tables)


def _param_table(
    generator: Generator, tables: list[Table], readme: str, text: str, proven: bool
) -> list[Mismatch] | None:
    """None for a hand-written table. A generated schema proves that the generator is in use."""
    rows = [row for table in tables for row in table.rows]
    comparison = compare_rows(generator.rows(), rows, text)
    is_selection = len(comparison.missing) > max(len(comparison.pairings), _FEW)
    if not proven and (is_selection or not comparison.mostly_agrees):
        return None
    return list(mismatches(comparison, readme, tables[0].line, lambda pairing, cell: True))
