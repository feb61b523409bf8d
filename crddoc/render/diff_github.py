"""A diff as GitHub Actions annotations."""

from collections.abc import Iterator
from typing import Literal

from crddoc.diff.entries import Entry, entries, wordings
from crddoc.diff.result import DiffResult
from crddoc.render import diff_summary as summary
from crddoc.render.github import Annotation, log_line, render_annotations
from crddoc.render.style import plural
from crddoc.render.words import marked_words

_Level = Literal["error", "warning", "notice"]


def render_github(result: DiffResult, fail_on: str, on_lost: bool = False) -> str:
    lines = (
        *summary.remarks(result),
        summary.wording_line(result),
        summary.loss_warning(result),
        f"{result.verdict}: {summary.headline(result)}",
    )
    commands = render_annotations(annotations(result, fail_on, on_lost))
    return commands + "".join(map(log_line, filter(None, lines)))


def annotations(result: DiffResult, fail_on: str, on_lost: bool = False) -> Iterator[Annotation]:
    """Worst first. What fails the run is an error; edited and added wording is not annotated."""
    for entry in entries(result.crds):
        change = entry.change
        level: _Level = "warning" if change.fails("breaking") else "notice"
        texts = summary.long_texts(change)
        text = summary.sentence(entry) + (f"\n{marked_words(*texts)}" if texts else "")
        yield _annotation("error" if change.fails(fail_on) else level, entry, text)
    for entry in wordings(result.crds):
        if entry.change.kind == "description-lost":
            level = "error" if entry.change.fails(fail_on, on_lost) else "warning"
            yield _annotation(level, entry, f"the description was lost\n{entry.change.old}")
    for drift in result.stale:
        yield Annotation("warning", drift.message, drift.file, drift.line, title="stale CRD")


def _annotation(level: _Level, entry: Entry, text: str) -> Annotation:
    places = entry.across_versions
    first, *others = (f"{crd.name} {summary.where(change)}".rstrip() for crd, change in places)
    if others:
        text += f"\nLikewise at {plural(len(others), 'other place')}:\n" + "\n".join(others)
    title = f"{entry.change.verdict}: {entry.change.kind}"
    return Annotation(level, f"{first}: {text}", *_anchor(entry), title=title)


def _anchor(entry: Entry) -> tuple[str, int]:
    """The Go, because reviewers see generated files folded."""
    if go_lines := entry.go_lines:
        return go_lines[0].file, go_lines[0].line
    crd, change = entry.places[0]
    return crd.file, change.line if crd.head_files else 0  # a line of the base marks something else
