"""When git first saw a wording."""

from crddoc.files.changes import Changes
from crddoc.files.git import GitError, git, is_shallow
from crddoc.regexes import lazy_regex

_WORD = lazy_regex(r"[A-Za-z0-9]+")
# Whatever is configured, no program but git runs and only the format below is printed.
_LOG = ("log", "--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-patch")


def first_written(changes: Changes, path: str, wording: str) -> str:
    """The date of the commit that brought some words into a file; "" if the clone cannot tell."""
    # However the words were wrapped or punctuated.
    pattern = "([^[:alnum:]]|[[:space:]])+".join(_WORD.findall(wording))
    search = ("--format=%as %p", "--pickaxe-regex", f"-S{pattern}")
    root = changes.work.root
    for commit, name in ((changes.base, changes.old_path(path)), ("HEAD", path)):
        if name and (lines := _log(root, *search, commit, "--", name)):
            date, _, parents = lines[-1].partition(" ")
            # A shallow clone's first commit seems to have written everything.
            return date if parents or not is_shallow(root) else ""
    return ""


def _log(root: str, *arguments: str) -> list[str]:
    # Following renames reads other files' old blobs too, which a partial clone may lack.
    for following in ("--follow", "--no-follow"):
        try:
            return git(root, *_LOG, following, *arguments).decode().splitlines()
        except GitError:
            continue
    return []
