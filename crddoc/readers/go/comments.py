"""Which comments document a declaration, and their text as Go's `CommentGroup.Text` gives it."""

import re
from functools import lru_cache
from typing import NamedTuple

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_DIRECTIVE = re.compile(r"//(?:line |extern |export |[a-z0-9]+:[a-z0-9])")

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
    return [(text[2:].strip()[1:], line) for text, line in group if _is_marker(text)]


def _is_marker(comment: str) -> bool:
    return "+" in comment and comment[1] == "/" and comment[2:].lstrip().startswith("+")


def _is_directive(comment: str) -> bool:
    return comment[2:3] != " " and _DIRECTIVE.match(comment) is not None


def prose(group: list[Located], keeps_markers: bool = False) -> list[Located]:
    """The lines of a group, with blank ones gone from both ends and single in between."""
    lines: list[Located] = []
    for comment, first_line in group:
        if comment[1] == "*":
            texts = comment[2:-2].split("\n")
        elif _is_directive(comment) or (_is_marker(comment) and not keeps_markers):
            continue
        else:
            texts = [comment[2:].removeprefix(" ")]
        for line, text in enumerate(texts, first_line):
            if (text := text.rstrip(" \t")) or (lines and lines[-1][0]):
                lines.append((text, line))
    if lines and not lines[-1][0]:
        lines.pop()
    return lines


@lru_cache(maxsize=8192)
def read_doc(gap: bytes, opens_block: bool = False) -> Doc:
    """The doc of the declaration after a gap. `opens_block`: the gap follows `{` or `(`."""
    trailing, detached, doc = split_groups(gap.decode())
    above = detached[-1] if detached else trailing if opens_block else []
    has_block = b"/*" in gap and any(text[1] == "*" for text, _ in doc)
    return Doc(tuple(prose(doc)), tuple(markers_in(above + doc)), has_block)
