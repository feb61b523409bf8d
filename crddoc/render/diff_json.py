"""A diff for programs. docs/diff.md describes the keys."""

import json
from typing import Any

from crddoc.diff.entries import Entry, entries, wordings
from crddoc.diff.result import Change, CrdDiff, DiffResult
from crddoc.render.diff_summary import wording_counts
from crddoc.schema.compare import ABSENT


def render_json(result: DiffResult, with_patch: bool = False) -> str:
    document = {
        "verdict": result.verdict,
        "base": result.base,
        "head": result.head,
        "descriptions": wording_counts(result.crds),
        "crds": [_crd(crd) | ({"patch": crd.patch} if with_patch else {}) for crd in result.crds],
        "changes": list(map(_entry, entries(result.crds))),
        "stale": [drift._asdict() for drift in result.stale],
        "frozen": [copy._asdict() for copy in result.frozen],
        "go_failure": result.go_failure or None,
        "unused_accepts": [accept._asdict() for accept in result.unused_accepts],
    }
    return json.dumps(document, indent=2) + "\n"


def _entry(entry: Entry) -> dict[str, Any]:
    places = [{"crd": crd.name, "file": crd.file} | _place(change) for crd, change in entry.places]
    return _change(*entry.places[0]) | {"places": places}


def _place(change: Change) -> dict[str, Any]:
    go = change.go and change.go._asdict()
    return {"version": change.version, "path": change.path, "line": change.line, "go": go}


def _crd(crd: CrdDiff) -> dict[str, Any]:
    changes = [_change(crd, change) for change in crd.changes if not change.is_wording]
    for wording in wordings([crd]):
        places = [_place(change) for _, change in wording.places]
        changes.append(_change(*wording.places[0]) | {"places": places})
    return {
        "name": crd.name,
        "verdict": crd.verdict,
        "base_digest": crd.base_digest,
        "head_digest": crd.head_digest,
        "base_size": crd.base_size,
        "head_size": crd.head_size,
        "base_files": crd.base_files,
        "head_files": crd.head_files,
        "descriptions": wording_counts([crd]),
        "changes": changes,
    }


def _change(crd: CrdDiff, change: Change) -> dict[str, Any]:
    return _place(change) | {
        "kind": change.kind,
        "verdict": change.verdict,
        "old": None if change.old is ABSENT else change.old,
        "new": None if change.new is ABSENT else change.new,
        "message": change.message,
        "file": crd.file,
        "accepted": change.accepted is not None,
    }
