"""Word-level differences between two texts."""

import re
from typing import Literal, NamedTuple

from crddoc.phrasing import shared_length
from crddoc.render.style import Colour, Style

_CONTEXT_WORDS = 8
# difflib is quadratic at worst; past this, the changed middle is shown as one replacement.
_MOST_ALIGNED_WORDS = 2000
_VISIBLE_SPACE = str.maketrans({" ": "·", "\n": "↵", "\t": "→", "\r": "␍", "\xa0": "⍽"})

_Kind = Literal["same", "removed", "added"]
_MARKS: dict[_Kind, tuple[str, Colour | None]] = {
    "same": ("{}", None),
    "removed": ("[-{}-]", "red"),
    "added": ("{{+{}+}}", "green"),
}


class Segment(NamedTuple):
    kind: _Kind
    text: str


def word_diff(old: str, new: str) -> list[Segment]:
    """Segments to join with spaces. White space is made visible when nothing else differs."""
    before, after = old.split(), new.split()
    spacing_only = before == after
    if spacing_only:
        before, after = re.findall(r"\S+|\s+", old), re.findall(r"\S+|\s+", new)
    blocks = _blocks(before, after)
    segments = []
    for index, (kind, words) in enumerate(blocks):
        if kind == "same":
            words = _shortened(" ".join(words).split(), index > 0, index < len(blocks) - 1)
        text = " ".join(words)
        if spacing_only and kind != "same":
            text = text.translate(_VISIBLE_SPACE)
        if text:
            segments.append(Segment(kind, text))
    return segments


def _blocks(before: list[str], after: list[str]) -> list[tuple[_Kind, list[str]]]:
    from difflib import SequenceMatcher

    start = shared_length(before, after)
    end = shared_length(before[start:][::-1], after[start:][::-1])
    old, new = before[start : len(before) - end], after[start : len(after) - end]
    blocks: list[tuple[_Kind, list[str]]] = [("same", before[:start])]
    if max(len(old), len(new)) > _MOST_ALIGNED_WORDS:
        blocks += [("removed", old), ("added", new)]
    else:
        for tag, first, stop, new_first, new_stop in SequenceMatcher(None, old, new).get_opcodes():
            if tag == "equal":
                blocks.append(("same", old[first:stop]))
            else:
                blocks += [("removed", old[first:stop]), ("added", new[new_first:new_stop])]
    blocks.append(("same", before[len(before) - end :]))
    return [block for block in blocks if block[1]]


def _shortened(words: list[str], follows_change: bool, precedes_change: bool) -> list[str]:
    head = _CONTEXT_WORDS if follows_change else 0
    tail = _CONTEXT_WORDS if precedes_change else 0
    if len(words) <= head + tail + 1:
        return words
    return [*words[:head], "…", *words[len(words) - tail :]]


def marked_words(old: str, new: str, style: Style | None = None) -> str:
    """One printable line in the manner of `git diff --word-diff`: `[-old-] {+new+}`."""
    style = style or Style()
    marked = []
    for kind, text in word_diff(old, new):
        form, colour = _MARKS[kind]
        marked.append(style(form.format(text), colour) if colour else style(text))
    return " ".join(marked)
