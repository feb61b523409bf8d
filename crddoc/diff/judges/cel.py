"""Judges `x-kubernetes-validations`. Rules are matched, never evaluated."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from crddoc.diff.matching import changed_keys, keyed
from crddoc.diff.result import Change, Verdict, edited, no_effect, quote, reordered, unrecognised
from crddoc.readers.yaml import as_list, as_mapping
from crddoc.schema.compare import Difference
from crddoc.schema.walk import Schema, walk

_REPORTING = ("message", "messageExpression", "reason", "fieldPath")

_Rules = dict[int, dict[str, Any]]  # by index


def judge(difference: Difference) -> Iterator[Change]:
    _, keyword, before, after, old_node, new_node = difference
    if not all(
        isinstance(as_mapping(r).get("rule"), str) for r in as_list(before) + as_list(after)
    ):
        yield unrecognised(keyword, before, after)
        return
    old, new = dict(enumerate(as_list(before))), dict(enumerate(as_list(after)))
    changes = []
    for index, was, now in _take_pairs(old, new):
        changes += [change._replace(keys=(keyword, index)) for change in _edits(was, now)]
    for rule in old.values():
        message = f"the rule {quote(rule['rule'])} was removed"
        changes.append(Change("cel-rule-removed", "compatible", message, old=rule["rule"]))
    new_fields = _fields(new_node) - _fields(old_node) if new else set()
    for index, rule in new.items():
        changes.append(_added(rule["rule"], new_fields)._replace(keys=(keyword, index)))
    if changes:
        yield from changes
    elif as_list(before):
        yield reordered("the CEL rules", before, after)
    else:
        yield no_effect(keyword, before, after)


def _take_pairs(old: _Rules, new: _Rules) -> list[tuple[int, dict[str, Any], dict[str, Any]]]:
    """Pair rules by their expression, then by their message, then if only one of each is left."""
    pairs = []

    def take(identity: Callable[[dict[str, Any]], Any]) -> None:
        waiting = keyed(old, lambda index: str(identity(old[index])))
        for name, index in keyed(new, lambda index: str(identity(new[index]))).items():
            if name in waiting and identity(new[index]):
                pairs.append((index, old.pop(waiting[name]), new.pop(index)))

    take(lambda rule: sorted(rule.items()))
    take(lambda rule: rule["rule"])
    take(lambda rule: rule.get("message"))
    take(lambda rule: len(old) == len(new) == 1)
    return sorted(pairs, key=lambda pair: pair[0])


def _edits(old: dict[str, Any], new: dict[str, Any]) -> Iterator[Change]:
    for key, before, after in changed_keys(old, new):
        if key == "rule":
            yield edited("cel-rule-changed", "review", "the rule", before, after)
        elif key in _REPORTING:
            yield edited("cel-message-changed", "compatible", f"a rule's {key}", before, after)
        else:
            yield edited("cel-rule-changed", "review", f"a rule's {key}", before, after)


def _added(rule: str, new_fields: set[tuple[str | int, ...]]) -> Change:
    """A rule that reads a new field may leave every older object alone."""
    named = {keys[-1] for keys in new_fields}.intersection(re.findall(r"\.\??(\w+)", rule))
    verdict: Verdict = "review" if named else "breaking"
    effect = "and reads a new field" if named else "so objects that fail it are rejected"
    return Change(
        "cel-rule-added", verdict, f"the rule {quote(rule)} was added, {effect}", new=rule
    )


def _fields(node: Schema) -> set[tuple[str | int, ...]]:
    return {keys for keys, _ in walk(node) if keys[-2:-1] == ("properties",)}
