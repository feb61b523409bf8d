"""Runs rules on a project and, with `--since`, on its base."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crddoc.analyses import EVERY_FINDING, Analyses, Focus
from crddoc.errors import ReadError
from crddoc.findings import Finding, Outcome
from crddoc.parallel import side_by_side
from crddoc.reach import Input
from crddoc.rules.registry import GROUPS
from crddoc.rules.rule import Rule

# With fewer files than this, a rule is done before a process for it has paid for itself.
_FILES_WORTH_FORKING = 300


class Outcomes(NamedTuple):
    head: list[Outcome]
    base: list[Outcome]  # only of the rules that found something, so a clean head never reads it


def run_rules(analyses: Analyses, rules: Sequence[Rule]) -> Outcomes:
    groups = _groups(analyses, rules)
    outcomes = Outcomes([], [])
    for part in side_by_side(lambda group: _on_both_sides(analyses, group), groups):
        outcomes.head.extend(part.head)
        outcomes.base.extend(part.base)
    return outcomes


def _groups(analyses: Analyses, rules: Sequence[Rule]) -> list[Sequence[Rule]]:
    """The rules, divided among processes."""
    project = analyses.project
    is_small_change = not (analyses.reach.is_everything or analyses.reach.has_input(Input.API))
    if is_small_change or len(project.paths) < _FILES_WORTH_FORKING:
        return [rules]
    if analyses.reach.is_everything:
        project.prepare_api()
    project.api  # noqa: B018 (most rules need it, so it is read before any fork)
    chosen = {rule.id: rule for rule in rules}
    groups = ([chosen[one.id] for one in group if one.id in chosen] for group in GROUPS)
    return list(filter(None, groups))


def _on_both_sides(analyses: Analyses, rules: Sequence[Rule]) -> Outcomes:
    head = outcomes_of(analyses, rules)
    findings = [outcome for outcome in head if isinstance(outcome, Finding)]
    fired = {finding.rule for finding in findings}
    repeated = [rule for rule in rules if rule.id in fired and not rule.follows_changes]
    if not repeated or (base := analyses.base) is None:
        return Outcomes(head, [])
    return Outcomes(head, outcomes_of(base, repeated, Focus(findings)))


def outcomes_of(
    analyses: Analyses, rules: Sequence[Rule], focus: Focus = EVERY_FINDING
) -> list[Outcome]:
    in_order = sorted(rules, key=lambda rule: not rule.runs_first)
    return [outcome for rule in in_order for outcome in _run(analyses, rule, focus)]


def _run(analyses: Analyses, rule: Rule, focus: Focus) -> Iterator[Outcome]:
    try:
        for outcome in analyses.call(rule.code.check, focus):
            yield _labelled(outcome, rule) if isinstance(outcome, Finding) else outcome
    except ReadError as error:
        yield error


def _labelled(finding: Finding, rule: Rule) -> Finding:
    """With the rule's id, and at no higher a level than the rule's."""
    level = "warning" if finding.level == "warning" else rule.level
    return finding._replace(rule=rule.id, level=level)
