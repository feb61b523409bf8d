"""Turns a doc comment, or the blocks of a README, into statements."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crddoc.readers.markdown.blocks import Block
from crddoc.rules.sanitisers.text.doclist import Bullet, Paragraph
from crddoc.rules.sanitisers.text.grammar import EDITS, SANITISES, Mood, sentences, verb_mood
from crddoc.rules.sanitisers.text.wording import Statement


class Passage(NamedTuple):
    """A README, split into the part about sanitising and the rest."""

    about: list[Statement]
    elsewhere: list[Statement]


def _sentences(text: str, line: int) -> Iterator[tuple[str, int]]:
    position = 0
    for start, sentence in sentences(text):
        line += text.count("\n", position, start)
        position = start
        yield sentence, line


def doc_statements(parts: Sequence[Paragraph]) -> list[Statement]:
    found: list[Statement] = []
    for part in parts:
        for sentence, line in _sentences(part.text, part.line):
            found.append(Statement(sentence, line, verb_mood(sentence) or "reason"))
        if not part.bullets or (role := part.role) in ("conditions", "unrelated"):
            continue
        if part.text and found[-1].mood == "reason" and not SANITISES.search(found[-1].text):
            found[-1] = found[-1]._replace(mood="edit")  # "For Pods:"
        parents = [len(found) - 1 if part.text else None]
        for bullet, following in zip(part.bullets, [*part.bullets[1:], None], strict=True):
            del parents[bullet.depth + 1 :]
            above = found[parents[-1]] if bullet.depth and parents[-1] is not None else None
            is_kept = (verb_mood(above.text) or above.mood) == "keep" if above else role == "kept"
            is_claim = role == "steps" and not (following and following.depth > bullet.depth)
            mood: Mood = "keep" if is_kept else "edit"
            found.append(Statement(bullet.text, bullet.line, mood, True, is_claim, parents[-1]))
            parents.append(len(found) - 1)
    return found


def speaks_of_sanitising(blocks: Sequence[Block]) -> bool:
    return any(
        SANITISES.search(block.text) for block in blocks if block.kind not in ("code", "html")
    )


def passage(blocks: Sequence[Block], function: str) -> Passage:
    """With no word of sanitising or of the function, the whole text is the passage."""
    blocks = [_without_tags(block) for block in blocks]
    is_about = _about(blocks, function)
    is_whole = not any(is_about)
    found = Passage([], [])
    mood: Mood = "edit"
    for index, block in enumerate(blocks):
        is_item = block.kind in ("row", "code") or (block.kind == "paragraph" and block.depth > 0)
        side = found.about if is_whole or is_about[index] else found.elsewhere
        for sentence, line in _sentences(block.text, block.line):
            # A numbered paragraph is prose for all that.
            is_short = is_item and len(block.text) < 2 * len(sentence) + 200
            side.append(Statement(sentence, line, mood if is_item else "edit", is_short))
        if not is_item:
            lead_in = Paragraph(block.text, block.line, [Bullet("", 0, "", 0)])
            is_heading = block.kind == "heading" or block.text.endswith(":")
            mood = "keep" if is_heading and lead_in.role == "kept" else "edit"
    return found


def _without_tags(block: Block) -> Block:
    if block.kind != "html":
        return block
    hidden = re.compile(r"<!--.*?(?:-->|\Z)|<[^<>]*>", re.DOTALL)
    return block._replace(text=hidden.sub(lambda tag: " " + "\n" * tag[0].count("\n"), block.text))


def _about(blocks: Sequence[Block], function: str) -> list[bool]:
    """Marks each section headed by the word, and each block that has it, with what follows on."""
    marks = []
    section = 0  # the level of the heading that has the word
    opener: Block | None = None
    name = re.compile(rf"\b{re.escape(function)}\b")
    for block in blocks:
        has_word = block.kind != "code" and bool(
            SANITISES.search(block.text) or name.search(block.text)
        )
        if block.kind == "heading":
            opener = None
            if not section or block.depth <= section:
                section = block.depth if has_word else 0
        elif opener and _follows_on(block, opener):
            pass
        else:
            opener = block if has_word else None
        marks.append(bool(section or opener))
    return marks


def _follows_on(block: Block, opener: Block) -> bool:
    if block.depth != opener.depth:
        return block.depth > opener.depth
    if block.opens_item or opener.kind == "row":
        return False
    return block.kind != "paragraph" or bool(EDITS.search(block.text))
