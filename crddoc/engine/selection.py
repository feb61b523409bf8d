"""Chooses the rules to run, and their levels."""

from collections.abc import Sequence

from crddoc.config import Config
from crddoc.rules.registry import RULES, rule_named
from crddoc.rules.rule import Rule


def choose_rules(
    config: Config, select: Sequence[str], ignore: Sequence[str], since: bool
) -> list[Rule]:
    """The rules to run, at their configured levels. The command line beats the configuration."""
    levels = config.settings.rules
    for names, where in ((levels, config.file), (select, "--select"), (ignore, "--ignore")):
        for name in names:
            rule_named(name, where)

    def is_chosen(rule: Rule) -> bool:
        if rule.id in ignore:
            return False
        if select:
            return rule.id in select
        if rule.id in levels:
            return levels[rule.id] != "off"
        return since or not rule.follows_changes

    def configured(rule: Rule) -> Rule:
        level = levels.get(rule.id, "off")
        if level != "off":
            return rule._replace(level=level, new_is_error=False)
        # What turns out to be old goes back to being a warning.
        return rule._replace(level="error") if since and rule.new_is_error else rule

    return [configured(rule) for rule in RULES.values() if is_chosen(rule)]
