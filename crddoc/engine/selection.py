"""Chooses the rules to run, and their levels."""

from collections.abc import Sequence

from crddoc.project import Project
from crddoc.reach import EVERYTHING, Reach
from crddoc.rules.registry import RULES, refuse_unknown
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

    def is_chosen(rule: Rule) -> bool:
        if rule.id in ignore:
            return False
        return rule.id in select if select else _is_switched_on(project, rule)

    busy = [rule for rule in RULES.values() if rule.is_in(reach) and _has_work(project, rule)]
    return [_at_its_level(project, rule) for rule in busy if is_chosen(rule)]


def _is_switched_on(project: Project, rule: Rule) -> bool:
    """Unless it is configured, a rule about changes runs only with `--since`."""
    if level := project.config.settings.rules.get(rule.id):
        return level != "off"
    return project.changes is not None or not rule.follows_changes


def _at_its_level(project: Project, rule: Rule) -> Rule:
    level = project.config.settings.rules.get(rule.id, "off")
    if level != "off":
        return rule._replace(level=level, new_is_error=False)
    # `since.py` turns those of its findings that prove to be old back into warnings.
    return rule._replace(level="error") if project.changes and rule.new_is_error else rule


def _has_work(project: Project, rule: Rule) -> bool:
    """A rule with nothing to look at still runs beside ignores, to show that they are unused."""
    if not rule.only_with or project.config.settings.ignore:
        return True
    return any(path.endswith(rule.only_with) for path in project.paths)
