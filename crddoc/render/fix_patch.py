"""What `crddoc fix` would write, as a patch for `git apply`."""

import os
import re

from crddoc.fix.saved import Rewrite
from crddoc.unified_diff import split_lines, write_hunks

_NO_FILE = "/dev/null"


def render_patch(rewrite: Rewrite) -> str:
    old, new = _quoted("a/" + rewrite.file), _quoted("b/" + rewrite.file)
    head = [f"diff --git {old} {new}"]
    if rewrite.old is None:
        head += ["new file mode 100644", f"--- {_NO_FILE}", f"+++ {new}"]
    elif rewrite.deletes:
        head += ["deleted file mode 100644", f"--- {old}", f"+++ {_NO_FILE}"]
    else:
        head += [f"--- {old}", f"+++ {new}"]
    hunks = write_hunks(split_lines(rewrite.old or ""), rewrite.line_changes())
    return "\n".join([*head, hunks])


def _quoted(path: str) -> str:
    if re.fullmatch(r"[!#-\[\]-~]+", path):
        return path
    plain = range(ord(" "), ord("~") + 1)
    spelled = (
        chr(b) if b in plain and b not in b'"\\' else f"\\{b:03o}" for b in os.fsencode(path)
    )
    return f'"{"".join(spelled)}"'
