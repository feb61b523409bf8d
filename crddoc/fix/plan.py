"""Decides what `crddoc fix` would write. It writes nothing."""

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from crddoc.edits import CreateCrd, Edit
from crddoc.errors import ReadError
from crddoc.files.directory import real_path
from crddoc.files.tree import escapes
from crddoc.findings import Finding
from crddoc.fix.files import Applied, apply_edits, file_of
from crddoc.fix.saved import IN_THE_WAY, Rewrite, refusal
from crddoc.fix.verdicts import diff_of
from crddoc.parallel import parallel_map
from crddoc.project import Project

_PROPOSAL_BYTES = 30_000_000  # to parse: a second or two
_BYTES_OF_A_NEW_CRD = 100_000  # a guess


class Repairs(NamedTuple):
    rewrites: list[Rewrite]
    omissions: list[str]  # each says which new CRD could not be added, and why
    refusals: list[ReadError]


def plan_repairs(project: Project, edits: Iterable[Edit]) -> Repairs:
    files = _by_file(edits)
    # Copies of one CRD end in the same name, and as neighbours they share their parses.
    names = sorted(files, key=lambda file: file[::-1])
    weights = [_weight(files[name]) for name in names]
    results = parallel_map(lambda file: _repairs(project, file, files[file]), names, weights)
    rewrites: dict[str, Rewrite] = {}
    omissions, refusals = [], []
    for _, repairs in sorted(zip(names, results, strict=True)):
        for rewrite in repairs.rewrites:
            rewrites.setdefault(rewrite.file, rewrite)  # through a link, two may come to one file
        omissions += repairs.omissions
        refusals += repairs.refusals
    return Repairs(list(rewrites.values()), omissions, refusals)


def _repairs(project: Project, file: str, edits: list[Edit]) -> Repairs:
    try:
        applied = _apply(project, file, edits)
    except ReadError as error:
        return Repairs([], [], [error])
    diffs = tuple(diff_of(file, old, new) for old, new in applied.crds)
    return Repairs([one._replace(diffs=diffs) for one in applied.rewrites], applied.omissions, [])


def proposals(project: Project, findings: Iterable[Finding]) -> dict[Finding, list[Rewrite]]:
    """What each finding's edits would do by themselves, for as many as can be had quickly."""
    found = {}
    budget = _PROPOSAL_BYTES
    for finding in findings:
        files = _by_file(finding.edits)
        cost = sum(map(_weight, files.values()))
        if files and cost <= budget:
            budget -= cost
            with suppress(ReadError):  # `fix` says why
                results = [_apply(project, file, own) for file, own in files.items()]
                found[finding] = [rewrite for result in results for rewrite in result.rewrites]
    return found


def _by_file(edits: Iterable[Edit]) -> dict[str, list[Edit]]:
    """Equal edits, as several findings may bring, count once."""
    files: dict[str, list[Edit]] = {}
    for edit in dict.fromkeys(edit._replace(place=None) for edit in edits):
        files.setdefault(file_of(edit), []).append(edit)
    return files


def _weight(edits: list[Edit]) -> int:
    """About how many bytes are parsed: each document before and after."""
    excerpts = {getattr(edit, "document", None) for edit in edits}
    created = sum(isinstance(edit, CreateCrd) for edit in edits)
    return (
        2 * sum(len(excerpt.source) for excerpt in excerpts if excerpt)
        + created * _BYTES_OF_A_NEW_CRD
    )


def _apply(project: Project, file: str, edits: list[Edit]) -> Applied:
    applied = apply_edits(project.tree, file, edits)
    return applied._replace(rewrites=[_located(project.root, each) for each in applied.rewrites])


def _located(root: str, rewrite: Rewrite) -> Rewrite:
    """With the path of the file itself, which is the only one that `git apply` takes."""
    path = os.path.join(root, rewrite.file)
    if rewrite.old is None and os.path.lexists(path):
        raise refusal(rewrite.file, IN_THE_WAY)
    if rewrite.deletes and os.path.islink(path):
        raise refusal(rewrite.file, "it is a link; delete it and its target by hand")
    real = real_path(rewrite.file, root)
    if escapes(real) or ".git" in real.lower().split("/"):
        raise ReadError(rewrite.file, 0, "not written: it would lie outside the repository")
    return rewrite._replace(file=real)
