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
    config, since = project.config, project.changes is not None
    levels = config.settings.rules
    for names, where in ((levels, config.file), (select, "--select"), (ignore, "--ignore")):
        for name in names:
            refuse_unknown(name, where)

    def is_chosen(rule_id: str) -> bool:
        if rule_id in ignore:
            return False
        if select:
            return rule_id in select
        if rule_id in levels:
            return levels[rule_id] != "off"
        return since or not RULES[rule_id].follows_changes

    def configured(rule: Rule) -> Rule:
        level = levels.get(rule.id, "off")
        if level != "off":
            return rule._replace(level=level, new_is_error=False)
        # What turns out to be old goes back to being a warning.
        return rule._replace(level="error") if since and rule.new_is_error else rule

    busy = [one.id for one in LISTINGS.values() if one.is_in(reach) and _has_work(project, one)]
    return [configured(RULES[rule_id]) for rule_id in busy if is_chosen(rule_id)]


def _has_work(project: Project, listing: Listing) -> bool:
    """A rule with nothing to look at still runs beside ignores, to show that they are unused."""
    if not listing.only_with or project.config.settings.ignore:
        return True
    return any(path.endswith(listing.only_with) for path in project.paths)
