"""`temporary-note`: a comment that calls something temporary, and not what will end it."""

import re
from collections.abc import Iterator
from functools import cache

from crddoc.errors import MissingFileError, ReadError
from crddoc.findings import Finding, Outcome, Tally, skip_unreadable
from crddoc.project import Project
from crddoc.readers.go.attachment import comment_runs
from crddoc.readers.go.generated import generator_of
from crddoc.readers.go.syntax import parse
from crddoc.readers.prose import ProseComment, prose_comment, sentences
from crddoc.rules.comments.temporary_history import first_written
from crddoc.rules.comments.temporary_wording import endless_notes, may_hold_note

# Each date costs a search of the history.
_MOST_DATED = 50
_CONTEXT_WORDS = 3
_CONTEXT_LENGTH = 100


def check(project: Project) -> Iterator[Outcome]:
    changes = project.changes
    dated = 0
    for path in project.go_paths:
        if changes and path not in changes.paths:
            continue
        try:
            notes = list(_notes_in(project, path))
        except MissingFileError:
            continue
        except ReadError as error:
            yield skip_unreadable(error)
            continue
        for comment, match in notes:
            wording = _in_context(match)
            message = f'"{wording}" names no version, date or issue that will end it'
            if changes and (dated := dated + 1) <= _MOST_DATED:
                date = first_written(changes, path, wording)
                message += f"; first written {date}" if date else ""
            yield Finding(
                path,
                comment.line_at(match.start()),
                message,
                (wording,),
                advice="Link the issue that will end it, or drop the words if it is to stay.",
                end_line=comment.line_at(match.end()),
            )
    if project.go_paths:  # files, for most are ruled out without counting their comments
        yield Tally("go_files", len(project.go_paths), second_to="crds")


def _notes_in(project: Project, path: str) -> Iterator[tuple[ProseComment, re.Match[str]]]:
    """The first note of each comment, of those on touched lines."""
    source = project.tree.source(path)
    if not may_hold_note(source) or generator_of(source):
        return
    lines = [*source.split(b"\n"), b""]
    touched = cache(project.changes.touched_lines) if project.changes else None
    for run in comment_runs(parse(project.tree, path)):
        comment = prose_comment(path, "", run)
        next_line = lines[comment.lines[-1]].decode(errors="replace")
        for match in endless_notes(comment.text, next_line):
            spanned = range(comment.line_at(match.start()), comment.line_at(match.end()) + 1)
            if touched is None or any(number in touched(path) for number in spanned):
                yield comment, match
                break


def _in_context(match: re.Match[str]) -> str:
    """A wording with a few words of its sentence on either side."""
    start, end = match.span()
    offset = max(start - _CONTEXT_LENGTH, 0)
    near = list(sentences(match.string[offset : end + _CONTEXT_LENGTH]))
    first = next(sentence for sentence in near if offset + sentence.end > start)
    last = next(sentence for sentence in near if offset + sentence.end >= end)
    before = match.string[offset + first.start : start]
    after = match.string[end : offset + last.end].rstrip(".!?")
    head = re.search(rf"(?:\S++\s*+){{0,{_CONTEXT_WORDS}}}\Z", before)
    tail = re.match(rf"\S*+(?:\s++\S++){{0,{_CONTEXT_WORDS}}}", after)
    return " ".join(f"{head[0] if head else ''}{match[0]}{tail[0] if tail else ''}".split())


SUMMARY = "A comment that says 'for now' with nothing to end it"
WHY = (
    "'For now' stays true for years, and the next reader cannot tell whether its reason has "
    "passed. A version, a date or an issue says when to come back."
)
