"""A diff as GitHub Actions annotations."""

from collections.abc import Iterator
from typing import Literal

from crddoc.diff.result import VERDICTS, Change, CrdDiff, Result
from crddoc.render import diff_summary as summary
from crddoc.render.github import Annotation, log_line, render_annotations
from crddoc.render.style import plural
from crddoc.render.words import marked_words

_Level = Literal["error", "warning", "notice"]


def render_github(result: Result, fail_on: str, on_lost: bool = False) -> str:
    lines = (
        summary.wording_line(result),
        summary.loss_warning(result),
        f"{result.verdict}: {summary.headline(result)}",
    )
    commands = render_annotations(annotations(result, fail_on, on_lost))
    return commands + "".join(map(log_line, filter(None, lines)))


def annotations(result: Result, fail_on: str, on_lost: bool = False) -> Iterator[Annotation]:
    """Worst first. What fails the run is an error; edited and added wording is not annotated."""
    causes = [(crd, changes) for crd in result.crds for changes in summary.by_cause(crd)]
    causes.sort(key=lambda pair: -VERDICTS.index(pair[1][0].verdict))
    for crd, changes in causes:
        first = changes[0]
        level: _Level = "warning" if first.fails("breaking") else "notice"
        texts = summary.long_texts(first)
        text = summary.sentence(first) + (f"\n{marked_words(*texts)}" if texts else "")
        places = [(crd, change) for change in changes]
        yield _annotation("error" if first.fails(fail_on) else level, places, text)
    for wording in summary.wordings(result.crds):
        if wording.kind == "description-lost":
            fails = any(change.fails(fail_on, on_lost) for _, change in wording.places)
            level = "error" if fails else "warning"
            yield _annotation(level, wording.places, f"the description was lost\n{wording.old}")


def _annotation(level: _Level, places: list[tuple[CrdDiff, Change]], text: str) -> Annotation:
    first, *others = (f"{crd.name} {summary.where(change)}".rstrip() for crd, change in places)
    if others:
        text += f"\nLikewise at {plural(len(others), 'other place')}:\n" + "\n".join(others)
    crd, change = places[0]
    line = change.line if crd.head_files else 0  # a line of the base would mark something else
    title = f"{change.verdict}: {change.kind}"
    return Annotation(level, f"{first}: {text}", crd.file, line, title=title)
