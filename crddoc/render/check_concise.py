"""A check's report for an editor: one line for each finding, and nothing else."""

import os
from contextlib import suppress

from crddoc.findings import Finding, Report
from crddoc.render.style import printable


def render_concise(report: Report, root: str) -> str:
    """`root` is where the tree lies on disk."""
    return "".join(printable(_line(finding, root)) + "\n" for finding in report.findings)


def _line(finding: Finding, root: str) -> str:
    """An editor looks for the file from the directory in which it ran the command."""
    file = os.path.join(root, finding.file)
    with suppress(ValueError):  # it is on another drive
        file = os.path.relpath(file)
    return f"{file}:{finding.line}: {finding.level}[{finding.rule}]: {finding.message}"
