"""Asks `check` why the head's CRDs are stale, so that its ignores and levels hold here too."""

from crddoc.analyses import Analyses
from crddoc.engine.outcomes import outcomes_of
from crddoc.engine.report import make_report
from crddoc.engine.selection import choose_rules
from crddoc.findings import Finding


def drift_errors(analyses: Analyses, rule_ids: list[str]) -> list[Finding]:
    """Raises ReadError."""
    rules = choose_rules(analyses.project, rule_ids, ()) if rule_ids else []
    report = make_report(analyses, rules, outcomes_of(analyses, rules))
    for failure in report.failures:
        raise failure
    return [one for one in report.findings if one.level == "error" and one.rule in rule_ids]
