"""Decides what `crddoc fix` would write. It writes nothing."""

import re
from bisect import bisect_left
from typing import Any, NamedTuple

from crddoc.edits import Excerpt, RemoveValue, ReplaceText, SetValue
from crddoc.engine.run import check
from crddoc.errors import ReadError
from crddoc.files.tree import Tree, decode
from crddoc.findings import Report
from crddoc.fix.documents import rewrite
from crddoc.fix.splice import Edit, apply_edits
from crddoc.project import Project
from crddoc.readers.crd.discover import is_chart_template
from crddoc.readers.crd.model import Document
from crddoc.readers.yaml import Keys

CHANGED_MEANWHILE = "left as it is: it changed while crddoc was running"


class Rewrite(NamedTuple):
    file: str
    old: str  # exactly as on disk
    edits: list[Edit]
    descriptions: int = 0

    @property
    def new(self) -> str:
        return apply_edits(self.old, self.edits)


class Plan(NamedTuple):
    rewrites: list[Rewrite]
    remaining: Report  # what needs the generator, and what could not be read or rewritten


def plan_fixes(project: Project) -> Plan:
    report = check(project)
    files: dict[str, list[Any]] = {}
    for finding in report.findings:
        for edit in finding.edits:
            if isinstance(edit, ReplaceText):
                files.setdefault(edit.file, []).append(edit)
            elif isinstance(edit, SetValue | RemoveValue):
                files.setdefault(edit.document.file, []).append(edit)

    def work(file: str) -> Rewrite | ReadError:
        rewrite_file = _text_rewrite if isinstance(files[file][0], ReplaceText) else _crd_rewrite
        try:
            return rewrite_file(project.tree, file, files[file])
        except ReadError as error:
            return error

    results = [work(file) for file in sorted(files, key=lambda file: file[::-1])]
    rewrites = [result for result in results if isinstance(result, Rewrite)]
    failures = report.failures + [result for result in results if isinstance(result, ReadError)]
    left = [found for found in report.findings if found.level == "error" and not found.edits]
    return Plan(sorted(rewrites), report._replace(findings=left, failures=failures))


def _crd_rewrite(tree: Tree, file: str, changes: list[SetValue | RemoveValue]) -> Rewrite:
    documents: dict[Excerpt, dict[Keys, str | None]] = {}
    for change in changes:
        value = change.value if isinstance(change, SetValue) else None
        documents.setdefault(change.document, {})[change.keys] = value
    saved = decode(tree.read(file), file)
    text = _plain(saved)
    edits = []
    offset, line = 0, 1
    for excerpt, wanted in sorted(documents.items(), key=lambda item: item[0].first_line):
        document = Document(excerpt.file, excerpt.source, excerpt.first_line)
        for _ in range(document.first_line - line):
            offset = text.find("\n", offset) + 1
        line = document.first_line
        if not text.startswith(document.text, offset):
            raise ReadError(file, 0, CHANGED_MEANWHILE)
        for start, end, new in rewrite(document, wanted, is_chart_template(tree, file)):
            edits.append(Edit(offset + start, offset + end, new))
    count = sum(map(len, documents.values()))
    return _as_saved(file, saved, sorted(edits))._replace(descriptions=count)


def _text_rewrite(tree: Tree, file: str, changes: list[ReplaceText]) -> Rewrite:
    saved = decode(tree.read(file), file)
    if any(change.source != _plain(saved) for change in changes):
        raise ReadError(file, 0, CHANGED_MEANWHILE)
    edits = {Edit(change.start, change.end, change.text) for change in changes}
    return _as_saved(file, saved, sorted(edits))


def _plain(saved: str) -> str:
    return saved.removeprefix("\ufeff").replace("\r\n", "\n")


def _as_saved(file: str, saved: str, edits: list[Edit]) -> Rewrite:
    """Carry edits of a file's plain text over to its byte order mark and line ends."""
    mark = int(saved.startswith("\ufeff"))
    # Where each CRLF stands in the plain text.
    returns = [match.start() - mark - n for n, match in enumerate(re.finditer("\r\n", saved))]
    moved = []
    for edit in edits:
        start, end = (mark + at + bisect_left(returns, at) for at in edit[:2])
        line_end = (
            saved.find("\n", start) if "\n" in saved[start : start + 10_000] else saved.rfind("\n")
        )
        newline = "\r\n" if saved[line_end - 1 : line_end] == "\r" else "\n"
        moved.append(Edit(start, end, edit.text.replace("\n", newline)))
    return Rewrite(file, saved, moved)
