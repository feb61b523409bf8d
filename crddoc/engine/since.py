"""Holds back the findings that the base of `--since` already had."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from crddoc.analyses import Analyses
from crddoc.engine.anchors import Anchors
from crddoc.engine.ignores import UNUSED_IGNORE
from crddoc.engine.outcomes import outcomes_of
from crddoc.engine.report import make_report
from crddoc.errors import ReadError
from crddoc.files.changes import Changes
from crddoc.findings import Finding, Outcome, Report, Unchecked
from crddoc.rules.rule import Rule

_Key = tuple[str, tuple[str, ...]]  # a rule and an identity


def hold_back_old(
    analyses: Analyses, rules: Sequence[Rule], head: Report, base_outcomes: list[Outcome]
) -> Report:
    """The head's report, with the findings that the base had moved to `older`."""
    base = _report_of_base(analyses, rules, head, base_outcomes)
    if base is None:
        return head
    assert analyses.project.changes
    report = _subtract(head, base, analyses.project.changes)
    raised = {rule.id for rule in rules if rule.new_is_error}
    if base.failures:  # what looks new may have been in the part that could not be read
        report = report._replace(findings=_as_warnings(report.findings, raised))
    older = _as_warnings(report.older, raised)
    if report.is_narrowed:  # an ignore only seems unused, if its finding is beyond the reach
        older = [finding for finding in older if finding.rule != UNUSED_IGNORE]
    return report._replace(older=tuple(older))


def _report_of_base(
    analyses: Analyses, rules: Sequence[Rule], head: Report, outcomes: list[Outcome]
) -> Report | None:
    """None where nothing in the head can be old."""
    has_unused_ignore = any(finding.rule == UNUSED_IGNORE for finding in head.findings)
    if not (outcomes or has_unused_ignore):
        return None
    assert analyses.base
    if not has_unused_ignore:
        return make_report(analyses.base, [], outcomes)
    # To learn whether the ignore matched something before, the base needs a full check.
    complete = [rule for rule in rules if not rule.follows_changes]
    return make_report(analyses.base, complete, outcomes_of(analyses.base, complete))


def _as_warnings(findings: Iterable[Finding], rules: Collection[str]) -> list[Finding]:
    return [one._replace(level="warning") if one.rule in rules else one for one in findings]


def _subtract(head: Report, base: Report, changes: Changes) -> Report:
    anchors = Anchors(changes.work, changes.work.root, changes)
    earlier = _by_key(base.findings)
    new: set[Finding] = set()
    for key, findings in _by_key(head.findings).items():
        new.update(_new_among(findings, earlier[key], lambda one: anchors.of(one).touched))
    report = head._replace(
        findings=[finding for finding in head.findings if finding in new],
        older=tuple(finding for finding in head.findings if finding not in new),
    )
    return _with_faults_of_base(report, base, changes) if new else report


def _by_key(findings: list[Finding]) -> dict[_Key, list[Finding]]:
    """A key holds no file or line, so a finding keeps it when its code moves."""
    grouped = defaultdict(list)
    for finding in findings:
        grouped[finding.rule, finding.identity].append(finding)
    return grouped


def _new_among(
    now: list[Finding], before: list[Finding], is_touched: Callable[[Finding], bool]
) -> Iterator[Finding]:
    """Of findings that are alike, those beyond the base's number, and those that have spread."""
    old_files = {finding.file for finding in before}
    old_spread = max(map(_spread, before), default=0)
    if 0 < len(before) < len(now):  # the likeliest to be new go last
        now = sorted(now, key=lambda one: (is_touched(one), one.file not in old_files))
    for index, finding in enumerate(now):
        if index >= len(before) or _spread(finding) > old_spread:
            yield finding


def _spread(finding: Finding) -> int:
    """How many files a finding makes wrong."""
    return len({place.file for place in finding.faults})


def _with_faults_of_base(report: Report, base: Report, changes: Changes) -> Report:
    """Says so if the base could not be read in full, for that makes old findings look new."""
    absent = [ReadError(error.file, 0, f"at the base, {error.cause}") for error in changes.absent()]
    reported = {error.file for error in (*report.failures, *absent)}
    doubts = [
        Unchecked(f"older findings may be shown as new, because the base has a fault at {error}")
        for error in base.failures
        if error.file not in reported
    ]
    return report._replace(failures=report.failures + absent, unchecked=report.unchecked + doubts)
