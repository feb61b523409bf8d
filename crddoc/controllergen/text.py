"""From a doc comment to a description."""

from functools import lru_cache

from crddoc.controllergen.release import NEWEST, Release
from crddoc.readers.go.comments import Doc, Located
from crddoc.regexes import lazy_regex

# Unicode's Sentence_Terminal, for the scripts that comments are written in.
_TERMINALS = (
    "!.?\u0589\u061f\u06d4\u0964\u0965\u203c\u203d\u2047\u2048\u2049\u3002\uff01\uff0e\uff1f\uff61"
)
_FENCES = ("```", "~~~")
_NOTABLE_STARTS = (*_FENCES, "TODO", "---")
_BROKEN_BYTE = lazy_regex("[\udc80-\udcff]")


def shipped_lines(doc: Doc, release: Release = NEWEST) -> list[Located]:
    """The lines of a doc comment that reach the CRD."""
    lines = list(doc.lines)
    keeps_indentation = release.keeps_line_breaks and not doc.has_block
    if release.trims_comment_lines and not keeps_indentation:
        lines = [(text.strip(), line) for text, line in lines]
    return _without_notes(lines) if release.drops_todo_lines else lines


def _without_notes(lines: list[Located]) -> list[Located]:
    """Outside a code fence, a line with TODO is dropped and one with `---` ends the text."""
    shipped = []
    in_fence = False
    for located in lines:
        if located[0].startswith(_NOTABLE_STARTS):
            if located[0].startswith(_FENCES):
                in_fence = not in_fence
            elif not in_fence and located[0].startswith("TODO"):
                continue
            elif not in_fence:
                break
        shipped.append(located)
    return shipped


def description(doc: Doc, release: Release) -> str:
    lines = [text for text, _ in shipped_lines(doc, release)]
    if not release.drops_todo_lines:
        lines = [text or "\n" for text in lines]  # how these releases write a blank line
    separator = "\n" if release.keeps_line_breaks else " "
    # The generator's detour through JSON and YAML turns U+0085 into a space.
    return separator.join(lines).replace("\x85", " ")


@lru_cache(maxsize=4096)
def truncate(text: str, limit: int, release: Release) -> str:
    """A description under `maxDescLen=limit`, which counts bytes."""
    encoded = text.encode()
    if limit < 0 or len(encoded) <= limit:
        return text
    cut = encoded[:limit].decode(errors="surrogateescape")
    if (last := max(map(cut.rfind, _TERMINALS))) > 0:
        # The generator keeps only the first byte of the terminal.
        return cut[:last] + (cut[last] if cut[last].isascii() else "\ufffd")
    if limit and release.marks_cut_descriptions:
        spaces = [index for index, character in enumerate(cut) if index and character.isspace()]
        cut = (cut[: spaces[-1]] if spaces else cut) + "..."
    return _BROKEN_BYTE.sub("\ufffd", cut)
