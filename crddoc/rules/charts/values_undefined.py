from collections.abc import Iterable
from functools import partial

from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.readers.helm.charts import Chart
from crddoc.rules.charts.discover import check_charts
from crddoc.rules.rule import Rule


def check_chart(project: Project, chart: Chart) -> Iterable[Outcome]:
    from crddoc.rules.charts.undefined.check import undefined_values

    return undefined_values(project, chart)


RULE = Rule(
    id="values-undefined",
    level="warning",
    summary="A template that prints a value the chart does not have",
    why=(
        "Helm prints nothing for a value that does not exist, so a renamed or misspelt path"
        " becomes a null in the manifest. The chart installs until something stops dropping"
        " that null, and the setting that users change has no effect meanwhile."
    ),
    check=partial(check_charts, check=check_chart),
)
