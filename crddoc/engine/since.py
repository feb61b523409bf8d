"""Subtracts the findings that the base already had."""

from collections import Counter
from collections.abc import Callable

from crddoc.engine.anchors import Anchors
from crddoc.errors import ReadError
from crddoc.files.changes import Changes
from crddoc.findings import Finding, Report, Unchecked


def subtract(head: Report, base: Report, changes: Changes) -> Report:
    anchors = Anchors(changes.work, changes.work.root, changes)
    new = _new_findings(head.findings, base.findings, lambda finding: anchors.of(finding).touched)
    report = head._replace(
        findings=[finding for finding in head.findings if finding in new],
        older=tuple(finding for finding in head.findings if finding not in new),
    )
    if not new:
        return report
    # A base that could not be read in full makes old findings look new.
    absent = [ReadError(e.file, 0, f"at the base, {e.cause}") for e in changes.absent()]
    reported = {error.file for error in (*head.failures, *absent)}
    doubts = [
        Unchecked(f"older findings may be shown as new, because the base has a fault at {error}")
        for error in base.failures
        if error.file not in reported
    ]
    return report._replace(failures=head.failures + absent, unchecked=head.unchecked + doubts)


def _new_findings(
    head: list[Finding], base: list[Finding], is_touched: Callable[[Finding], bool]
) -> set[Finding]:
    """The head's findings that the base lacks. Files may have been renamed."""
    before = Counter((f.rule, f.identity) for f in base)
    now = Counter((f.rule, f.identity) for f in head)
    copies_before = {(f.rule, f.identity): _copies(f) for f in sorted(base, key=_copies)}
    old_files = {(f.rule, f.identity, f.file) for f in base}

    def novelty(finding: Finding) -> tuple[bool, bool]:
        """Where there are more copies than before, which of them are the new ones."""
        key = finding.rule, finding.identity
        is_open = 0 < before[key] < now[key]
        return is_open and is_touched(finding), (*key, finding.file) not in old_files

    new = set()
    for finding in sorted(head, key=novelty):
        before[finding.rule, finding.identity] -= 1
        has_spread = _copies(finding) > copies_before.get((finding.rule, finding.identity), 0)
        if before[finding.rule, finding.identity] < 0 or has_spread:
            new.add(finding)
    return new


def _copies(finding: Finding) -> int:
    """How many CRD files a finding is in. Reaching one more makes an old fault a new one."""
    return len({place.file for place in finding.related if place.crd})
