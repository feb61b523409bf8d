from collections.abc import Iterator

from crddoc.charts.discover import Chart, check_charts
from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.rules.rule import Rule


def check(project: Project) -> Iterator[Outcome]:
    def check_chart(chart: Chart) -> Iterator[Outcome]:
        from crddoc.charts.drift import check_documents

        return check_documents(project, chart)

    return check_charts(project, check_chart)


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
