"""Decides what `crddoc fix` would write. It writes nothing."""

import re
from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

from crddoc.engine.run import check, choose_rules
from crddoc.errors import ReadError
from crddoc.files.tree import Tree, decode
from crddoc.findings import Report
from crddoc.fix.documents import rewrite
from crddoc.fix.readmes import mirrored_readmes
from crddoc.fix.splice import Edit, apply_edits
from crddoc.parallel import parallel_map
from crddoc.project import Project
from crddoc.readers.crd.discover import is_chart_template
from crddoc.readers.crd.model import Document
from crddoc.readers.yaml import Keys
from crddoc.rules.crds.findings import causes, place_of
from crddoc.rules.sanitisers.discover import listed_sanitisers
from crddoc.schema.compare import ABSENT

CHANGED_MEANWHILE = "left as it is: it changed while crddoc was running"

_FIXED_RULE = "description-drift"
_GENERATOR_RULES = ("field-drift", "marker-drift", "crd-missing")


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
    enabled = [rule.id for rule in choose_rules(project.config, (), (), since=False)]
    unrelated = [name for name in enabled if name not in (_FIXED_RULE, *_GENERATOR_RULES)]
    report = check(project, ignore=unrelated)
    # Going by the findings leaves out what is ignored.
    places = {
        at for finding in report.findings if finding.rule == _FIXED_RULE for at in finding.related
    }
    files: dict[str, dict[Document, dict[Keys, str | None]]] = {}
    for cause in causes(project, "description") if places else ():
        for crd, mismatch in cause.mismatches:
            if place_of(crd, mismatch) in places:
                wanted = files.setdefault(crd.file, {}).setdefault(crd.document, {})
                wanted[crd.keys + mismatch.keys] = (
                    None if mismatch.expected is ABSENT else mismatch.expected
                )

    def work(file: str) -> Rewrite | ReadError:
        try:
            return _crd_rewrite(project.tree, file, files[file])
        except ReadError as error:
            return error

    # Copies of one CRD end in the same name, and as neighbours they share their parses.
    names = sorted(files, key=lambda file: file[::-1])
    weights = [2 * sum(len(document.source) for document in files[name]) for name in names]
    results = parallel_map(work, names, weights)
    for file, (old, new) in mirrored_readmes(project).items():
        results.append(_readme_rewrite(project.tree, file, old, new))
    rewrites = [result for result in results if isinstance(result, Rewrite)]
    failures = report.failures + [result for result in results if isinstance(result, ReadError)]
    left = [finding for finding in report.findings if finding.rule in _GENERATOR_RULES]
    sanitisers = len(listed_sanitisers(project))  # with none of those and no CRD, nothing was done
    tallies = report.tallies | {"sanitisers": sanitisers}
    return Plan(
        sorted(rewrites), report._replace(findings=left, failures=failures, tallies=tallies)
    )


def _crd_rewrite(
    tree: Tree, file: str, documents: dict[Document, dict[Keys, str | None]]
) -> Rewrite:
    saved = decode(tree.read(file), file)
    text = _plain(saved)
    edits = []
    offset, line = 0, 1
    for document, wanted in sorted(documents.items(), key=lambda item: item[0].first_line):
        for _ in range(document.first_line - line):
            offset = text.find("\n", offset) + 1
        line = document.first_line
        if not text.startswith(document.text, offset):
            raise ReadError(file, 0, CHANGED_MEANWHILE)
        for start, end, new in rewrite(document, wanted, is_chart_template(tree, file)):
            edits.append(Edit(offset + start, offset + end, new))
    count = sum(map(len, documents.values()))
    return _as_saved(file, saved, sorted(edits))._replace(descriptions=count)


def _readme_rewrite(tree: Tree, file: str, old: str, new: str) -> Rewrite | ReadError:
    saved = decode(tree.read(file), file)
    if _plain(saved) != old:
        return ReadError(file, 0, CHANGED_MEANWHILE)
    return _as_saved(file, saved, _line_edits(old, new))


def _plain(saved: str) -> str:
    return saved.removeprefix("\ufeff").replace("\r\n", "\n")


def _line_edits(old: str, new: str) -> list[Edit]:
    from difflib import SequenceMatcher

    before, after = (re.findall(r".*\n|.+", text) for text in (old, new))
    offsets = [0, *accumulate(map(len, before))]
    return [
        Edit(offsets[i1], offsets[i2], "".join(after[j1:j2]))
        for tag, i1, i2, j1, j2 in SequenceMatcher(None, before, after).get_opcodes()
        if tag != "equal"
    ]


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
