"""Which comments document a declaration, and their text as Go's `CommentGroup.Text` gives it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from crddoc.regexes import lazy_regex

_COMMENT = lazy_regex(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_DIRECTIVE = lazy_regex(r"//(?:line |extern |export |[a-z0-9]+:[a-z0-9])")

# A text, and its line counted from the declaration's: -1 is the line above.
Located = tuple[str, int]


class Doc(NamedTuple):
    """The comments above one declaration. It holds no absolute line, so it can be shared."""

    lines: tuple[Located, ...]  # the prose, without markers and directives
    markers: tuple[Located, ...]  # without the `+`: the detached group's, then the doc's own
    has_block: bool  # a `/* */` comment is part of the prose


class Groups(NamedTuple):
    trailing: list[Located]  # starts on the line of the code before
    detached: list[list[Located]]
    doc: list[Located]


def split_groups(gap: str, follows_code: bool = True) -> Groups:
    """Group the comments in the gap between two pieces of code, as Go's parser does."""
    previous_end = -gap.count("\n")
    trailing: list[Located] = []
    groups: list[list[Located]] = []
    for comment in _comments(gap, previous_end):
        text, line = comment
        if groups and line <= previous_end + 1:
            groups[-1].append(comment)
        elif follows_code and not groups and line == previous_end:
            trailing.append(comment)
        else:
            groups.append([comment])
        previous_end = line + text.count("\n") if text[1] == "*" else line
    doc = groups.pop() if groups and previous_end == -1 else []
    return Groups(trailing, groups, doc)


def _comments(gap: str, first_line: int) -> list[Located]:
    if "/*" not in gap:  # nearly always, and then a line holds at most one
        lines = enumerate(gap.split("\n"), first_line)
        return [(text.lstrip(" \t;"), line) for line, text in lines if "//" in text]
    comments, position, line = [], 0, first_line
    for match in _COMMENT.finditer(gap):
        line += gap.count("\n", position, match.start())
        position = match.start()
        comments.append((match[0], line))
    return comments


def markers_in(group: list[Located]) -> list[Located]:
    return [
        (text[2:].strip()[1:], line) for text, line in group if "+" in text and _is_marker(text)
    ]


def _is_marker(comment: str) -> bool:
    return comment[1] == "/" and comment[2:].lstrip().startswith("+")


def prose(group: list[Located], keeps_markers: bool = False) -> list[Located]:
    """The lines of a group, with blank ones gone from both ends and single in between."""
    lines: list[Located] = []
    for text, line in _without_delimiters(group, keeps_markers):
        follows_text = lines and lines[-1][0]
        if text or follows_text:
            lines.append((text, line))
    if lines and not lines[-1][0]:
        lines.pop()
    return lines


def _without_delimiters(group: list[Located], keeps_markers: bool) -> Iterator[Located]:
    for comment, line in group:
        if "+" in comment and _is_marker(comment) and not keeps_markers:
            continue
        if comment.startswith("// "):
            yield comment[3:].rstrip(" \t"), line
        elif comment.startswith("/*"):
            texts = enumerate(comment[2:-2].split("\n"), line)
            yield from ((text.rstrip(" \t"), number) for number, text in texts)
        elif not _DIRECTIVE.match(comment):
            yield comment[2:].rstrip(" \t"), line


@lru_cache(maxsize=8192)
def read_doc(gap: bytes, opens_block: bool = False) -> Doc:
    """The doc of the declaration after a gap. `opens_block`: the gap follows `{` or `(`."""
    trailing, detached, doc = split_groups(gap.decode())
    # The generator also takes markers from the group above the doc, if there is one.
    groups_above = [trailing, *detached] if opens_block else detached
    markers = markers_in(groups_above[-1] + doc if groups_above else doc)
    has_block = b"/*" in gap and any(text[1] == "*" for text, _ in doc)
    return Doc(tuple(prose(doc)), tuple(markers), has_block)
