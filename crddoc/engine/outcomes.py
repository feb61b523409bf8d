"""Runs rules on a project and, with `--since`, on its base."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crddoc.analyses import EVERYTHING, Analyses, Focus
from crddoc.errors import ReadError
from crddoc.findings import Finding, Outcome
from crddoc.parallel import side_by_side
from crddoc.rules.registry import GROUPS
from crddoc.rules.rule import Rule

# With fewer files than this, a rule is done before a process for it has paid for itself.
_FILES_WORTH_FORKING = 300


class Outcomes(NamedTuple):
    head: list[Outcome]
    base: list[Outcome]  # only of the rules that found something, so a clean head never reads it


def run_rules(analyses: Analyses, rules: Sequence[Rule]) -> Outcomes:
    project = analyses.project
    groups = [rules]
    if len(project.paths) >= _FILES_WORTH_FORKING:
        project.api  # noqa: B018 (most rules need it, so it is read before any fork)
        ids = ({rule.id for rule in group} for group in GROUPS)
        groups = list(filter(None, ([rule for rule in rules if rule.id in own] for own in ids)))
    parts = side_by_side(lambda group: _on_both_sides(analyses, group), groups)
    return Outcomes(
        [outcome for part in parts for outcome in part.head],
        [outcome for part in parts for outcome in part.base],
    )


def _on_both_sides(analyses: Analyses, rules: Sequence[Rule]) -> Outcomes:
    head = outcomes_of(analyses, rules)
    findings = [outcome for outcome in head if isinstance(outcome, Finding)]
    fired = {finding.rule for finding in findings}
    repeated = [rule for rule in rules if rule.id in fired and not rule.follows_changes]
    if not repeated or (base := analyses.base) is None:
        return Outcomes(head, [])
    base.project.suspects = findings
    base.project.focus = focus = Focus(findings)
    return Outcomes(head, outcomes_of(base, repeated, focus))


def outcomes_of(
    analyses: Analyses, rules: Sequence[Rule], focus: Focus = EVERYTHING
) -> list[Outcome]:
    return [outcome for rule in rules for outcome in _outcomes(analyses, rule, focus)]


def _outcomes(analyses: Analyses, rule: Rule, focus: Focus) -> Iterator[Outcome]:
    try:
        for outcome in analyses.call(rule.check, focus):
            if isinstance(outcome, Finding):
                yield outcome._replace(rule=rule.id, level=rule.level)
            else:
                yield outcome
    except ReadError as error:
        yield error
