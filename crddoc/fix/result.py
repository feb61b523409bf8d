"""What a run of `crddoc fix` comes to."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from crddoc.edits import DeleteCrd
from crddoc.errors import ReadError
from crddoc.findings import Finding, Report

if TYPE_CHECKING:
    from crddoc.diff.result import CrdDiff
    from crddoc.fix.saved import Rewrite


class Fixed(NamedTuple):
    """What one run has repaired, and the findings that it has left."""

    report: Report  # with the refused files among its failures
    left: list[Finding]
    rewrites: "Sequence[Rewrite]" = ()  # made, or with `--diff` only planned
    omissions: Sequence[str] = ()  # each says which new CRD could not be added, and why

    @property
    def diffs(self) -> "list[CrdDiff]":
        return [diff for rewrite in self.rewrites for diff in rewrite.diffs]

    @property
    def exit_status(self) -> int:
        could_not_finish = self.report.exit_status(strict=False) == 2
        return 2 if could_not_finish else int(bool(self.left or self.omissions))

    @property
    def unreadable(self) -> set[str]:
        skipped = {skip.file for skip in self.report.skipped if skip.unreadable}
        return skipped | {error.file for error in self.report.failures}

    def failing_with(self, errors: Iterable[ReadError]) -> "Fixed":
        failures = {error.args: error for error in (*self.report.failures, *errors)}
        return self._replace(report=self.report._replace(failures=list(failures.values())))


def needs_pruning(finding: Finding) -> bool:
    return any(isinstance(edit, DeleteCrd) for edit in finding.edits)
