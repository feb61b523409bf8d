"""A diff for a person at a terminal. The verdict comes last, where the eye lands."""

from collections.abc import Iterable, Iterator

from crddoc.diff.entries import Entry, Sighting, entries, wordings
from crddoc.diff.result import CrdDiff, DiffResult, Verdict
from crddoc.render import diff_summary as summary
from crddoc.render.style import Colour, Style, plural
from crddoc.render.words import marked_words

_TEXTS_SHOWN = 200
_FEW, _MANY = 3, 10  # how many files or places are shown: many, where a user may lose something
_COLOURS: dict[Verdict, Colour] = {"breaking": "red", "review": "yellow", "compatible": "cyan"}


def render_text(result: DiffResult, style: Style, verbose: bool) -> str:
    writer = _Writer(result, style, verbose)
    return "".join(line + "\n" for line in writer.lines())


class _Writer:
    def __init__(self, result: DiffResult, style: Style, verbose: bool) -> None:
        self._result = result
        self._style = style
        self._verbose = verbose
        self._names_kinds = len({crd.name for crd in result.crds}) > 1

    def lines(self) -> Iterator[str]:
        result = self._result
        texts = wordings(result.crds)
        shown = texts if self._verbose else texts[:_TEXTS_SHOWN]
        blocks: list[Iterable[str]] = list(map(self._wording, shown))
        if hidden := len(texts) - len(shown):
            blocks.append([f"and {plural(hidden, 'more changed text')} (--verbose lists them)"])
        blocks += map(self._crd, result.crds)
        blocks += map(self._entry, entries(result.crds))
        for block in blocks:
            yield from (*block, "")
        yield from self._closing()

    def _closing(self) -> Iterator[str]:
        result, style = self._result, self._style
        yield from self._first(list(map(style, summary.remarks(result))), _MANY, "remark")
        stale = [style(f"stale: {summary.stale_line(one)}", "yellow") for one in result.stale]
        yield from self._first(stale, _MANY, "stale place")
        if counts := summary.wording_line(result):
            yield counts
        if loss := summary.loss_warning(result):
            yield style(loss, "red", bold=True)
        yield f"{self._verdict(result.verdict)}: {style(summary.headline(result), bold=True)}"

    def _verdict(self, verdict: Verdict) -> str:
        return self._style(verdict, _COLOURS.get(verdict, "green"), bold=True)

    def _crd(self, crd: CrdDiff) -> Iterator[str]:
        style = self._style
        yield f"{style(crd.name, bold=True)}: {self._verdict(crd.verdict)}"
        moved = crd.base_files != crd.head_files
        for side, files in (("from", crd.base_files if moved else []), ("file", crd.head_files)):
            yield from self._first([f"  {side} {style(file)}" for file in files], _FEW, "file")
        for side, digest in (("base", crd.base_digest), ("head", crd.head_digest)):
            yield f"  {side} {f'sha256:{digest}' if digest else 'absent'}"
        yield f"  size {summary.sizes(crd)}"

    def _entry(self, entry: Entry) -> Iterator[str]:
        change, style = entry.change, self._style
        yield f"{self._verdict(change.verdict)}[{change.kind}]: {style(summary.sentence(entry))}"
        if texts := summary.long_texts(change):
            yield f"  {marked_words(*texts, style)}"
        yield from self._places(entry, _MANY if change.fails("breaking") else _FEW)

    def _wording(self, entry: Entry) -> Iterator[str]:
        change = entry.change
        is_lost = change.kind == "description-lost"
        label = self._style(change.kind, "red" if is_lost else "green", bold=True)
        yield f"{label}: {marked_words(*change.texts, self._style)}"
        yield from self._places(entry, _MANY if is_lost else _FEW)

    def _places(self, entry: Entry, most: int) -> Iterator[str]:
        style = self._style
        arrow = style("-->", "blue")
        go_lines = [f"  {arrow} {style(summary.go_line(go))}" for go in entry.go_lines]
        yield from self._first(go_lines, _FEW, "Go line")
        places = [f"  {arrow} {self._place(place)}" for place in entry.across_versions]
        yield from self._first(places, most, "place")

    def _place(self, place: Sighting) -> str:
        crd, change = place
        where = f"{crd.title * self._names_kinds} {summary.where(change)}".strip()
        return f"{self._style(crd.file)}:{change.line} {self._style(where, bold=True)}".rstrip()

    def _first(self, lines: list[str], most: int, noun: str) -> list[str]:
        if self._verbose or len(lines) <= most:
            return lines
        hidden = plural(len(lines) - most, f"more {noun}")
        return [*lines[:most], f"      and {hidden} (--verbose lists them)"]
