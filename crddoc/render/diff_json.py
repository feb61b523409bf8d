"""A diff for programs. docs/diff.md describes the keys."""

import json
from typing import Any

from crddoc.diff.result import Change, CrdDiff, Result
from crddoc.render.diff_summary import wording_counts, wordings
from crddoc.schema.compare import ABSENT


def render_json(result: Result, with_patch: bool = False) -> str:
    document = {
        "verdict": result.verdict,
        "base": result.base,
        "head": result.head,
        "descriptions": wording_counts(result.crds),
        "crds": [_crd(crd) | ({"patch": crd.patch} if with_patch else {}) for crd in result.crds],
        "unused_accepts": [accept._asdict() for accept in result.unused_accepts],
    }
    return json.dumps(document, indent=2) + "\n"


def _crd(crd: CrdDiff) -> dict[str, Any]:
    changes = [_change(crd, change) for change in crd.changes if not change.is_wording]
    for wording in wordings([crd]):
        places = [{"version": c.version, "path": c.path, "line": c.line} for _, c in wording.places]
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
    return {
        "version": change.version,
        "path": change.path,
        "kind": change.kind,
        "verdict": change.verdict,
        "old": None if change.old is ABSENT else change.old,
        "new": None if change.new is ABSENT else change.new,
        "message": change.message,
        "file": crd.file,
        "line": change.line,
        "accepted": change.accepted is not None,
    }
