"""Why the API server refuses a CEL rule, where its text and its place show that."""

from collections.abc import Iterator
from typing import Any

from crddoc.phrasing import quote
from crddoc.regexes import lazy_regex
from crddoc.schema.keywords import EMBEDDED, RULES
from crddoc.schema.server.cel import certain_error, reads_old_self
from crddoc.schema.server.paths import field_at
from crddoc.schema.server.refusal import Refusal
from crddoc.schema.walk import Schema

_LINE_BREAK = lazy_regex("[\n\r]")


def rule_refusals(node: Schema, is_root: bool, in_unkeyed_list: bool) -> Iterator[Refusal]:
    """For a node whose rules are well-formed."""
    subject = node | {EMBEDDED: True} if is_root else node
    for index, entry in enumerate(node[RULES]):
        faults = [*_text_faults(entry), *_meaning_faults(entry, subject, in_unkeyed_list)]
        for key, fault in faults:
            yield Refusal((RULES, index, key), f"the rule {quote(entry['rule'])} {fault}")


def _text_faults(entry: dict[str, Any]) -> Iterator[tuple[str, str]]:
    rule, message = entry["rule"].strip(), (entry.get("message") or "").strip()
    if not rule:
        yield "rule", "is empty"
    for key in ("message", "messageExpression"):
        if (entry.get(key) or "").isspace():
            yield key, f"has a blank {key}"
    if _LINE_BREAK.search(message):
        yield "message", "has a message with a line break"
    if _LINE_BREAK.search(rule) and not message:
        yield "rule", "has a line break, and so needs a message"


def _meaning_faults(
    entry: dict[str, Any], node: Schema, in_unkeyed_list: bool
) -> Iterator[tuple[str, str]]:
    if error := certain_error(entry["rule"], node):
        yield "rule", error
    if error := certain_error(entry.get("messageExpression") or "", node):
        yield "messageExpression", f"has a messageExpression that {error}"
    path = entry.get("fieldPath")
    if path and field_at(path, node) is None:
        yield "fieldPath", f"has the fieldPath {quote(path)}, which leads to no field"
    if not reads_old_self(entry["rule"]):
        if entry.get("optionalOldSelf") is not None:
            yield "optionalOldSelf", "sets optionalOldSelf, but does not read oldSelf"
    elif in_unkeyed_list:
        yield "rule", "reads oldSelf within a list whose items have no keys to pair them by"
