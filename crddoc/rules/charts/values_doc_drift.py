from collections.abc import Iterator
from functools import cached_property

from crddoc.files.tree import Tree
from crddoc.findings import Outcome, Skip, skip_unreadable
from crddoc.project import Project
from crddoc.reach import EVERYTHING, Reach
from crddoc.readers.helm.charts import SCHEMA, Chart, optional_text, read_schema
from crddoc.readers.helm.values import read_values
from crddoc.rules.charts.discover import Charts
from crddoc.rules.charts.drift.embedded import EmbeddedSchemas
from crddoc.rules.charts.drift.findings import findings, refusals
from crddoc.rules.charts.drift.helmdocs_layout import Layouts
from crddoc.rules.charts.drift.pages import Page, parse_page
from crddoc.rules.charts.drift.param_tables import compare_param_tables, parameters_section
from crddoc.rules.charts.drift.rows import RowComparison, stale_rows
from crddoc.rules.charts.drift.schemas import is_generated, stale_schemas
from crddoc.rules.charts.generators.choose import has_first_cozy_syntax, param_generator
from crddoc.rules.rule import Rule
from crddoc.rules.stale import StalePart

_BY_HAND = "hand-written: not generated from the comments in values.yaml"


def check(
    project: Project, charts: Charts, embedded: EmbeddedSchemas, layouts: Layouts, reach: Reach
) -> Iterator[Outcome]:
    def check_chart(chart: Chart) -> Iterator[Outcome]:
        if not chart.values:
            return
        if has_first_cozy_syntax(project.tree.memo(read_values, chart.values)):
            yield Skip(chart.values, "its annotations are for a cozyvalues-gen older than v1")
        else:
            yield from _Documents(project.tree, chart, embedded, layouts).check()

    # An embedded schema may be that of any chart.
    return charts.check_each(check_chart, EVERYTHING if embedded.are_in(reach.files) else reach)


class _Documents:
    """The README and the schemas of one chart."""

    def __init__(
        self, tree: Tree, chart: Chart, embedded: EmbeddedSchemas, layouts: Layouts
    ) -> None:
        self._tree = tree
        self._chart = chart
        self._embedded = embedded
        self._layouts = layouts
        self._values = tree.memo(read_values, chart.values)
        readme = chart.file("README.md")
        self._readme = parse_page(optional_text(tree, readme), readme)
        self._generator = param_generator(tree, self._values)
        self._schema = tree.memo(read_schema, chart.file(SCHEMA))
        self._has_generated_schema = self._generator is not None and is_generated(self._schema)

    def check(self) -> Iterator[Outcome]:
        generator = self._generator
        if generator and generator.errors and (self._param_section or self._has_generated_schema):
            yield from generator.errors
            return
        if generator:  # where nothing is generated from them, annotations are only comments
            yield from map(skip_unreadable, [*generator.errors, *generator.ignored])
        in_schemas = self._stale_schemas()
        comparison = self._compare_tables()
        in_tables = list(stale_rows(comparison, self._values.file)) if comparison else []
        yield from self._skipped(comparison)
        if generator and self._param_section and comparison:
            yield from refusals(generator, self._values, in_tables + in_schemas)
        is_by_helm_docs = in_tables and not self._param_section
        tool = generator.name if generator and not is_by_helm_docs else "helm-docs"
        yield from findings(in_tables + in_schemas, self._values, self._chart.directory, tool)

    @cached_property
    def _param_section(self) -> Page | None:
        section = self._generator and parameters_section(self._readme, self._generator)
        return section if section and section.tables else None

    def _stale_schemas(self) -> list[StalePart]:
        if not (self._generator and self._has_generated_schema):
            return []
        copies = self._embedded.of(self._chart)
        return list(stale_schemas(self._tree, self._chart, self._generator.schema(), copies))

    def _compare_tables(self) -> RowComparison | None:
        """None if no generator wrote the README's tables."""
        tree, chart = self._tree, self._chart
        if self._generator and (section := self._param_section):
            has_schema = self._has_generated_schema
            return compare_param_tables(tree, chart, self._generator, section, has_schema)
        if not self._readme.tables:
            return None
        from crddoc.rules.charts.drift.helmdocs_tables import compare_helmdocs_tables

        return compare_helmdocs_tables(tree, self._layouts, chart, self._values, self._readme)

    def _skipped(self, comparison: RowComparison | None) -> Iterator[Skip]:
        if self._has_generated_schema:
            yield from self._embedded.skipped
        elif self._schema is not None:
            yield Skip(self._chart.file(SCHEMA), _BY_HAND)
        has_comments = self._generator or "# -- " in self._values.text
        if self._readme.tables and not comparison:
            yield Skip(self._readme.file, _BY_HAND)
        elif self._readme.text and not self._readme.tables and has_comments:
            yield Skip(self._readme.file, "it has no table of parameters")


RULE = Rule(
    id="values-doc-drift",
    level="error",
    summary="A chart's README table or schema that is not what values.yaml says",
    why=(
        "A chart's parameter table and values.schema.json are generated from the comments in"
        " values.yaml. When the comments or defaults change and the generator is not run, users"
        " read the old text, and Helm validates their values against the old schema."
    ),
    check=check,
)
