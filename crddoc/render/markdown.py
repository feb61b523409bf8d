"""GitHub-flavoured Markdown that quotes strangers' text as text, and fits a job summary."""

import re
from collections.abc import Callable, Sequence

from crddoc.regexes import lazy_regex
from crddoc.render.style import printable
from crddoc.render.words import word_diff

SUMMARY_BYTES = 1 << 20  # GitHub discards the whole of a larger summary

_ACTIVE = lazy_regex(
    r"[\\`*\[\]|~#$]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # inside a word, an underscore is plain
    r"|:(?=[^\s\d]|\d++:)|(?<=www)\."  # bare links and emoji
    r"|^[-+=]",
    re.IGNORECASE,
)
# GitHub finds mentions and addresses after it has undone escapes, so a word joiner parts them.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "@&#8288;"})


def escape(text: str) -> str:
    """One line that shows as it is written, in a paragraph, heading, list item or table cell."""
    return _escape(text.strip(" \t"))


def prose(text: str) -> str:
    """Like `escape`, but what one of our sentences puts in backticks is shown as code."""
    parts = re.split(r"(?<!\S)`([^`]++)`(?!`)", text.strip(" \t"))
    return "".join(code(part) if index % 2 else _escape(part) for index, part in enumerate(parts))


def _escape(text: str) -> str:
    text = _ACTIVE.sub(r"\\\g<0>", printable(text))
    return re.sub(r"^(\d++)([.)])(?=\s|$)", r"\1\\\2", text).translate(_ENTITIES)


def code(text: str) -> str:
    """One line as a code span, which is also safe in a table cell."""
    text = printable(text)
    if not text.strip():
        return ""
    if "|" in text or "<" in text:  # tables and other spans spell `|` differently
        return f"<code>{escape(text)}</code>"
    fence = _fence(text, 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def code_block(text: str, language: str = "") -> str:
    """A fenced block at the left margin, with its line end."""
    fence = _fence(text, 3)
    lines = map(printable, text.removesuffix("\n").split("\n"))
    return "\n".join([fence + language, *lines, fence, ""])


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def changed_words(old: str, new: str) -> str:
    """One line with the removed words struck out and the added ones underlined."""
    forms = {"same": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}
    return " ".join(forms[kind].format(escape(text)) for kind, text in word_diff(old, new))


def fit(blocks: Sequence[str], limit: int, omitted: Callable[[int], str]) -> str:
    """As many whole blocks as fit in `limit` bytes, then `omitted(how many were left out)`.

    Each block ends its own lines and closes what it opens.
    """
    if sum(map(size, blocks)) <= limit:
        return "".join(blocks)
    room = limit - size(omitted(len(blocks)))
    kept = []
    for block in blocks:
        if size(block) <= room:  # one huge block does not crowd out those after it
            kept.append(block)
            room -= size(block)
    return "".join(kept) + omitted(len(blocks) - len(kept))


def size(text: str) -> int:
    return len(text.encode())
