"""A diff as the summary of a pull request, verdict first."""

from collections.abc import Iterator

from crddoc.diff.result import CrdDiff, Result
from crddoc.render import diff_summary as summary
from crddoc.render.markdown import SUMMARY_BYTES, changed_words, code, code_block, escape, fit, size
from crddoc.render.style import plural

_PLACES_SHOWN = 3
_ROWS_PER_TABLE = 100  # a table is kept or left out whole


def render_markdown(result: Result, limit: int = SUMMARY_BYTES) -> str:
    """At most `limit` bytes. What is left out is the least important, and is counted."""
    top = f"## CRD diff: {result.verdict}\n\n"
    headline = summary.headline(result)
    top += f"{headline[0].upper()}{headline[1:]} {summary.wording_line(result)}".rstrip() + "\n\n"
    if loss := summary.loss_warning(result):
        top += f"> [!WARNING]\n> **{loss}**\n\n"
    top += f"Compared {code(result.base)} with {code(result.head)}.\n\n"
    blocks = [block for crd in result.crds for block in _changes(crd)]
    blocks += _wordings(result)
    blocks += _tables("### Digests of the stripped forms", _PROOF, list(map(_proof, result.crds)))
    blocks += [code_block(crd.patch, "diff") + "\n" for crd in result.crds if crd.patch]
    blocks += [escape(summary.unused_line(accept)) + "\n\n" for accept in result.unused_accepts]
    return top + fit(blocks, limit - size(top), _omitted)


def _omitted(count: int) -> str:
    return f"_{plural(count, 'more part')} did not fit; `crddoc diff` prints everything._\n\n"


_PROOF = ("CRD", "File", "Verdict", "Size", "Base SHA-256", "Head SHA-256")


def _tables(title: str, columns: tuple[str, ...], rows: list[tuple[str, ...]]) -> Iterator[str]:
    for start in range(0, len(rows), _ROWS_PER_TABLE):
        table = (columns, ("---",) * len(columns), *rows[start : start + _ROWS_PER_TABLE])
        lines = "".join(f"| {' | '.join(row)} |\n" for row in table)
        yield f"{title}{' (continued)' * bool(start)}\n\n{lines}\n"


def _changes(crd: CrdDiff) -> Iterator[str]:
    rows: list[tuple[str, ...]] = []
    for changes in summary.by_cause(crd):
        first = changes[0]
        verdict = f"**{first.verdict}**" if first.fails("breaking") else first.verdict
        text = escape(summary.sentence(first))
        if texts := summary.long_texts(first):
            text += f"<br>{changed_words(*texts)}"
        places = (f"{code(summary.where(c))} line {c.line}".lstrip() for c in changes)
        rows.append((verdict, code(first.kind), text, "<br>".join(places)))
    title = f"### {code(crd.name)} in {code(crd.file)}"
    return _tables(title, ("Verdict", "Kind", "Change", "Where"), rows)


def _wordings(result: Result) -> Iterator[str]:
    rows: list[tuple[str, ...]] = []
    for wording in summary.wordings(result.crds):
        word = wording.kind.removeprefix("description-")
        places = [
            f"{code(crd.name)} {code(summary.where(change))}"
            for crd, change in wording.places[:_PLACES_SHOWN]
        ]
        if hidden := len(wording.places) - len(places):
            places.append(f"and {plural(hidden, 'more place')}")
        text = changed_words(wording.old, wording.new)
        rows.append((f"**{word}**" if word == "lost" else word, text, "<br>".join(places)))
    return _tables("### Descriptions", ("Change", "Words", "Where"), rows)


def _proof(crd: CrdDiff) -> tuple[str, ...]:
    others = len(crd.head_files or crd.base_files) - 1
    files = code(crd.file) + (f" and {others:,} more" if others else "")
    base, head = (code(digest or "") or "absent" for digest in (crd.base_digest, crd.head_digest))
    return code(crd.name), files, crd.verdict, summary.sizes(crd), base, head
