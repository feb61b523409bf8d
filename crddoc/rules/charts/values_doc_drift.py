from collections.abc import Iterable
from functools import partial

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.readers.helm.charts import Chart
from crddoc.rules.charts.discover import check_charts
from crddoc.rules.rule import Rule


def check_chart(project: Project, chart: Chart) -> Iterable[Outcome]:
    from crddoc.rules.charts.drift.check import check_documents

    return check_documents(project, chart)


RULE = Rule(
    id="values-doc-drift",
    level="error",
    summary="A chart's README table or schema that is not what values.yaml says",
    why=(
        "A chart's parameter table and values.schema.json are generated from the comments in"
        " values.yaml. When the comments or defaults change and the generator is not run, users"
        " read the old text, and Helm validates their values against the old schema."
    ),
    check=partial(check_charts, check=check_chart),
)
