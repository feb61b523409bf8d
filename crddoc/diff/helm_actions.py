"""Reads a CRD that is a Helm template, and compares the actions that masking takes out."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from yaml import ScalarNode, YAMLError

from crddoc.diff.documents import SideDocument
from crddoc.diff.judges.definition import GUARDS
from crddoc.diff.matching import take_pairs
from crddoc.diff.result import Change, edit_in_words
from crddoc.phrasing import quote
from crddoc.readers.helm.inputs import input_digests
from crddoc.readers.helm.masking import PLACEHOLDER, MaskedAction, block_starts, mask_actions
from crddoc.readers.yaml import Keys, Positions, key_path
from crddoc.readers.yaml.positions import YamlEntry
from crddoc.regexes import lazy_regex
from crddoc.schema.compare import ABSENT

PRINTED = "«template»"  # stands for whatever an action prints within a line
# Starting with a plain character makes the search fast.
_PLACEHOLDERS = lazy_regex(f"{PLACEHOLDER}{PLACEHOLDER}*+(?: *+(?=\n))?")
_FIELDS = lazy_regex(r"\n( *+)properties:((?:\n(?: *+\n)*+\1 .*+)++)")


class PlacedAction(NamedTuple):
    """An action, or the text of a branch that YAML would let a later one overwrite."""

    text: str
    place: str  # the key it stands at or before, which no change of wording moves
    reads: dict[str, str]
    reaches_spec: bool
    line: int


def _without_lengths(text: str) -> str:
    """Masked text in which an action's length no longer shows."""
    return _PLACEHOLDERS.sub(PRINTED, text)


def read_template(source: SideDocument) -> tuple[Any, list[PlacedAction]]:
    """The document without its actions, and those actions."""
    document = source.document
    masked, actions = mask_actions(document.text, document.first_line)
    outline = _without_lengths(_outline(masked, document.text))
    masked = _without_lengths(masked)
    data = document.load_masked(masked, actions)
    entries = _entries(outline, masked, document.first_line)
    overwritten = _overwritten(entries)
    landmarks = [entry for entry in entries if entry in overwritten or _is_landmark(entry)]

    placed = [
        PlacedAction(text, "", {}, True, document.first_line) for text in source.outer_actions
    ]
    placed += _place([action for action in actions if action.role != "comment"], landmarks)
    placed += [_as_action(entry, masked) for entry in landmarks if entry in overwritten]
    read = partial(input_digests, source.side.tree, document.file)
    return data, [action._replace(reads=read([action.text])) for action in placed]


def _outline(masked: str, text: str) -> str:
    """With the fields blanked out among which no action stands. They are most of a CRD."""
    pieces, copied, position = [], 0, 0
    while block := _FIELDS.search(masked, position):
        position, end = block.span(2)
        if block[2] == text[position:end]:
            pieces += [masked[copied:position], "\n" * block[2].count("\n")]
            copied = position = end
    return "".join([*pieces, masked[copied:]])


def _entries(outline: str, masked: str, first_line: int) -> list[YamlEntry]:
    """Those of the outline, unless it lacks an anchor or the text of a branch."""
    with suppress(YAMLError):
        entries = list(Positions(outline, first_line).entries())
        if not _overwritten(entries):
            return entries
    return list(Positions(masked, first_line).entries())


def _is_landmark(entry: YamlEntry) -> bool:
    """Whether an action can be placed by an entry: any key but a description, or a scalar item."""
    is_scalar = isinstance(entry.value, ScalarNode)
    if isinstance(entry.keys[-1], int):
        return is_scalar
    return not (is_scalar and entry.keys[-1] == "description")


def _overwritten(entries: list[YamlEntry]) -> set[YamlEntry]:
    """The keys that come again in their mapping, as in the two branches of an `if`."""
    last = {(entry.parent, entry.keys): entry for entry in entries}
    return set(entries) - set(last.values())


def _as_action(branch: YamlEntry, masked: str) -> PlacedAction:
    words = masked[branch.key.start_mark.index : branch.value.end_mark.index].split()
    reaches_spec = not _is_metadata(branch.keys)
    return PlacedAction(" ".join(words), _spelled(branch.keys), {}, reaches_spec, branch.line)


def _place(actions: list[MaskedAction], landmarks: list[YamlEntry]) -> Iterator[PlacedAction]:
    lines = [landmark.line for landmark in landmarks]
    last_print = max((action.line for action in actions if action.prints), default=0)
    in_blocks = list(zip(actions, block_starts(actions), strict=True))

    def reaches_spec(action: MaskedAction) -> bool:
        previous = bisect_right(lines, action.line) - 1
        keys = landmarks[previous].keys if previous >= 0 else ()
        return action.role == "assign" or not _stays_in_metadata(action, keys)

    # A block reaches the spec if its opening, an `else` or its `end` does.
    reaching = {start for action, start in in_blocks if reaches_spec(action)}
    for action, start in in_blocks:
        following = bisect_left(lines, action.line)
        if following == len(landmarks) and action.line > last_print:
            continue  # it closes this document, or opens the next
        keys = landmarks[following].keys if 0 < following < len(landmarks) else ()
        yield PlacedAction(action.text, _spelled(keys), {}, start in reaching, action.line)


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


def action_changes(old: list[PlacedAction], new: list[PlacedAction]) -> Iterator[Change]:
    def changes(in_spec: bool) -> Iterator[Change]:
        return _changes(*([a for a in side if a.reaches_spec == in_spec] for side in (old, new)))

    for change in changes(in_spec=True):
        yield change._replace(message=change.message + ", and what Helm renders may differ")
    for change in changes(in_spec=False):
        is_guard = any(name in f"{change.path} {change.old} {change.new}" for name in GUARDS)
        change = change._replace(kind="metadata-changed", verdict="compatible", path="metadata")
        yield change.doubted("it decides whether the CRD is kept on removal" if is_guard else "")


def _changes(old: list[PlacedAction], new: list[PlacedAction]) -> Iterator[Change]:
    """Within `metadata`, an action that only moved is no change."""
    kept = take_pairs(old, new, lambda action: (action.reaches_spec and action.place, action.text))
    replaced = take_pairs(old, new, lambda action: action.place)
    edits = [(was.text, now) for was, now in replaced] + [(ABSENT, now) for now in new]
    for text, now in sorted(edits, key=lambda pair: pair[1].line):
        yield _change(edit_in_words("the template text", text, now.text), text, now)
    for was in old:
        removal = _change(edit_in_words("the template text", was.text, ABSENT), was.text, was)
        yield removal._replace(new=ABSENT, line=0)
    for was, now in kept:
        if names := sorted({name for name, _ in was.reads.items() ^ now.reads.items()}):
            message = f"{quote(now.text)} reads {', '.join(names)}, which changed"
            yield _change(message, was.text, now)


def _change(message: str, old_text: Any, now: PlacedAction) -> Change:
    change = Change("helm-action-changed", "review", message, old_text, now.text)
    return change._replace(path=now.place or "spec", line=now.line)


def doubted(change: Change) -> Change:
    """A value that an action prints is unknown, so its change is neither safe nor breaking."""
    is_printed = any(isinstance(v, str) and PRINTED in v for v in (change.old, change.new))
    return change._replace(verdict="review") if is_printed else change


def doubted_refusals(refusals: list[Change], actions: list[PlacedAction]) -> list[Change]:
    """What an action within the versions prints or leaves out may be what the server needs."""
    refusals = [change for change in refusals if PRINTED not in change.message]
    if not any(action.place.startswith("spec.versions[") for action in actions):
        return refusals
    unless = ", unless the template renders otherwise"
    return [
        change._replace(verdict="review", message=change.message + unless) for change in refusals
    ]
