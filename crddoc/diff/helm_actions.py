"""Reads a CRD that is a Helm template, and compares the actions that masking takes out."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from crddoc.diff.inventory import Source
from crddoc.diff.result import Change, edit, quote
from crddoc.diff.values import keyed
from crddoc.readers.helm.inputs import input_digests
from crddoc.readers.helm.masking import PLACEHOLDER, MaskedAction, block_starts, mask_actions
from crddoc.readers.yaml import Keys, Positions, key_path, load
from crddoc.schema.compare import ABSENT

PRINTED = "«template»"  # stands for whatever an action prints within a line


class Placed(NamedTuple):
    """An action, or the text of a branch that YAML would let a later one overwrite."""

    text: str
    at: str  # the key it stands at or before, which no change of wording moves
    reads: dict[str, str]
    reaches_spec: bool
    line: int


def unmasked(text: str) -> str:
    """Masked text in which an action's length no longer shows."""
    return re.sub(f"{PLACEHOLDER}+ *(?=\n)|{PLACEHOLDER}+", PRINTED, text)


def read_template(source: Source) -> tuple[Any, list[Placed]]:
    """The document without its actions, and those actions."""
    document = source.document
    masked, actions = mask_actions(document.text, document.first_line)
    masked = unmasked(masked)
    data = load(masked, document.file, document.first_line)
    entries = list(_entries(Positions(masked).root, ()))
    keys = [(node.start_mark.line + document.first_line, at) for at, node, _ in entries]
    found = [(text, "", True, document.first_line) for text in source.outer_actions]
    found += _placed([a for a in actions if a.role != "comment"], keys)
    for at, key, overwritten in entries:
        if overwritten:
            text = masked[key.start_mark.index : overwritten.end_mark.index]
            line = key.start_mark.line + document.first_line
            found.append((" ".join(text.split()), _spelled(at), not _is_metadata(at), line))
    return data, [
        Placed(text, at, input_digests(source.side.tree, document.file, [text]), reaches, line)
        for text, at, reaches, line in found
    ]


def _entries(node: yaml.Node, keys: Keys) -> Iterator[tuple[Keys, yaml.Node, yaml.Node | None]]:
    """Each key but descriptions, in order, with its value if the same key comes again."""
    if isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            if isinstance(item, yaml.ScalarNode):
                yield (*keys, index), item, None
            yield from _entries(item, (*keys, index))
    elif isinstance(node, yaml.MappingNode):
        last = {key.value: key for key, _ in node.value}
        for key, value in node.value:
            is_text = key.value == "description" and isinstance(value, yaml.ScalarNode)
            is_last = last[key.value] is key
            if not (is_text and is_last):
                yield (*keys, key.value), key, None if is_last else value
                yield from _entries(value, (*keys, key.value))


def _placed(
    actions: list[MaskedAction], keys: list[tuple[int, Keys]]
) -> Iterator[tuple[str, str, bool, int]]:
    lines = [line for line, _ in keys]
    last_print = max((action.line for action in actions if action.prints), default=0)
    starts = block_starts(actions)
    # A block reaches the spec if its opening, an `else` or its `end` does.
    reaching = set()
    for action, start in zip(actions, starts, strict=True):
        previous = bisect_right(lines, action.line) - 1
        at = keys[previous][1] if previous >= 0 else ()
        if action.role == "assign" or not _stays_in_metadata(action, at):
            reaching.add(start)
    for action, start in zip(actions, starts, strict=True):
        following = bisect_left(lines, action.line)
        if following == len(keys) and action.line > last_print:
            continue  # it closes this document, or opens the next
        at = keys[following][1] if 0 < following < len(keys) else ()
        yield action.text, _spelled(at), start in reaching, action.line


def _stays_in_metadata(action: MaskedAction, after: Keys) -> bool:
    if not action.prints:
        return _is_metadata(after)
    if action.alone:  # a block that is not indented may just as well be the `spec`
        return _is_metadata(after) and re.search(r"indent\s+[1-9]", action.text) is not None
    return _is_metadata(after) and after != ("metadata", "name")


def _is_metadata(keys: Keys) -> bool:
    return keys[:1] == ("metadata",)


def _spelled(keys: Keys) -> str:
    return key_path(keys).lstrip(".")


def action_changes(old: list[Placed], new: list[Placed]) -> Iterator[Change]:
    for reaches_spec in (True, False):
        before, after = ([a for a in side if a.reaches_spec is reaches_spec] for side in (old, new))
        for message, was, now in _differences(before, after, by_place=reaches_spec):
            change = Change("metadata-changed", "compatible", message, path="metadata")
            if reaches_spec:
                message += ", and what Helm renders may differ"
                place = (now or was or before[0]).at or "spec"
                change = Change("helm-action-changed", "review", message, path=place)
            before_text, after_text = (a.text if a else ABSENT for a in (was, now))
            yield change._replace(old=before_text, new=after_text, line=now.line if now else 0)


def _differences(
    old: list[Placed], new: list[Placed], by_place: bool
) -> Iterator[tuple[str, Placed | None, Placed | None]]:
    before, after = (keyed(side, lambda a: (by_place and a.at, a.text)) for side in (old, new))
    gone = [action for name, action in before.items() if name not in after]
    come = [action for name, action in after.items() if name not in before]
    replaced = keyed(gone, lambda action: action.at)
    for place, now in keyed(come, lambda action: action.at).items():
        was = replaced.pop(place, None)
        yield edit("the template text", was.text if was else ABSENT, now.text), was, now
    for was in replaced.values():
        yield edit("the template text", was.text, ABSENT), was, None
    for name, now in after.items():
        if (was := before.get(name)) and was.reads != now.reads:
            names = sorted({key for key, _ in was.reads.items() ^ now.reads.items()})
            yield f"{quote(now.text)} reads {', '.join(names)}, which changed", was, now


def doubted(change: Change) -> Change:
    """A value that an action prints is unknown, so its change is neither safe nor breaking."""
    is_printed = any(isinstance(v, str) and PRINTED in v for v in (change.old, change.new))
    return change._replace(verdict="review") if is_printed else change
