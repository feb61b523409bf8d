"""Judges changes to the CEL rules of a node. Rules are matched, never evaluated."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from crddoc.diff.judges.trail import Spot
from crddoc.diff.matching import changed_keys, take_pairs
from crddoc.diff.result import Change, Verdict, edited, reordered, unrecognised
from crddoc.phrasing import quote
from crddoc.readers.yaml import as_list, dig
from crddoc.schema.compare import ABSENT
from crddoc.schema.keywords import RULES
from crddoc.schema.server.cel import names_read
from crddoc.schema.strip import canonical
from crddoc.schema.walk import Schema, walk

_REPORTING = ("message", "messageExpression", "reason", "fieldPath")


class _Entry(NamedTuple):
    position: int
    body: dict[str, Any]


def judge_rules(spot: Spot) -> Iterator[Change]:
    old, new = _entries(spot.old), _entries(spot.new)
    if not all(isinstance(dig(entry.body, "rule"), str) for entry in old + new):
        yield unrecognised(spot.keyword, spot.old, spot.new)
        return
    changes = [change for was, now in _take_pairs(old, new) for change in _edits(was, now)]
    changes += [_removed(entry) for entry in old]
    changes += [_added(entry, spot) for entry in new]
    if changes:
        yield from changes
    elif as_list(spot.old):
        yield reordered("the CEL rules", spot.old, spot.new)
    else:
        yield spot.no_effect()


def _entries(rules: Any) -> list[_Entry]:
    return [_Entry(position, body) for position, body in enumerate(as_list(rules))]


def _take_pairs(old: list[_Entry], new: list[_Entry]) -> list[tuple[_Entry, _Entry]]:
    """Pair rules by their expression, then by their message, then if only one of each is left."""
    pairs = take_pairs(old, new, lambda entry: canonical(entry.body))
    pairs += take_pairs(old, new, lambda entry: entry.body["rule"])
    pairs += take_pairs(old, new, lambda entry: str(entry.body.get("message") or id(entry)))
    if len(old) == len(new) == 1:
        pairs.append((old.pop(), new.pop()))
    return sorted(pairs, key=lambda pair: pair[1].position)


def _edits(was: _Entry, now: _Entry) -> Iterator[Change]:
    for key, old, new in changed_keys(was.body, now.body):
        subject = "the rule" if key == "rule" else f"a rule's {key}"
        change = edited("cel-rule-changed", "review", subject, old, new)
        if key == "rule" and now.body.get("message"):
            change = change._replace(message=f"{change.message} ({quote(now.body['message'])})")
        if key in _REPORTING:
            change = change._replace(kind="cel-message-changed", verdict="compatible")
        if key == "messageExpression" and new is not ABSENT:
            change = change.doubted("only a CEL compiler can tell whether the server accepts that")
        yield change._replace(keys=(RULES, now.position))


def _removed(entry: _Entry) -> Change:
    rule = entry.body["rule"]
    message = f"{_spelled(entry)} was removed"
    if _is_immutability(rule):
        message = "it is no longer immutable"
    return Change("cel-rule-removed", "compatible", message, old=rule)


def _added(entry: _Entry, spot: Spot) -> Change:
    """A rule that reads a new field may leave every older object alone."""
    rule = entry.body["rule"]
    new_fields = {keys[-1] for keys in _fields(spot.after.node) - _fields(spot.before.node)}
    reads_new_field = not new_fields.isdisjoint(names_read(rule))
    verdict: Verdict = "review" if reads_new_field else "breaking"
    effect = "and reads a new field" if reads_new_field else "so objects that fail it are rejected"
    message = f"{_spelled(entry)} was added, {effect}"
    if _is_immutability(rule):
        message = "it is now immutable, so updates that change it are rejected"
    return Change("cel-rule-added", verdict, message, new=rule, keys=(RULES, entry.position))


def _spelled(entry: _Entry) -> str:
    rule, message = entry.body["rule"], entry.body.get("message")
    return f"the rule {quote(rule)}" + (f" ({quote(message)})" if message else "")


def _is_immutability(rule: str) -> bool:
    return "".join(rule.split()) in ("self==oldSelf", "oldSelf==self")


def _fields(node: Schema) -> set[tuple[str | int, ...]]:
    return {keys for keys, _ in walk(node) if keys[-2:-1] == ("properties",)}
