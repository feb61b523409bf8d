"""Resolves the merge conflicts that lie wholly in generated text.

Each side is repaired by itself. Where both then come to the same bytes, nothing that a person
wrote on only one of them is at stake, and those bytes are written. Any other file stays as it is.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

from crddoc.errors import ReadError
from crddoc.files.directory import real_path
from crddoc.files.tree import decode
from crddoc.fix.draft import after
from crddoc.fix.result import Fixed
from crddoc.fix.saved import Rewrite, one_after_another, refusal
from crddoc.fix.splice import Splice
from crddoc.phrasing import quote
from crddoc.project import Project
from crddoc.regexes import lazy_regex
from crddoc.unified_diff import split_lines

_MARKER = lazy_regex(r"([<|=>])\1{6,}+(?:\s|$)")
_OUTSIDE, _OURS, _ANCESTOR, _THEIRS = ">", "<", "|", "="  # each part follows its marker
_MAY_FOLLOW = {_OUTSIDE: _OURS, _OURS: _ANCESTOR + _THEIRS, _ANCESTOR: _THEIRS, _THEIRS: _OUTSIDE}


class _Conflict(NamedTuple):
    """A file with conflict markers, and the rewrite that would take each side."""

    file: str
    line: int  # of the first marker
    ours: Rewrite
    theirs: Rewrite


def through_conflicts(
    project: Project, suspects: Iterable[str], plain: Fixed, repair: Callable[[Project], Fixed]
) -> Fixed:
    """What to do in place of a `plain` run, if a conflict in some files stood in its way."""
    conflicts = _conflicts_among(project, suspects)
    stale = {place.file for finding in plain.report.findings for place in finding.related}
    if (plain.unreadable | stale).isdisjoint(conflict.file for conflict in conflicts):
        return plain

    def repaired(side: list[Rewrite]) -> Fixed:
        fixed = repair(after(project, side))
        return fixed._replace(rewrites=one_after_another(side, fixed.rewrites))

    ours = repaired([conflict.ours for conflict in conflicts])
    theirs = repaired([conflict.theirs for conflict in conflicts])
    refusals = list(_unresolved(conflicts, ours.rewrites, theirs.rewrites))
    in_go = [error for error in refusals if error.file.endswith(".go")]  # the rest may follow
    both = ours._replace(rewrites=_agreed(ours.rewrites, theirs.rewrites))
    return both.failing_with([*theirs.report.failures, *(in_go or refusals)])


def _conflicts_among(project: Project, files: Iterable[str]) -> list[_Conflict]:
    found = {}
    for file in sorted(files):
        with suppress(ReadError):  # the check has said why, if it matters
            text = decode(project.tree.read(file), file)
            if conflict := _conflict(real_path(file, project.root), text):
                found[conflict.file] = conflict
    return list(found.values())


def _conflict(file: str, text: str) -> _Conflict | None:
    lines: list[tuple[str, str]] = []  # each with the part that it is in
    part, first_marker = _OUTSIDE, 0
    for number, line in enumerate(split_lines(text), 1):
        if _MARKER.match(line) and line[0] in _MAY_FOLLOW[part]:
            part, first_marker = line[0], first_marker or number
        else:
            lines.append((part, line))
    if part != _OUTSIDE or not first_marker:
        return None

    def taking(side: str) -> Rewrite:
        taken = "".join(line for part, line in lines if part in (_OUTSIDE, side))
        return Rewrite(file, text, [Splice(0, len(text), taken)], named=("the merge conflict",))

    return _Conflict(file, first_marker, taking(_OURS), taking(_THEIRS))


def _agreed(ours: Sequence[Rewrite], theirs: Sequence[Rewrite]) -> list[Rewrite]:
    """The rewrites that both sides have come to, with what they change in either."""
    others = {(one.file, one.new): one for one in theirs}
    return [
        one._replace(diffs=one.diffs + other.diffs)
        for one in ours
        if (other := others.get((one.file, one.new)))
    ]


def _unresolved(
    conflicts: list[_Conflict], ours: Sequence[Rewrite], theirs: Sequence[Rewrite]
) -> Iterator[ReadError]:
    texts = [{one.file: one.new for one in side} for side in (ours, theirs)]
    for file, line, *_ in conflicts:
        pairs = zip_longest(*(split_lines(side[file]) for side in texts), fillvalue="")
        if differing := next((pair for pair in pairs if pair[0] != pair[1]), None):
            first, second = (quote(one.strip()) for one in differing)
            reason = f"resolve its merge conflict, {first} or {second}, and run `crddoc fix` again"
            yield refusal(file, reason, line)
