"""A diff for a person at a terminal. The verdict comes last, where the eye lands."""

from collections.abc import Iterable, Iterator

from crddoc.diff.result import Change, CrdDiff, Result, Verdict
from crddoc.render import diff_summary as summary
from crddoc.render.style import Colour, Style, plural
from crddoc.render.words import marked_words

_TEXTS_SHOWN = 200
_PLACES_SHOWN = 3
_LOST_PLACES_SHOWN = 10
_FILES_SHOWN = 3
_COLOURS: dict[Verdict, Colour] = {"breaking": "red", "review": "yellow", "compatible": "cyan"}


def render_text(result: Result, style: Style, verbose: bool) -> str:
    wordings = summary.wordings(result.crds)
    shown = wordings if verbose else wordings[:_TEXTS_SHOWN]
    blocks: list[Iterable[str]] = [_wording(wording, style, verbose) for wording in shown]
    if hidden := len(wordings) - len(shown):
        blocks.append([f"and {plural(hidden, 'more changed text')} (--verbose lists them)"])
    blocks += [_crd(crd, style, verbose) for crd in result.crds]
    lines = [line for block in blocks for line in (*block, "")]
    lines += [style(summary.unused_line(accept)) for accept in result.unused_accepts]
    if counts := summary.wording_line(result):
        lines.append(counts)
    if loss := summary.loss_warning(result):
        lines.append(style(loss, "red", bold=True))
    lines.append(f"{_verdict(result.verdict, style)}: {style(summary.headline(result), bold=True)}")
    return "\n".join(lines) + "\n"


def _verdict(verdict: Verdict, style: Style) -> str:
    return style(verdict, _COLOURS.get(verdict, "green"), bold=True)


def _crd(crd: CrdDiff, style: Style, verbose: bool) -> Iterator[str]:
    yield f"{style(crd.name, bold=True)}: {_verdict(crd.verdict, style)}"
    moved = crd.base_files != crd.head_files
    for side, files in (("from", crd.base_files if moved else []), ("file", crd.head_files)):
        shown = files if verbose else files[:_FILES_SHOWN]
        yield from (f"  {side} {style(file)}" for file in shown)
        if hidden := len(files) - len(shown):
            yield f"       and {plural(hidden, 'more file')}"
    for side, digest in (("base", crd.base_digest), ("head", crd.head_digest)):
        yield f"  {side} {f'sha256:{digest}' if digest else 'absent'}"
    yield f"  size {summary.sizes(crd)}"
    for changes in summary.by_cause(crd):
        first = changes[0]
        yield f"  {_verdict(first.verdict, style)}[{first.kind}]: {style(summary.sentence(first))}"
        if texts := summary.long_texts(first):
            yield f"    {marked_words(*texts, style)}"
        yield from (f"    {_place(crd, change, style)}" for change in changes)


def _place(crd: CrdDiff, change: Change, style: Style) -> str:
    place = f"{style(crd.file)}:{change.line} {style(summary.where(change), bold=True)}"
    return f"{style('-->', 'blue')} {place}".rstrip()


def _wording(wording: summary.TextChange, style: Style, verbose: bool) -> Iterator[str]:
    is_lost = wording.kind == "description-lost"
    places = wording.places
    label = style(wording.kind, "red" if is_lost else "green", bold=True)
    yield f"{label}: {marked_words(wording.old, wording.new, style)}"
    shown = places if verbose else places[: _LOST_PLACES_SHOWN if is_lost else _PLACES_SHOWN]
    yield from (f"  {_place(crd, change, style)}" for crd, change in shown)
    if hidden := len(places) - len(shown):
        yield f"      and {plural(hidden, 'more place')} (--verbose lists them)"
