"""A diff as the summary of a pull request, or as release notes. The verdict comes first."""

from collections.abc import Iterator

from crddoc.diff.entries import Entry, entries, wordings
from crddoc.diff.result import Change, CrdDiff, DiffResult
from crddoc.readers.prose import sentences
from crddoc.regexes import lazy_regex
from crddoc.render import diff_summary as summary
from crddoc.render.markdown import (
    SUMMARY_BYTES,
    changed_words,
    code,
    code_block,
    escape,
    fit,
    prose,
    size,
)
from crddoc.render.style import plural

_KINDS_SHOWN = 4
_LINES_PER_BLOCK = 100  # a block is kept or left out whole
_DEPRECATED = lazy_regex(r"(?im)^\W*deprecated\b|\bdeprecated:|\b(?:is|are|been|now) deprecated\b")

_BREAKING, _REVIEW, _DEPRECATIONS = "Breaking changes", "Changes to review", "Deprecations"
_NEW_KINDS, _NEW_FIELDS, _OTHERS = "New kinds and versions", "New fields", "Other changes"
_LOST, _IMPORTED, _REWORDED = "Lost descriptions", "Changes in imported types", "Descriptions"
_OPEN = (_BREAKING, _REVIEW, _DEPRECATIONS, _NEW_KINDS, _NEW_FIELDS, _OTHERS, _LOST)
_NEW = (_NEW_KINDS, _NEW_FIELDS)
_BY_VERDICT = {"breaking": _BREAKING, "review": _REVIEW}
_BY_KIND = {"crd-added": _NEW_KINDS, "version-added": _NEW_KINDS, "field-added": _NEW_FIELDS}

_DIGESTS = "| CRD | File | Verdict | Size | Base SHA-256 | Head SHA-256 |\n" + "| --- " * 6 + "|\n"


def render_markdown(result: DiffResult, limit: int = SUMMARY_BYTES) -> str:
    """At most `limit` bytes. What is left out is the least important, and is counted."""
    top = f"## CRD diff: {result.verdict}\n\n"
    headline = summary.headline(result)
    top += f"{headline[0].upper()}{headline[1:]} {summary.wording_line(result)}".rstrip() + "\n\n"
    if loss := summary.loss_warning(result):
        top += f"> [!WARNING]\n> **{loss}**\n\n"
    top += f"Compared {code(result.base)} with {code(result.head)}.\n\n"
    return top + fit(list(_blocks(result)), limit - size(top), _omitted)


def _omitted(count: int) -> str:
    return f"_{plural(count, 'more part')} did not fit; `crddoc diff` prints everything._\n\n"


def _blocks(result: DiffResult) -> Iterator[str]:
    sections: dict[str, list[str]] = {title: [] for title in (*_OPEN, _IMPORTED, _REWORDED)}
    for entry in entries(result.crds) + wordings(result.crds):
        for title in _sections_of(entry):
            sections[title].append(f"- {_subject(entry)}: {_text(entry, title)}{_go(entry)}\n")
    stale = [f"- {prose(summary.stale_line(drift))}\n" for drift in result.stale]
    yield from _section("Stale CRDs", stale)
    shown = sections if result.verdict == "descriptions-only" else _OPEN
    for title, lines in sections.items():
        yield from _section(title, lines) if title in shown else _folded(title, lines)
    yield from _folded("Digests and sizes", list(map(_digests, result.crds)), _DIGESTS)
    yield from (code_block(crd.patch, "diff") + "\n" for crd in result.crds if crd.patch)
    yield from (escape(remark) + "\n\n" for remark in summary.remarks(result))


def _section(title: str, lines: list[str]) -> Iterator[str]:
    return (f"### {heading}\n\n{text}\n" for heading, text in _parts(title, lines))


def _folded(title: str, lines: list[str], header: str = "") -> Iterator[str]:
    for heading, text in _parts(f"{title} ({len(lines):,})", lines):
        yield f"<details><summary>{heading}</summary>\n\n{header}{text}\n</details>\n\n"


def _parts(title: str, lines: list[str]) -> Iterator[tuple[str, str]]:
    for start in range(0, len(lines), _LINES_PER_BLOCK):
        yield title + ", continued" * bool(start), "".join(lines[start : start + _LINES_PER_BLOCK])


def _sections_of(entry: Entry) -> list[str]:
    """What is new is listed as new, even if it needs review too."""
    topic, warning = _topic(entry), _BY_VERDICT.get(entry.change.verdict)
    if warning is None:
        return [topic]
    return [warning, topic] if topic in _NEW else [warning]


def _topic(entry: Entry) -> str:
    change = entry.change
    if change.kind == "deprecation-changed" or _deprecation(change):
        return _DEPRECATIONS
    if change.kind == "description-lost":
        return _LOST
    if change.is_wording:
        return _REWORDED
    return _IMPORTED if entry.module else _BY_KIND.get(change.kind, _OTHERS)


def _deprecation(change: Change) -> str:
    """The text from the sentence on with which a description now deprecates its field."""
    if not change.is_wording:
        return ""
    old, new = change.texts
    if "deprecated" in old.lower() or not (match := _DEPRECATED.search(new)):
        return ""
    return " ".join(one.text for one in sentences(new) if one.end >= match.end())


def _subject(entry: Entry) -> str:
    """Where a change shows, as in: **Widget** v1, **Gadget** v2 `.spec.size` and 2 more places."""
    places = entry.across_versions
    path = min((change.path for _, change in places), key=len)
    there = [place for place in places if place.change.path == path][:_KINDS_SHOWN]
    kinds = ", ".join(
        f"**{escape(crd.title)}**" + f" {escape(change.version)}" * change.is_in_schema
        for crd, change in there
    )
    subject = f"{kinds} {code(path or there[0].crd.name)}"
    hidden = len(places) - len(there)
    return f"{subject} and {plural(hidden, 'more place')}" if hidden else subject


def _text(entry: Entry, section: str) -> str:
    change = entry.change
    if change.is_wording:
        text = prose(_deprecation(change)) or changed_words(*change.texts)
        return text + (entry.module and f" (from {code(entry.module)})")
    purpose = next((prose(one.text) for one in sentences(change.description)), "")
    if purpose and section in _NEW:
        return purpose
    text = escape(summary.sentence(entry)) + "."
    if purpose and _topic(entry) not in _NEW:
        text += f" {purpose}"
    texts = summary.long_texts(change)
    return f"{text}<br>{changed_words(*texts)}" if texts else text


def _go(entry: Entry) -> str:
    return "".join(f" <sub>{code(f'{go.file}:{go.line}')}</sub>" for go in entry.go_lines[:1])


def _digests(crd: CrdDiff) -> str:
    others = len(crd.head_files or crd.base_files) - 1
    files = code(crd.file) + (f" and {others:,} more" if others else "")
    base, head = (code(digest or "") or "absent" for digest in (crd.base_digest, crd.head_digest))
    cells = code(crd.name), files, crd.verdict, summary.sizes(crd), base, head
    return f"| {' | '.join(cells)} |\n"
