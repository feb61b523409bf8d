"""One run of the Action: a check and a schema comparison, as annotations, summary and outputs."""

import os
from collections import Counter
from typing import NamedTuple

from crddoc.action.clone import Clone, trust
from crddoc.action.event import base_finder, is_public_repository
from crddoc.action.inputs import Inputs, read_inputs
from crddoc.cli.output import complain, write
from crddoc.cli.report import sarif_of
from crddoc.diff.run import diff_since
from crddoc.engine.anchors import with_anchors, with_older
from crddoc.engine.run import check, open_project
from crddoc.errors import CrddocError
from crddoc.files.git import find_repository
from crddoc.files.module_cache import ModuleCache
from crddoc.findings import Report
from crddoc.project import Project
from crddoc.render import check_github, check_markdown, diff_github, diff_markdown
from crddoc.render.github import Annotation, command, log_line, render_annotations
from crddoc.render.markdown import SUMMARY_BYTES, code_block, size

_FAILING_LEVELS = {"never": (), "error": ("error",), "warning": ("error", "warning")}
_LONGEST_FAILURE = 4000
_SCHEMA_SUMMARY_BYTES = SUMMARY_BYTES // 3  # the rest is for the findings
_NO_BASE = "## crddoc diff\n\nThis run has no base to compare with, so everything was checked.\n"


class _Schemas(NamedTuple):
    """What came of the schema comparison."""

    verdict: str
    status: int = 0
    annotations: tuple[Annotation, ...] = ()
    summary: str = ""


def run() -> int:
    try:
        return _run(read_inputs())
    except (CrddocError, OSError) as error:
        write(command(Annotation("error", str(error), title="crddoc")), "github")
        _append("GITHUB_STEP_SUMMARY", _failure_summary("crddoc could not run", error))
        _set_outputs({"verdict": "unknown"})
        return 2


def _run(inputs: Inputs) -> int:
    base = _find_base(inputs)
    # The go.mod of a public repository has already told everyone the names of its modules.
    fetch = inputs.fetch or ("all" if is_public_repository() else None)
    project = open_project(inputs.path, base=base, modules=ModuleCache(fetch, announce=complain))
    report = check(project, inputs.select, inputs.ignore, whole=inputs.findings == "all")
    report = with_anchors(project, report)
    if inputs.findings == "all":
        report = with_older(project, report)
    schemas = _compare_schemas(project, inputs.fail_on_schema)
    if inputs.sarif_file:
        _save(inputs.sarif_file, sarif_of(project, report))

    annotations = [*check_github.annotations(report), *schemas.annotations]
    compared = f"Schema verdict: {schemas.verdict}" + (f" (compared with {base})" if base else "")
    log = check_github.closing_lines(report) + log_line(compared)
    write(render_annotations(annotations, rest_in="the job summary") + log, "github")

    findings = check_markdown.render_markdown(report, SUMMARY_BYTES - size(schemas.summary) - 1)
    _append("GITHUB_STEP_SUMMARY", f"{findings}\n{schemas.summary}")
    levels = Counter(finding.level for finding in report.findings)
    counts = {"errors": levels["error"], "warnings": levels["warning"]}
    _set_outputs(
        {"verdict": schemas.verdict, **counts, "held-back": report.held_back, "base": base or ""}
    )
    return max(_check_status(report, inputs.fail_on), schemas.status)


def _find_base(inputs: Inputs) -> str | None:
    root = find_repository(os.path.realpath(inputs.path))
    if root:
        trust(root)
    if (find := base_finder(inputs.base)) is None:
        return None
    if root is None:
        raise CrddocError(
            f"{inputs.path!r} is not in a git repository: run actions/checkout first, with git "
            "installed, and give its `path` to this action too"
        )
    clone = Clone(root, inputs.token)
    base = find(clone)
    clone.fetch_changed_files(base)
    return base


def _compare_schemas(project: Project, fail_on: str) -> _Schemas:
    if project.changes is None:
        return _Schemas("no-base", summary=_NO_BASE)
    try:
        result = diff_since(project)
    except CrddocError as error:
        # The fault may be the base's, and this the change that mends it.
        message = f"the schemas could not be compared: {error}"
        summary = _failure_summary("crddoc diff could not compare the schemas", error)
        is_fatal = fail_on != "never"
        annotation = Annotation("error" if is_fatal else "warning", message, title="crddoc")
        return _Schemas("unknown", 2 if is_fatal else 0, (annotation,), summary)
    # Most changes to a schema are meant, so only those that fail the step are annotated.
    failing = tuple(a for a in diff_github.annotations(result, fail_on) if a.level == "error")
    summary = diff_markdown.render_markdown(result, _SCHEMA_SUMMARY_BYTES)
    return _Schemas(result.verdict, int(result.fails(fail_on)), failing, summary)


def _check_status(report: Report, fail_on: str) -> int:
    if report.exit_status(strict=False) == 2:
        return 2
    return int(any(finding.level in _FAILING_LEVELS[fail_on] for finding in report.findings))


def _failure_summary(heading: str, error: Exception) -> str:
    return f"## {heading}\n\n{code_block(str(error)[:_LONGEST_FAILURE])}"


def _set_outputs(outputs: dict[str, str | int]) -> None:
    """Only our own words, numbers and commit ids: a stranger's text could add an output."""
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with open(path, "ab") as file:
            file.write(text.encode())


def _save(path: str, text: str) -> None:
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "wb") as file:
        file.write(text.encode())
