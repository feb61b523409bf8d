"""When git first saw a wording."""

import re

from crddoc.files.changes import Changes
from crddoc.files.git import GitError, git, is_shallow

_WORD = re.compile(r"[A-Za-z0-9]+")
# Whatever is configured, no program but git runs and only the format below is printed.
_LOG = ("log", "--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-patch", "--follow")


def first_written(changes: Changes, path: str, wording: str) -> str:
    """The date of the commit that brought some words into a file; "" if the clone cannot tell."""
    # However the words were wrapped or punctuated.
    pattern = "([^[:alnum:]]|[[:space:]])+".join(_WORD.findall(wording))
    command = (*_LOG, "--format=%as %p", "--pickaxe-regex", f"-S{pattern}")
    root = changes.work.root
    try:
        for commit, name in ((changes.base, changes.old_path(path)), ("HEAD", path)):
            if name and (lines := git(root, *command, commit, "--", name).decode().splitlines()):
                date, _, parents = lines[-1].partition(" ")
                # A shallow clone's first commit seems to have written everything.
                return date if parents or not is_shallow(root) else ""
    except GitError:
        pass  # a partial clone lacks the old blobs
    return ""
