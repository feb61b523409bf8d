"""Chooses the rules to run, and their levels."""

from collections.abc import Sequence

from crddoc.project import Project
from crddoc.reach import EVERYTHING, Reach
from crddoc.rules.registry import LISTINGS, RULES, Listing, refuse_unknown
from crddoc.rules.rule import Rule


def choose_rules(
    project: Project, select: Sequence[str], ignore: Sequence[str], reach: Reach = EVERYTHING
) -> list[Rule]:
    """The rules to run, at their configured levels. The command line beats the configuration."""
    config = project.config
    named = ((config.settings.rules, config.file), (select, "--select"), (ignore, "--ignore"))
    for names, where in named:
        for name in names:
            refuse_unknown(name, where)

    def is_chosen(rule_id: str) -> bool:
        if rule_id in ignore:
            return False
        return rule_id in select if select else _is_switched_on(project, rule_id)

    busy = [one.id for one in LISTINGS.values() if one.is_in(reach) and _has_work(project, one)]
    return [_at_its_level(project, RULES[rule_id]) for rule_id in busy if is_chosen(rule_id)]


def _is_switched_on(project: Project, rule_id: str) -> bool:
    """Unless it is configured, a rule about changes runs only with `--since`."""
    if level := project.config.settings.rules.get(rule_id):
        return level != "off"
    return project.changes is not None or not RULES[rule_id].follows_changes


def _at_its_level(project: Project, rule: Rule) -> Rule:
    level = project.config.settings.rules.get(rule.id, "off")
    if level != "off":
        return rule._replace(level=level, new_is_error=False)
    # `since.py` turns those of its findings that prove to be old back into warnings.
    return rule._replace(level="error") if project.changes and rule.new_is_error else rule


def _has_work(project: Project, listing: Listing) -> bool:
    """A rule with nothing to look at still runs beside ignores, to show that they are unused."""
    if not listing.only_with or project.config.settings.ignore:
        return True
    return any(path.endswith(listing.only_with) for path in project.paths)
