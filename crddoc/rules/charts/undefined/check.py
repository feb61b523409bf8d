"""Finds the undefined values that a chart prints."""

from typing import Any

from crddoc.errors import MissingFileError, ReadError
from crddoc.files.tree import join
from crddoc.findings import Finding
from crddoc.project import Project
from crddoc.readers.helm.charts import Chart, dependencies, is_ignored
from crddoc.readers.helm.templates import Template, read_template
from crddoc.readers.helm.values import read_values
from crddoc.rules.charts.discover import all_charts, files_of
from crddoc.rules.charts.undefined.flow import Flow, Use
from crddoc.rules.charts.undefined.known import Known
from crddoc.rules.charts.undefined.screening import may_print_undefined


def undefined_values(project: Project, chart: Chart) -> list[Finding | ReadError]:
    tree = project.tree
    files = files_of(project, chart)
    templates = []
    found: list[Finding | ReadError] = []
    for path in (chart.file(file) for file in files if file.startswith("templates/")):
        try:
            templates.append(tree.memo(read_template, path))
        except MissingFileError:
            continue  # a link to a directory, or to nothing
        except ReadError as error:
            found.append(error)
    found += _findings(project, chart, files, templates)
    return [item for item in found if not is_ignored(tree, chart.file(".helmignore"), item.file)]


def _findings(
    project: Project, chart: Chart, files: list[str], templates: list[Template]
) -> list[Finding]:
    mentioning = [template for template in templates if ".Values" in template.text]
    if not mentioning:
        return []
    known = Known(project.tree, chart, files, _passed_down(project, chart))
    if not may_print_undefined(mentioning, Flow(templates, known), known):
        return []
    # Now it matters who includes what, and what any other template sets or requires.
    flow = Flow(templates, known)
    rendered = [t for t in templates if not t.file.rpartition("/")[2].startswith("_")]
    uses = [use for template in rendered for use in flow.prints(template, template.body)]
    by_file = {template.file: template for template in templates}
    return [
        _finding(use, by_file[use.file].line(use.number), known)
        for use in sorted(set(uses))
        if not any(("Values", *use.path)[:n] in flow.provided for n in range(len(use.path) + 2))
        and not known.is_commented_out(use.missing)
    ]


def _passed_down(project: Project, chart: Chart) -> list[Any]:
    """The values that the chart around a subchart gives it."""
    home, _, name = chart.directory.rpartition("/")
    return [
        project.tree.memo(read_values, outer.file("values.yaml")).data.get(str(key))
        for outer in (project.shared(all_charts) if chart.vendored else ())
        if join(outer.directory, "charts") == home
        for key in (name, *(d.get("alias") for d in dependencies(project.tree, outer)))
    ]


def _finding(use: Use, line: int, known: Known) -> Finding:
    name = _spelled(use.path)
    if use.missing == use.path:
        message = f"{name} is printed, but the chart has no such value"
    else:
        message = f"{name} is printed, but the chart has no {_spelled(use.missing)}"
    if near := known.near(use.path, use.missing):
        message += f"; did you mean {' or '.join('.'.join(path) for path in near)}?"
    effect = "It renders empty" if use.missing == use.path else "Rendering fails here"
    advice = f"{effect}. Correct the path, add it to values.yaml, or use `default` or `required`."
    return Finding(use.file, line, message, (name,), advice=advice)


def _spelled(path: tuple[str, ...]) -> str:
    return ".".join((".Values", *path))
