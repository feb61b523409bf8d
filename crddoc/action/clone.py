"""A checkout that may lack history, and the least fetching that makes up for it."""

import base64
import os
import re
import tempfile

from crddoc.action.inputs import server_url
from crddoc.errors import CrddocError
from crddoc.files.git import (
    GitError,
    config_keys,
    find_commit,
    git,
    is_shallow,
    merge_base,
    resolve,
)
from crddoc.regexes import lazy_regex

_REMOTE = "origin"
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc")
_DEEPEN_BY = (32, 512, 2**30)  # commits, in each attempt; the last takes all
_COMMIT_ID = lazy_regex("[0-9a-f]{40}|[0-9a-f]{64}")
_REMEDY = (
    "check out with `fetch-depth: 0`, give the job `contents: read`, "
    "or name another commit with the `base` input"
)


def trust(root: str) -> None:
    """In a container job the checkout belongs to another user, and git would refuse it.

    Before 2.38 git takes that setting only from a global file. So this process gets one of its own,
    which includes the job's.
    """
    xdg = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    usual = [os.path.join(xdg, "git", "config"), os.path.expanduser("~/.gitconfig")]
    named = os.environ.get("GIT_CONFIG_GLOBAL")
    included = [("include.path", os.path.abspath(path)) for path in ([named] if named else usual)]
    directory = tempfile.mkdtemp(prefix="crddoc-", dir=os.environ.get("RUNNER_TEMP"))
    file = os.path.join(directory, "gitconfig")
    for key, value in (*included, ("safe.directory", root.replace(os.sep, "/"))):
        git(directory, "config", "--file", file, "--add", key, value)
    os.environ["GIT_CONFIG_GLOBAL"] = file


class Clone:
    def __init__(self, root: str, token: str) -> None:
        self.root = root
        self.head = resolve(root, "HEAD")
        self._token = token

    def parents(self) -> list[str]:
        """HEAD's parents. The commit lists them even where a shallow history hides them."""
        header = git(self.root, "cat-file", "commit", self.head).partition(b"\n\n")[0]
        return [parent.decode() for parent in re.findall(rb"(?m)^parent (\w+)$", header)]

    def commit(self, identifier: str) -> str:
        """A commit by its full id, fetched if it is absent."""
        if not _COMMIT_ID.fullmatch(identifier):
            raise CrddocError(f"the event gives {identifier!r} as its base, which is not a commit")
        return find_commit(self.root, identifier) or self._fetch_tip(identifier)

    def branch(self, name: str) -> str:
        """The tip of one of the remote's branches, fetched if it is absent."""
        self._refuse_refspec(f"refs/heads/{name}")
        known = find_commit(self.root, f"refs/remotes/{_REMOTE}/{name}")
        return known or self._fetch_tip(f"refs/heads/{name}")

    def revision(self, text: str) -> str:
        """Whatever a user wrote: `main`, `origin/main`, `v1.2.0`, an id, `HEAD~3`."""
        if found := find_commit(self.root, text):
            return found
        name = re.split("[~^]", text, maxsplit=1)[0]
        tip = find_commit(self.root, name) or find_commit(self.root, f"{_REMOTE}/{name}")
        if tip is None:
            self._refuse_refspec(ref := name.removeprefix(f"{_REMOTE}/"))
            tip = self._fetch_tip(ref)
        ancestor = tip + text[len(name) :]
        for depth in _DEEPEN_BY:
            if find_commit(self.root, ancestor) or not self._deepen(depth, tip):
                break
        return resolve(self.root, ancestor)

    def merge_base_with(self, commit: str) -> str:
        for depth in _DEEPEN_BY:
            try:
                return merge_base(self.root, commit, self.head)
            except CrddocError:
                if not self._deepen(depth, commit, self.head):
                    break
        return merge_base(self.root, commit, self.head)

    def fetch_changed_files(self, base: str) -> None:
        """In a partial clone, comparing two commits makes git fetch what differs, in one go."""
        if any(key.endswith((".promisor", ".partialclone")) for key in config_keys(self.root)):
            options = ("-r", "--shortstat", "--no-ext-diff", "--no-textconv")
            self._online(f"the files of {base}", "diff-tree", *options, base, self.head)

    def _refuse_refspec(self, name: str) -> None:
        """`a:b` would make a fetch write to a branch, and `*` would match many."""
        try:
            git(self.root, "check-ref-format", f"refs/{name}")
        except GitError:
            raise CrddocError(f"{name!r} is not the name of a branch, tag or commit") from None

    def _fetch_tip(self, name: str) -> str:
        depth = ["--depth=1"] if is_shallow(self.root) else []  # a full clone must stay full
        self._online(f"the base {name}", *_FETCH, *depth, "--refmap=", "--", _REMOTE, f"+{name}")
        return resolve(self.root, "FETCH_HEAD")

    def _deepen(self, depth: int, *commits: str) -> bool:
        """Lengthen the history of some commits, if there is more of it to have."""
        if not is_shallow(self.root):
            return False
        # The remote may not know a commit that the job has made, but it knows where history ends.
        ends = git(self.root, "rev-list", "--max-parents=0", *commits, "--").decode().split()
        self._online("more history", *_FETCH, f"--deepen={depth}", "--", _REMOTE, *ends)
        return True

    def _online(self, wanted: str, *arguments: str) -> None:
        try:
            git(self.root, *arguments, config=self._credentials(), may_fetch=True)
        except GitError as error:
            raise CrddocError(f"cannot fetch {wanted}: {error}\nTo get it, {_REMEDY}") from None

    def _credentials(self) -> dict[str, str]:
        """The token, for this GitHub server alone, unless the checkout has left its own."""
        server = server_url() + "/"
        try:
            git(self.root, "config", "--get-urlmatch", "http.extraheader", server)
        except GitError:
            if self._token:
                basic = base64.b64encode(f"x-access-token:{self._token}".encode()).decode()
                return {f"http.{server}.extraheader": f"Authorization: Basic {basic}"}
        return {}
