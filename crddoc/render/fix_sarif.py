"""A finding's repair as the `fixes` of a SARIF result."""

import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from crddoc.fix.saved import Rewrite
from crddoc.unified_diff import LineChange


def sarif_fixes(rewrites: Sequence[Rewrite]) -> dict[str, Any]:
    """SARIF can only change the text of files that are there, and half a repair would mislead."""
    if not rewrites or any(rewrite.old is None or rewrite.deletes for rewrite in rewrites):
        return {}
    changes = [
        {
            "artifactLocation": {"uri": quote(os.fsencode(rewrite.file))},
            "replacements": list(map(_replacement, rewrite.line_changes())),
        }
        for rewrite in rewrites
    ]
    return {
        "fixes": [{"description": {"text": "What `crddoc fix` does"}, "artifactChanges": changes}]
    }


def _replacement(change: LineChange) -> dict[str, Any]:
    """Whole lines, so that no reader has to count columns in its own units."""
    lines = {"startLine": change.first + 1, "endLine": change.end + 1}
    return {
        "deletedRegion": lines | {"startColumn": 1, "endColumn": 1},
        "insertedContent": {"text": "".join(change.new).removeprefix("\ufeff")},
    }
