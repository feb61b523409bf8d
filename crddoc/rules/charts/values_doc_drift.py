"""The rule that holds what is generated from a chart's values.yaml to that file."""

from collections.abc import Iterator
from functools import cached_property

from crddoc.analyses import After
from crddoc.findings import Finding, Outcome, Skip, skip_unreadable
from crddoc.project import Project
from crddoc.reach import EVERYTHING, Reach
from crddoc.readers.crd.discover import is_chart_template
from crddoc.readers.helm.charts import SCHEMA, Chart, optional_text, read_schema
from crddoc.readers.helm.values import read_values
from crddoc.rules.charts import VALUES_GEN_BANNER
from crddoc.rules.charts.discover import Charts
from crddoc.rules.charts.drift.embedded import EmbeddedSchemas
from crddoc.rules.charts.drift.findings import findings, refusals, without_repairs_if_refused
from crddoc.rules.charts.drift.go_files import GoFiles
from crddoc.rules.charts.drift.helmdocs_layout import Layouts
from crddoc.rules.charts.drift.other_pages import README, OtherPages
from crddoc.rules.charts.drift.pages import Page, parse_page
from crddoc.rules.charts.drift.param_tables import compare_param_tables, parameters_section
from crddoc.rules.charts.drift.rows import RowComparison, stale_rows
from crddoc.rules.charts.drift.schemas import is_generated, stale_schemas
from crddoc.rules.charts.generators.choose import has_first_cozy_syntax, param_generator
from crddoc.rules.stale import StalePart

_BY_HAND = "hand-written: not generated from the comments in values.yaml"


class _Outputs:
    """What generators write outside the charts, each found once for all of them."""

    def __init__(self, schemas: EmbeddedSchemas, go_files: GoFiles, pages: OtherPages) -> None:
        self.schemas = schemas
        self.go_files = go_files
        self.pages = pages

    def are_in(self, reach: Reach) -> bool:
        has_go = VALUES_GEN_BANNER in reach.needles
        return has_go or self.schemas.are_in(reach.files) or self.pages.are_in(reach.files)


def check(
    project: Project,
    charts: Charts,
    outputs: _Outputs,
    in_head: After[_Outputs],
    layouts: Layouts,
    reach: Reach,
) -> Iterator[Outcome]:
    def check_chart(chart: Chart) -> Iterator[Outcome]:
        if not chart.values:
            return
        if has_first_cozy_syntax(project.tree.memo(read_values, chart.values)):
            yield Skip(chart.values, "its annotations are for a cozyvalues-gen older than v1")
        else:
            yield from _Documents(project, chart, outputs, layouts).check()

    # What lies outside the charts may be the output of any of them.
    # The head decides for both sides, or old findings would seem new.
    if in_head.get().are_in(reach):
        return charts.check_each(check_chart, EVERYTHING)
    # Nothing is generated from a template.
    inputs = frozenset(path for path in reach.edited if not is_chart_template(project.tree, path))
    return charts.check_each(check_chart, reach._replace(edited=inputs))


class _Documents:
    """The tables, the schemas and the Go of one chart."""

    def __init__(self, project: Project, chart: Chart, outputs: _Outputs, layouts: Layouts) -> None:
        self._project = project
        self._tree = tree = project.tree
        self._chart = chart
        self._outputs = outputs
        self._layouts = layouts
        self._values = tree.memo(read_values, chart.values)
        readme = chart.file(README)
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
        in_readme = self._compare_readme()
        yield from self._skipped(in_readme)
        yield from self._drift(in_readme)
        if self._readme.tables and not in_readme:
            yield from self._wrong_defaults()

    def _drift(self, in_readme: RowComparison | None) -> Iterator[Finding]:
        generator = self._generator
        elsewhere = map(self._compare_with_helm_docs, self._outputs.pages.of(self._chart))
        comparisons = filter(None, [in_readme, *elsewhere])
        in_tables = [part for comparison in comparisons for part in self._stale(comparison)]
        stale = in_tables + self._stale_schemas_and_go()
        if generator and self._param_section and in_readme:
            yield from refusals(generator, self._values, stale)
            stale = without_repairs_if_refused(generator, stale)
        is_by_helm_docs = in_tables and not self._param_section
        tool = generator.name if generator and not is_by_helm_docs else "helm-docs"
        yield from findings(stale, self._values, self._chart.directory, f"Run {tool} again")

    @cached_property
    def _param_section(self) -> Page | None:
        section = self._generator and parameters_section(self._readme, self._generator)
        return section if section and section.tables else None

    def _stale_schemas_and_go(self) -> list[StalePart]:
        if not (self._generator and self._has_generated_schema):
            return []
        chart, copies = self._chart, self._outputs.schemas.of(self._chart)
        return [
            *stale_schemas(self._tree, chart, self._generator.schema(), copies),
            *self._outputs.go_files.stale_parts(chart, self._generator),
        ]

    def _compare_readme(self) -> RowComparison | None:
        """None if no generator wrote its tables."""
        if self._generator and (section := self._param_section):
            has_schema = self._has_generated_schema
            return compare_param_tables(
                self._tree, self._chart, self._generator, section, has_schema
            )
        return self._compare_with_helm_docs(self._readme) if self._readme.tables else None

    def _compare_with_helm_docs(self, page: Page) -> RowComparison | None:
        from crddoc.rules.charts.drift.helmdocs_tables import compare_helmdocs_tables

        return compare_helmdocs_tables(self._tree, self._layouts, self._chart, self._values, page)

    def _stale(self, comparison: RowComparison) -> Iterator[StalePart]:
        if not comparison.faults:
            return
        from crddoc.rules.charts.repair.tables import table_repairs

        repairs = table_repairs(comparison)
        for part in stale_rows(comparison, self._values.file):
            edit = repairs.get((part.original.label, part.aspect))
            yield part._replace(edits=(edit,)) if edit else part

    def _wrong_defaults(self) -> Iterator[Finding]:
        """Old debt in what a person wrote is a warning. A change that causes it is an error."""
        from crddoc.rules.charts.drift.hand_tables import wrong_defaults

        stale = list(wrong_defaults(self._readme, self._values))
        for finding in findings(stale, self._values, self._chart.directory, "Correct the table"):
            yield finding._replace(level="error" if self._project.changes else "warning")

    def _skipped(self, comparison: RowComparison | None) -> Iterator[Skip]:
        if self._has_generated_schema:
            yield from self._outputs.schemas.skipped + self._outputs.go_files.skipped
        elif self._schema is not None:
            yield Skip(self._chart.file(SCHEMA), _BY_HAND)
        has_comments = self._generator or "# -- " in self._values.text
        if self._readme.tables and not comparison:
            yield Skip(self._readme.file, f"{_BY_HAND}, so only its defaults are compared")
        elif self._readme.text and not self._readme.tables and has_comments:
            yield Skip(self._readme.file, "it has no table of parameters")


SUMMARY = "A chart's README table or schema that is not what values.yaml says"
WHY = (
    "A chart's parameter table and values.schema.json are generated from the comments in"
    " values.yaml. When the comments or defaults change and the generator is not run, users"
    " read the old text, and Helm validates their values against the old schema."
)
